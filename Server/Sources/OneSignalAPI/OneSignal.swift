import API
import Model
import Net
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

/// OneSignal's REST API.
package struct OneSignal: Sendable {
  /// Its older clients put this before every path.
  package static let basePath = "/api/v1"
  /// What marks a ``Source`` as this API's.
  static let sourceName = "onesignal"
  /// The label under which a user's own id counts as an alias.
  static let idLabel = "onesignal_id"

  let services: ServiceSet

  package init(services: ServiceSet) { self.services = services }

  package var routes: [Route] {
    let users = UserRoutes(services: services).routes + SubscriptionRoutes(services: services).routes
    let families = [
      NotificationRoutes(services: services).routes.needing(.send), users.needing(.users).belonging(to: UserFamily()),
      LiveActivityRoutes(services: services).routes.needing(.send),
      PlayerRoutes(services: services).routes.needing(.users),
      SegmentRoutes(services: services).routes.needing(.library),
      TemplateRoutes(services: services).routes.needing(.library), AppRoutes(services: services).routes,
      KeyRoutes(keys: services.keys).routes,
    ]
    return families.flatMap(\.self)
  }
}

extension OneSignal: HostShapes {
  package func name(of platform: Platform) -> String { platform.oneSignalName }
  package func json(_ overview: AppOverview) -> PushJSON { overview.json }

  package func json(_ device: Device) -> PushJSON { device.subscription.json.merging(["user": device.user.json]) }

  package func message(in call: Call) async throws -> (message: Message, warnings: [String]) {
    let request = try await OneSignalMessage(call.json(), app: call.app, services: services)
    return (request.submission.message, request.warnings)
  }

  package func audience(in call: Call) async throws -> Audience {
    let segments = try await services.segments.index(of: call.app)
    return (try? OneSignalTargets(call.fields(), segments: segments).audience) ?? .nobody
  }
}

/// Reads the segments and templates of a database that kept only this API's requests.
package struct OneSignalDocuments: Sendable {
  package init() {}

  package func audience(ofSegment request: PushJSON) throws -> Audience {
    try OneSignalFilters.audience(in: Fields(request)) ?? .nobody
  }

  package func content(ofTemplate request: PushJSON) throws -> Content { try OneSignalContent(Fields(request)).content }
}

/// The routes about users, whose errors are objects.
private struct UserFamily: RouteFamily {
  func response(for problem: Problem) -> HTTPResponse {
    let error = PushJSON.members(["code": "\(problem.kind)", "title": problem.textForCallers, "meta": problem.details])
    let isUnauthorized = problem.kind == .forbidden && problem.cause != .lackingScope
    return .json(["errors": [error]], status: isUnauthorized ? 401 : problem.kind.status, about: problem)
  }
}

extension Route {
  /// A route about one app. Fields of the body that it does not read come back as warnings.
  static func lenient(
    _ signature: String, _ summary: String,
    _ action: @escaping @Sendable (Call, Fields) async throws -> (status: Int, body: PushJSON)
  ) -> Route {
    lenient(
      signature, summary,
      responding: { call, fields in
        let (status, body) = try await action(call, fields)
        return .json(body.with(warnings: fields.warnings), status: status)
      })
  }

  /// The same, for an answer that may be streamed. It must give the fields' warnings itself.
  static func lenient(
    _ signature: String, _ summary: String, responding: @escaping @Sendable (Call, Fields) async throws -> HTTPResponse
  ) -> Route {
    Route(signature, summary) { call in
      let fields = try call.fields()
      fields.tolerate("app_id")
      return try await responding(call, fields)
    }
  }
}
