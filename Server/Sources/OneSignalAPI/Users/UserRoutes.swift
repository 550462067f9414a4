import Model
import Net
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

/// OneSignal's users and aliases.
struct UserRoutes {
  let services: ServiceSet

  var routes: [Route] {
    let user = "/apps/{app_id}/users/by/{alias_label}/{alias_id}"
    let owner = "/apps/{app_id}/subscriptions/{id}/user"
    let users = services.users
    return [
      .lenient("POST /apps/{app_id}/users", "Create a user, or change the one with these aliases", responding: create),
      .lenient("GET \(user)", "View a user", responding: view),
      .lenient("PATCH \(user)", "Change a user's properties") { call, fields in
        let changed = try await users.change(call.user, Self.change(in: fields), in: call.app)
        return (202, ["properties": changed.propertiesJSON])
      },
      .lenient("DELETE \(user)", "Delete a user with their devices, tags and traces") { call, _ in
        (202, ["identity": try await users.delete(call.user, in: call.app).identityJSON])
      },
      .lenient("GET \(user)/identity", "View a user's aliases") { call, _ in try await identity(of: call.user, call) },
      .lenient("PATCH \(user)/identity", "Add or change aliases") { try await identify($0.user, $0, $1) },
      .lenient("DELETE \(user)/identity/{label}", "Remove an alias") { call, _ in
        guard call["label"] != OneSignal.idLabel else { throw Problem("\(OneSignal.idLabel) cannot be removed.") }
        var change = UserChange()
        change.removedAliases = [call["label"]]
        return (200, ["identity": try await users.change(call.user, change, in: call.app).identityJSON])
      },
      .lenient("GET \(owner)/identity", "View the aliases of a subscription's user") { call, _ in
        try await identity(of: .owner(ofSubscription: call["id"]), call)
      },
      .lenient("PATCH \(owner)/identity", "Add aliases to a subscription's user") { call, fields in
        try await identify(.owner(ofSubscription: call["id"]), call, fields)
      },
    ]
  }

  private func view(_ call: Call, _ fields: Fields) async throws -> HTTPResponse {
    try await response(
      with: services.users.profile(of: call.user, in: call.app), warnings: fields.warnings, in: call.app)
  }

  private func create(_ call: Call, _ fields: Fields) async throws -> HTTPResponse {
    let names = try fields.child("identity")?.names() ?? []
    var subscriptions: [NewSubscription] = []
    var warnings: [String] = []
    for described in try fields.children("subscriptions", most: 20) ?? [] {
      if let type = described.members["type"]?.string, type == "Email" || type == "SMS" {
        described.tolerateAll()
        warnings.append("\(described.name("type")) is \(type), which is not push, so that subscription was ignored.")
      } else {
        subscriptions.append(try described.newSubscription())
      }
    }
    var change = try Self.change(in: fields)
    change.names = names
    let (profile, isNew) = try await services.users.put(change, adding: subscriptions, in: call.app)
    var response = response(with: profile, warnings: warnings + fields.warnings, in: try call.app)
    response.status = isNew ? 200 : 202
    return response
  }

  private func response(with profile: Profile, warnings: [String], in app: App) -> HTTPResponse {
    let subscriptions = services.users.subscriptions(of: profile, in: app)
    return .list(subscriptions, as: "subscriptions", beside: profile.user.json.with(warnings: warnings)) { $0.json }
  }

  private static func change(in fields: Fields) throws -> UserChange {
    fields.tolerate("refresh_device_metadata")
    var change = UserChange()
    if let properties = try fields.child("properties") { try change.read(properties: properties) }
    let deltas = try fields.child("deltas")
    change.addedSessions = try deltas?.count("session_count") ?? 0
    change.addedSeconds = try deltas?.count("session_time") ?? 0
    return change
  }

  private func identity(of key: UserKey, _ call: Call) async throws -> (Int, PushJSON) {
    (200, ["identity": try await services.users.user(key, in: call.app).identityJSON])
  }

  private func identify(_ key: UserKey, _ call: Call, _ fields: Fields) async throws -> (Int, PushJSON) {
    var change = UserChange()
    change.names = try fields.required("identity", Fields.child).names()
    return (200, ["identity": try await services.users.change(key, change, in: call.app).identityJSON])
  }
}

extension Call {
  /// The user whom the path names.
  var user: UserKey { .name(UserName(oneSignalLabel: self["alias_label"], value: self["alias_id"])) }
}
