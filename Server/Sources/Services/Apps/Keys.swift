import Crypto
import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// A key with its secret, which is given out this once. Only its digest is kept.
package struct IssuedKey: Sendable {
  package let key: APIKey
  package let secret: String
}

/// A key that works, with its app.
package struct KeyHolder: Sendable {
  package let app: App
  package let key: APIKey
}

/// Apps' API keys.
package final class Keys: Sendable {
  private struct Cache {
    /// Rises with each change, so that a look-up that began before it is not remembered.
    var generation = 0
    var holdersByDigest: [String: KeyHolder] = [:]
    var appsByID: [String: App] = [:]
  }

  private static let noSuchKey = Problem(.notFound, "The app has no API key with that id.")

  private let store: any Store
  /// Only a node that is alone may remember apps, since only it sees every change.
  private let cache = Locked(Cache())
  /// Whose each key was when it last worked, so that looking it up again does not wait among strangers.
  private let owners = Locked<[String: RowID]>([:])

  /// Likewise the row of each app, by its id.
  private let appRows = Locked<[String: RowID]>([:])

  init(store: any Store) { self.store = store }

  package static let secretPrefix = "pw_"

  package static func randomSecret() -> String { secretPrefix + [UInt8].random(count: 24).hexString }

  package func holder(of secret: String) async throws -> KeyHolder? {
    try await holder(ofDigest: Digest.ofSecret(secret))
  }

  func holder(ofDigest digest: String) async throws -> KeyHolder? {
    let before = cache.current
    if let known = before.holdersByDigest[digest] { return known }
    let share = owners.withLock { $0[digest] }.map { Share(.backend, of: $0) } ?? .current
    let holder = try await share.run { try await store.read { try $0.apps.holder(ofKey: digest).map(KeyHolder.init) } }
    owners.withLock { $0[digest] = holder?.app.id }
    remember(unchangedSince: before) { $0.holdersByDigest[digest] = holder }
    return holder
  }

  func app(uuid: String, for kind: Share.Kind?) async throws -> App? {
    let before = cache.current
    if let known = before.appsByID[uuid] { return known }
    let share = kind.map { kind in Share(kind, of: appRows.withLock { $0[uuid] }) } ?? .current
    let app = try await share.run { try await store.read { try $0.apps.app(uuid: uuid) } }
    appRows.withLock { $0[uuid] = app?.id }
    remember(unchangedSince: before) { $0.appsByID[uuid] = app }
    return app
  }

  private func remember(unchangedSince before: Cache, _ edit: (inout Cache) -> Void) {
    cache.withLock { if !store.isShared, $0.generation == before.generation { edit(&$0) } }
  }

  package func all(in app: App) async throws -> [APIKey] { try await store.read { try $0.keys(of: app.id).all() } }

  package func issue(named name: String, grants: [Scope]?, in app: App) async throws -> IssuedKey {
    try await write {
      try Self.issue(APIKey(name: name, grants: grants, at: $0.now), as: .keyCreated, in: app, records: $0)
    }
  }

  /// Gives a key a new secret, which ends the old one.
  package func rotate(_ uuid: String, in app: App) async throws -> IssuedKey {
    try await write { records in
      let key = try records.keys(of: app.id).all().first { $0.uuid == uuid }.orThrow(Self.noSuchKey)
      return try Self.issue(key, as: .keyRotated, in: app, records: records)
    }
  }

  package func revoke(_ uuid: String, in app: App) async throws {
    try await write { records in
      guard try records.keys(of: app.id).delete(uuid: uuid) else { throw Self.noSuchKey }
      try records.audit(of: app.id).note(.keyRevoked, of: uuid)
    }
  }

  static func issue(
    _ given: APIKey, secret chosen: String? = nil, as action: AuditEntry.Action, in app: App, records: Records
  ) throws -> IssuedKey {
    let secret = chosen ?? randomSecret()
    var key = given
    key.digest = Digest.ofSecret(secret)
    try records.keys(of: app.id).save(key)
    try records.audit(of: app.id).note(action, of: key.uuid)
    return IssuedKey(key: key, secret: secret)
  }

  /// A transaction that changes a key or an app, and so outdates what is remembered.
  func write<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value {
    defer { cache.withLock { $0 = Cache(generation: $0.generation + 1) } }
    return try await store.write(body)
  }
}
