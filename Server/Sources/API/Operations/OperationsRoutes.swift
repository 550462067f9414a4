import Model
import Net
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

package struct OperationsRoutes: Sendable {
  private let health: Health
  private let metrics: Metrics

  package init(health: Health, metrics: Metrics) {
    self.health = health
    self.metrics = metrics
  }

  package var routes: [Route] {
    [
      Route("GET /healthz", "Say whether this node is ready", access: .anyone) { _ in
        switch await health.check() {
        case .good: return .json(["status": "ok", "version": .string(pushwireVersion)])
        case .full: throw Problem(.unavailable, "The database's disk is full.", retryAfter: 5)
        case .unwritable:
          throw Problem(.unavailable, "The database takes no writes. Its disk may be full.", retryAfter: 5)
        case .unreachable: throw Problem(.unavailable, "The database cannot be reached.", retryAfter: 2)
        }
      },
      Route("GET /metrics", "Get metrics for Prometheus", access: .operator) { _ in
        let condition = await health.check()
        let status = if case .unreachable = condition { Health.Status?.none } else { try? await health.status() }
        let commits = Metrics.Sample(value: Double(health.commitCount))
        let families = [
          metrics.text, status.map(Self.gauges) ?? "",
          Self.gauge("database_up", "Whether the database answers.", status == nil ? 0 : 1),
          Self.gauge("database_writable", "Whether the database takes writes.", condition == .good ? 1 : 0),
          Metrics.family("database_commits_total", "counter", "Write transactions committed.", [commits]),
        ]
        let type = "text/plain; version=0.0.4; charset=utf-8"
        return HTTPResponse(headers: ["content-type": type], body: Array(families.joined().utf8))
      },
    ]
  }

  private static func gauge(_ name: String, _ help: String, _ value: Double) -> String {
    Metrics.family(name, "gauge", help, [.init(value: value)])
  }

  private static func gauges(_ status: Health.Status) -> String {
    var paused: [Metrics.Sample] = []
    var halted: [Metrics.Sample] = []
    var expiries: [Metrics.Sample] = []
    for (app, credentials) in status.apps {
      paused.append(.init(labels: [("app", app.uuid)], value: app.isPaused ? 1 : 0))
      for credential in credentials {
        let labels = [("app", app.uuid), ("gateway", credential.lane.transport.rawValue)]
        halted.append(.init(labels: labels, value: credential.haltReason == nil ? 0 : 1))
        if let time = credential.summary["expires_at"]?.double { expiries.append(.init(labels: labels, value: time)) }
      }
    }
    return [
      gauge("queue_messages", "Unfinished messages, scheduled ones included.", Double(status.queue.messages)),
      gauge("queue_chunks", "Chunks that are waiting or being sent.", Double(status.queue.chunks)),
      gauge("queue_age_seconds", "How long the oldest due chunk has waited.", Double(status.queueAge) / 1_000),
      Metrics.family("app_paused", "gauge", "Whether an app's sending is paused.", paused),
      Metrics.family("credential_halted", "gauge", "Whether a gateway refuses a credential.", halted),
      Metrics.family("certificate_expiry_timestamp_seconds", "gauge", "When an APNs certificate expires.", expiries),
    ].joined()
  }
}
