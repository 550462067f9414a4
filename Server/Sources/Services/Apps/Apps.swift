import Gateways
import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// An app, with what may be shown of its credentials, and the size of its audience.
package struct AppOverview: Sendable {
  package let app: App
  package let credentials: [StoredCredential]
  package let subscriptions: Int
  package let reachableSubscriptions: Int

  fileprivate init(_ app: App, records: Records) throws {
    self.app = app
    credentials = try records.credentials.all(of: app.id)
    subscriptions = try records.audiences(of: app.id).count(.everyone).total
    reachableSubscriptions = try records.audiences(of: app.id).count(.reachable).total
  }
}

/// Apps, with their settings and credentials. No secret is ever read back.
package struct Apps: Sendable {
  let store: any Store
  let vault: Vault
  let keys: Keys
  let queue: any MessageQueue
  let vapidContact: String

  package func all() async throws -> [App] { try await store.read { try $0.apps.all() } }
  /// - Parameter kind: Which of the app's own shares finding it counts against, once it has been found before.
  package func app(uuid: String, for kind: Share.Kind? = nil) async throws -> App? {
    try await keys.app(uuid: uuid.lowercased(), for: kind)
  }

  package func overview(of app: App) async throws -> AppOverview {
    try await store.read { try AppOverview(app, records: $0) }
  }

  package func overviews() async throws -> [AppOverview] {
    try await store.read { records in try records.apps.all().map { try AppOverview($0, records: records) } }
  }

  /// The key that a browser subscribes with.
  package func vapidPublicKey(of app: App) async throws -> String? {
    let lane = Lane(app: app.id, transport: .webPush)
    return try await store.read { try $0.credentials.credential(for: lane)?.summary["public_key"]?.string }
  }

  /// With nil, its id and its key's secret are new ones.
  package func create(_ change: AppChange, keyName: String, uuid: String? = nil, keySecret: String? = nil) async throws
    -> (app: App, key: IssuedKey)
  {
    try await keys.write { records in
      var blank = App(at: records.now)
      blank.uuid = uuid ?? blank.uuid
      let app = try save(blank, with: change, records: records)
      let key = APIKey(name: keyName, grants: Scope.grantable, at: records.now)
      return (app, try Keys.issue(key, secret: keySecret, as: .keyCreated, in: app, records: records))
    }
  }

  /// New credentials are checked first, and end any halt.
  package func change(_ app: App, _ change: AppChange) async throws -> App {
    defer { queue.wake() }
    let changed = try await keys.write { try save(latest(app, in: $0), with: change, records: $0) }
    try await Chores(store: store).finish(in: app.id)
    return changed
  }

  /// Replaces the secret with which the app's backend signs login tokens, and returns it this once.
  package func renewLoginSecret(of app: App) async throws -> String {
    let secret = [UInt8].random(count: 32).hexString
    try await keys.write { records in
      var app = try latest(app, in: records)
      app.sealedLoginSecret = try vault.seal(loginSecret: secret, for: app)
      try records.audit(of: app.id).note(.credentialChanged, of: "login_secret")
      app.updatedAt = records.now
      try records.apps.save(&app)
    }
    return secret
  }

  /// Checks every stored credential, and halts those that are no good. It returns a line for each halted one.
  package func checkCredentials() async throws -> [String] {
    try await store.write { records in
      var lines: [String] = []
      for app in try records.apps.all() {
        for var stored in try records.credentials.all(of: app.id) {
          do {
            _ = try vault.open(stored).checked(at: records.now)
          } catch {
            let before = stored
            stored.haltReason = "\(error)"
            try records.save(stored, over: before)
          }
          guard let reason = stored.haltReason else { continue }
          lines.append("\(stored.lane.transport.displayName) is halted for app \(app.uuid): \(reason)")
        }
      }
      return lines
    }
  }

  private func latest(_ app: App, in records: Records) throws -> App {
    try records.apps.lockedApp(id: app.id).orThrow(Problem(.notFound, "The app no longer exists."))
  }

  private func save(_ old: App, with change: AppChange, records: Records) throws -> App {
    // Locking these keeps a claim from parking chunks after they have been unparked here.
    let stored = try records.credentials.all(of: old.id)
    var app = old
    try change.apply(to: &app)
    let isChanged = app != old
    app.updatedAt = records.now
    try records.apps.save(&app)
    if isChanged { try records.audit(of: app.id).note(old.id == 0 ? .appCreated : .appChanged, of: app.uuid) }
    for credential in try credentials(in: change, over: stored) {
      var new = StoredCredential(lane: Lane(app: app.id, transport: credential.transport))
      new.summary = try credential.checked(at: records.now)
      new.sealed = try vault.seal(credential, for: new.lane)
      try records.credentials.save(new)
      try records.audit(of: app.id).note(.credentialChanged, of: credential.transport.rawValue)
    }
    // Not begun here, since it locks users, who come before every other lock.
    if change.vapidPrivateKey != nil, old.id != 0 { try records.chores.save(Chore(.reviveBrowsers, in: app.id)) }
    try Chore(.unparkChunks, in: app.id).begin(in: records)
    return app
  }

  private func credentials(in change: AppChange, over stored: [StoredCredential]) throws -> [Credential] {
    // An APNs key that is damaged can be replaced whole. A VAPID key must never be replaced unasked.
    let apns = stored.first { $0.lane.transport == .apns }.flatMap { try? vault.open($0) }
    let vapid = stored.first { $0.lane.transport == .webPush }
    let keepsVAPID = vapid != nil && change.vapidPrivateKey == nil && change.vapidContact == nil
    let merged = try [
      change.apnsCredential(over: apns),
      keepsVAPID ? nil : change.vapidCredential(over: vapid.map(vault.open), defaultContact: vapidContact),
    ]
    return merged.compactMap(\.self) + change.credentials
  }
}

extension [PushTransport: Int] {
  package var total: Int { values.reduce(0, +) }
}
