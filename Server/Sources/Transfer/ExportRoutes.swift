import Crypto
import Model
import Net
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

/// The CSV export. Its link carries the request, sealed, and the file is written as it is downloaded, so any node can
/// serve it.
package struct ExportRoutes: Sendable {
  private static let purpose = "export"

  private let services: ServiceSet
  private let admission: Admission

  package init(services: ServiceSet, admission: Admission) {
    self.services = services
    self.admission = admission
  }

  package var routes: [Route] {
    [
      Route("POST /players/csv_export", "Get a link to every subscription as gzipped CSV", handler: start),
      Route("GET /exports/{ticket}/subscriptions.csv.gz", "Download an export", access: .anyone, handler: download),
    ].needing(.read)
  }

  private func start(_ call: Call) async throws -> HTTPResponse {
    let app = try call.app
    let fields = try call.fields()
    fields.tolerate("app_id", "extra_fields")
    let ticket = PushJSON.members([
      "app": app.uuid, "expires": services.clock.now + .days(3), "segment": try fields.string("segment_name"),
      "active_since": try fields.time("last_active_since"), "unsubscribed": try fields.bool("include_unsubscribed"),
    ])
    _ = try await audience(of: ticket, in: app)
    let sealed = try services.vault.box.seal(ticket.description, for: Self.purpose)
    let url = "\(call.origin)/exports/\(sealed)/subscriptions.csv.gz"
    return .json(PushJSON.members(["csv_file_url": url]).with(warnings: fields.warnings))
  }

  private func download(_ call: Call) async throws -> HTTPResponse {
    guard let ticket = try? PushJSON(parsing: services.vault.box.open(call["ticket"], for: Self.purpose)),
      ticket["expires"]?.int64 ?? 0 > services.clock.now,
      let app = try await services.apps.app(uuid: ticket["app"]?.string ?? "", for: .backend)
    else { throw Problem(.notFound, "This export link is not valid, or is more than 3 days old.") }
    let share = Share(.backend, of: app.id)
    let audience = try await share.run { try await self.audience(of: ticket, in: app) }
    let exporter = Exporter(audience, of: app, from: services.subscriptions)
    var response = HTTPResponse(headers: ["content-type": "application/gzip", "cache-control": "no-store"])
    response.stream = exporter.next
    return admission.pace(response, as: share)
  }

  private func audience(of ticket: PushJSON, in app: App) async throws -> Audience {
    var parts: [Audience] = []
    if let name = ticket["segment"]?.string { parts.append(try await services.segments.index(of: app).require(name)) }
    let includesUnsubscribed = ticket["unsubscribed"]?.bool ?? (ticket["segment"] == nil)
    if !includesUnsubscribed { parts.append(.reachable) }
    if let since = ticket["active_since"]?.int64 { parts.append(.activeSince(since)) }
    return .all(parts)
  }
}
