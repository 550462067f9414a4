import Model
import Net
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

/// What the SDKs call. No API key is involved: an installation makes up its own id and secret.
package struct DeviceRoutes: Sendable {
  private static let mostEntries = 500
  /// A user's tags fit, even with every character escaped. The SDKs send changes one at a time if a batch is refused.
  private static let bodyLimit = 512 << 10

  private let services: ServiceSet
  private let admission: Admission
  private let allowsLoopbackOrigins: Bool

  package init(services: ServiceSet, admission: Admission, allowsLoopbackOrigins: Bool) {
    self.services = services
    self.admission = admission
    self.allowsLoopbackOrigins = allowsLoopbackOrigins
  }

  package var routes: [Route] {
    let installation = "/sdk/v1/apps/{app_id}/installations/{id}"
    return [
      route("GET /sdk/v1/apps/{app_id}", "Get the key that a browser subscribes with", access: .anyone) { _, app in
        .members(["vapid_public_key": try await services.apps.vapidPublicKey(of: app)])
      },
      route("POST \(installation)", "Register an installation, and apply its changes in order", access: .device, sync),
      route("POST \(installation)/receipts", "Report what became of pushes", access: .device, receipts),
      route("OPTIONS /sdk/v1/apps/{app_id}/{rest...}", "Answer a browser's preflight", access: .anyone) { _, _ in [:] },
    ]
  }

  /// A page may call only from one of the app's allowed origins, and then may read errors too.
  private func route(
    _ signature: String, _ summary: String, access: Route.Access,
    _ action: @escaping @Sendable (Call, App) async throws -> PushJSON
  ) -> Route {
    Route(signature, summary, access: access) { call in
      let origin = call.request.headers["origin"]
      var response: HTTPResponse
      do {
        let app = try await services.apps.app(uuid: call["app_id"], for: .devices)
          .orThrow(Problem(.notFound, "There is no app with that id."))
        if let origin, origin != call.origin, !allows(origin, in: app) {
          let refusal = Problem(.forbidden, "\(origin.abbreviated()) is not one of the app's allowed_origins.")
          return PlainFamily().response(for: refusal)
        }
        let share = Share(.devices, of: app.id)
        if access == .device { try await share.run { try await admit(call, to: app) } }
        response = try await admission.run(call.request, as: share) { .json(try await action(call, app)) }
      } catch let problem as Problem {
        // Or a caller who ignores it could keep a core busy with refusals. A large body is not held that long.
        if problem.kind == .rateLimited, call.hasSmallBody { try? await Task.sleep(for: .milliseconds(200)) }
        response = Self.refusal(problem)
      }
      guard let origin else { return response }
      response.headers.fields += [
        ("access-control-allow-origin", origin), ("access-control-allow-headers", "authorization, content-type"),
        ("access-control-allow-methods", "GET, POST"), ("access-control-max-age", "7200"), ("vary", "origin"),
        ("access-control-expose-headers", "retry-after"),
      ]
      return response
    }
  }

  private func admit(_ call: Call, to app: App) async throws {
    let body = call.request.body
    try await services.installations.admit(proof(in: call), bodyBytes: min(body.count, Self.bodyLimit), in: app)
    try Admission.check(body, limit: Self.bodyLimit)
  }

  /// The wait is in the body too, which is all that an SDK's network layer hands on.
  private static func refusal(_ problem: Problem) -> HTTPResponse {
    let body = PushJSON.members(["errors": [problem.textForCallers], "retry_after": problem.retryAfter])
    return .json(body, status: problem.kind.status, about: problem)
  }

  private func allows(_ origin: String, in app: App) -> Bool {
    app.settings.allowedOrigins.contains(origin) || (allowsLoopbackOrigins && LoopbackGuard.isLoopback(origin))
  }

  private func proof(in call: Call) throws -> InstallationProof {
    guard let secret = call.request.headers.authorization("bearer"), (32...256).contains(secret.utf8.count),
      let id = call["id"].asUUID
    else {
      throw Problem(
        .unauthorized, "An installation needs a UUID as its id, and a bearer secret of 32 to 256 characters.")
    }
    return InstallationProof(uuid: id, secret: secret, address: call.rateLimitKey)
  }

  private func sync(_ call: Call, app: App) async throws -> PushJSON {
    let proof = try proof(in: call)
    let fields = try call.fields()
    // Which browser it is shows in its token.
    let platform = try fields.choice("platform", ["ios": Platform.iOS, "android": .android, "web": .chrome])
    let changes = try fields.children("changes", most: Self.mostEntries)?.map {
      try DeviceChange(json: .object($0.members))
    }
    let isNew = try fields.bool("new") ?? false
    let result = try await services.installations.sync(
      changes ?? [], from: proof, registeringAs: isNew ? platform : nil, in: app)
    let subscription = result.subscription
    return .members([
      "acknowledged": subscription.installation?.lastSequence,
      "subscription_id": subscription.address == nil ? nil : subscription.uuid, "opted_out": subscription.isOptedOut,
      "refused": result.refused.map(Self.json), "blocked": result.blocked.map(Self.json),
      "topics": result.topics.nonEmpty?.map {
        PushJSON.members(["name": $0.topic.name, "title": $0.topic.title, "subscribed": $0.isWanted])
      },
    ])
  }

  private static func json(_ refusal: SyncResult.Refusal) -> PushJSON {
    .members(["seq": refusal.sequence, "message": refusal.message])
  }

  private func receipts(_ call: Call, app: App) async throws -> PushJSON {
    let proof = try proof(in: call)
    let receipts = try call.fields().children("receipts", most: Self.mostEntries)?.compactMap { fields -> Receipt? in
      // A newer SDK may report kinds of event that this server does not know.
      guard let event = Receipt.Event(rawValue: try fields.required("event", Fields.string)) else { return nil }
      let id = try fields.required("id", Fields.string)
      return Receipt(
        messageID: id.lowercased(), event: event, reason: try fields.string("reason"),
        action: try fields.string("action"))
    }
    try await services.receipts.record(receipts ?? [], from: proof, in: app)
    return ["success": true]
  }
}
