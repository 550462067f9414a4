import Model
import Net
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

struct UserRoutes: Sendable {
  private static let search = Paging<String, String?>.query(
    where: nil, [.optional("q", .text(1...128), "The start of the external id.", \.self)])

  let services: ServiceSet

  var routes: [Route] {
    let path = "users/{external_id}"
    return [
      Endpoint(
        "GET users", id: "list_users", "List the users who have an external id", scopes: [.read, .users],
        query: Self.search
      )
      .answering(View.user.page("UserPage")) {
        try await services.users.list(
          startingWith: $0.query.criteria ?? "", from: $0.query.start, limit: $0.query.limit, in: $0.app)
      },
      Endpoint("GET \(path)", id: "get_user", "View a user", scopes: [.read, .users]).answering(.user) {
        try await profile(in: $0.call)
      },
      Endpoint(
        "PUT \(path)", id: "put_user", "Make a user, or replace the fields that are given", scopes: [.users],
        body: UserInput.replacing
      )
      .answering(.user) { request in
        _ = try await services.users.put(
          externalID: request["external_id"], request.body.change, adding: request.body.subscriptions, in: request.app)
        return try await profile(in: request.call)
      },
      Endpoint(
        "PATCH \(path)", id: "patch_user", "Change a user's tags, topics and aliases one by one", scopes: [.users],
        body: UserInput.merging
      )
      .answering(.user) { request in
        _ = try await services.users.change(
          .externalID(request["external_id"]), request.body.change, adding: request.body.subscriptions, in: request.app)
        return try await profile(in: request.call)
      },
      Endpoint("DELETE \(path)", id: "erase_user", "Erase a user, and all that messages hold of them", scopes: [.users])
        .answering(.deletion) { request in
          try await services.erasure.erase(externalID: request["external_id"], in: request.app)
          return request["external_id"]
        },
      Endpoint(
        "PATCH subscriptions/{id}/user", id: "patch_subscription_user", "Change a device's user, who may be anonymous",
        scopes: [.users],
        body: UserInput.merging
      )
      .answering(.user) { request in
        let owner = UserKey.owner(ofSubscription: request["id"])
        _ = try await services.users.change(
          owner, request.body.change, adding: request.body.subscriptions, in: request.app)
        return try await services.users.profile(of: owner, in: request.app)
      },
      Endpoint(
        "DELETE subscriptions/{id}/user", id: "delete_subscription_user",
        "Delete a device's user, and erase one who has an external id", scopes: [.users]
      )
      .answering(.deletion) { try await removeOwner(of: $0["id"], in: $0.app) },
      Endpoint(
        "GET \(path)/timeline", id: "get_timeline",
        "List what was meant for a user and what they changed, newest first",
        scopes: [.read, .users], query: Paging<Timelines.Position, Void>.query()
      ).answering(View.timelineEntry.page("TimelinePage")) {
        try await services.timelines.timeline(
          of: $0["external_id"], from: $0.query.start ?? .init(), limit: $0.query.limit, in: $0.app)
      },
      Endpoint("GET \(path)/export", id: "export_user", "Get all that is stored about a user", scopes: [.read, .users])
        .route(answers: [200: View.export.schema]) { try await export(in: $0.call) },
    ]
  }

  private func export(in call: Call) async throws -> HTTPResponse {
    let profile = try await profile(in: call)
    let subscriptions = services.users.subscriptions(of: profile, in: try call.app).map(View.subscription.write)
    let timeline = try await services.timelines.whole(of: call["external_id"], in: call.app)
    return .lists(
      ["subscriptions": subscriptions, "timeline": timeline.map(View.exportedEntry.write)],
      beside: View.export.write(profile))
  }

  private func removeOwner(of subscription: String, in app: App) async throws -> String {
    let owner = UserKey.owner(ofSubscription: subscription)
    let user = try await services.users.user(owner, in: app)
    guard let externalID = user.externalID else { return try await services.users.delete(owner, in: app).uuid }
    try await services.erasure.erase(externalID: externalID, in: app)
    return user.uuid
  }

  private func profile(in call: Call) async throws -> Profile {
    try await services.users.profile(of: .externalID(call["external_id"]), in: call.app)
  }
}

extension View<Profile> {
  private static let members: [Member] =
    View<User>.userMembers.map { $0.within { $0.user } } + [
      .always("topics", View<Bool>.flag.map, "Each of the app's, by the user's choice or else its default.") {
        profile in
        Dictionary(uniqueKeysWithValues: profile.topics.map { ($0.name, $0.isWanted(given: profile.user.topics)) })
      }
    ]

  fileprivate static let user = object(
    "User",
    members + [
      .always("subscriptions", View<Subscription>.subscription.list, "The oldest \(Profile.mostSubscriptions).") {
        $0.subscriptions
      },
      .optional("has_more_subscriptions", .flag, "If so, search the subscriptions for the user's id.") {
        $0.hasMoreSubscriptions ? true : nil
      },
    ])

  /// Its lists are written as they are read.
  fileprivate static let export = object(
    "UserExport",
    members + [
      .always("subscriptions", View<Subscription>.subscription.list) { _ in [] },
      .always("topic_choices", View<Bool>.flag.map, "Those that they made themselves.") { $0.user.topics },
      .always("timeline", View<Timelines.Entry>.exportedEntry.list) { _ in [] },
    ])
}

extension View<User> {
  static let userMembers: [Member] = [
    .always("id", .text, "The server's own.") { $0.uuid },
    .orNull("external_id", .text) { $0.externalID },
    .always("aliases", View<String>.text.map) { $0.aliases.filter { $0.key != User.externalIDLabel } },
    .always("tags", View<PushJSON>.anything.map) { $0.typedTags },
    .orNull("language", .text) { $0.language },
    .orNull("timezone", .text) { $0.timeZone },
    .orNull("country", .text) { $0.country },
    .orNull("latitude", .number) { $0.latitude },
    .orNull("longitude", .number) { $0.longitude },
    .always("first_active_at", .time) { $0.firstActive },
    .always("last_active_at", .time) { $0.lastActive },
  ]
}
