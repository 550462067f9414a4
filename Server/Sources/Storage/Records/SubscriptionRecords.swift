import Gateways
import Model
@_spi(Server) import PushwireCore
import Support

package enum SubscriptionKey: Sendable {
  case uuid(String)
  case token(String)
  case installation(String)
}

/// The little that events and policies need of many subscriptions at once.
package struct SubscriptionSummary: Sendable {
  package fileprivate(set) var id: RowID = 0
  package fileprivate(set) var uuid = ""
  package fileprivate(set) var user: RowID = 0
  package fileprivate(set) var platform = Platform.iOS
  package fileprivate(set) var timeZone: String?
}

/// One app's subscriptions.
package protocol SubscriptionRecords {
  /// In a write, their users stay locked until the transaction ends.
  func find(_ key: SubscriptionKey) throws -> [Subscription]
  /// Those that exist, in the order of their ids. It locks none.
  func subscriptions(ids: [RowID]) throws -> [Subscription]
  /// A user's, in the order of their ids.
  func ids(of user: RowID, after start: RowID, limit: Int) throws -> [RowID]
  /// Changes a slice of a user's. It returns where to go on from, or nil at the end.
  func update(of user: RowID, _ change: SharedChange, after start: RowID) throws -> RowID?
  /// Inserts it if its id is 0, and then sets the id.
  func save(_ subscription: inout Subscription) throws
  func delete(_ ids: [RowID]) throws
  /// Takes tokens out of use, except any that was registered again after `since`.
  /// It returns those that were in use until now.
  func retire(_ ids: [RowID], reason: String, since: Timestamp) throws -> [Member]
  /// Of those that exist. It locks none.
  func summaries(of ids: [RowID]) throws -> [RowID: SubscriptionSummary]
  /// Among the next of the unreachable ones: those with no working token, of which nothing has been heard since a time.
  func abandoned(before cutoff: Timestamp, on transport: PushTransport, after start: RowID) throws -> (
    ids: [RowID], next: RowID?
  )
  /// Those that still are. Their users stay locked until the transaction ends.
  func lockAbandoned(among ids: [RowID], before cutoff: Timestamp) throws -> [Member]
  /// Keeps what it took to reach them.
  func note(_ lesson: Verdict.Lesson, of ids: [RowID]) throws
  /// Undoes the retirement of a slice of the browsers that were retired for a reason. It returns where to go on from,
  /// or nil at the end.
  func reviveBrowsers(retiredFor reason: String, after start: RowID) throws -> RowID?
}

extension SubscriptionRecords {
  package func ids(of user: RowID, limit: Int) throws -> [RowID] { try ids(of: user, after: 0, limit: limit) }
}

struct SubscriptionTable: SubscriptionRecords {
  private static let table = Table<Subscription>(
    "subscriptions", blank: Subscription(platform: .iOS), id: Column("id", \.id), extras: ["app_id"],
    [
      Column("uuid", \.uuid),
      Column("user_id", \.userID),
      Column("owned_since", \.ownedSince),
      Column("device_type", \.platform),
      Column(derived: "transport") { $0.transport },
      Column(derived: "is_reachable") { $0.isReachable },
      Column("token", get: { $0.address?.token }, set: { $0.address = $1.map { DeviceAddress(token: $0) } }),
      Column(
        "environment", get: { StoredEnvironment($0.address?.environment) },
        set: { $0.address?.environment = $1.environment }),
      Column(
        "web_key", get: { $0.address?.webKeys?.publicKey },
        set: { $0.address?.webKeys = $1.map { WebKeys(publicKey: $0, auth: "") } }),
      Column("web_auth", get: { $0.address?.webKeys?.auth }, set: { $0.address?.webKeys?.auth = $1 ?? "" }),
      Column(
        "web_server_key", get: { $0.address?.webKeys?.serverKeyID }, set: { $0.address?.webKeys?.serverKeyID = $1 }),
      Column("is_plain", \.usesPlainFCM),
      Column("mark", \.mark),
      Column("consent", \.consent.status),
      Column("consent_code", \.consent.code),
      Column("retired_reason", \.retiredReason),
      Column("registered_at", \.registeredAt),
      Column("created_at", \.createdAt),
      Column("last_active", \.lastActive),
      Column("language", \.language),
      Column("time_zone", \.timeZone),
      Column("app_version", \.appVersion),
      Column(derived: "app_version_order") { $0.appVersion.map(AudienceQuery.versionOrder) },
      Column("session_count", \.sessionCount),
      Column("session_seconds", \.sessionSeconds),
      Column("details", \.info),
      Column(
        "installation", get: { $0.installation?.uuid },
        set: { $0.installation = $1.map { .init(uuid: $0, secretDigest: "") } }),
      Column(
        "secret_digest", get: { $0.installation?.secretDigest }, set: { $0.installation?.secretDigest = $1 ?? "" }),
      Column("last_sequence", get: { $0.installation?.lastSequence ?? 0 }, set: { $0.installation?.lastSequence = $1 }),
    ])

  private static let summaries = Table(
    "subscriptions", blank: SubscriptionSummary(),
    [
      Column("id", \.id), Column("uuid", \.uuid), Column("user_id", \.user), Column("device_type", \.platform),
      Column("time_zone", \.timeZone),
    ])

  let db: Transaction
  let app: RowID

  func find(_ key: SubscriptionKey) throws -> [Subscription] {
    let condition: SQL =
      switch key {
      case .uuid(let uuid): "uuid = \(uuid)"
      case .token(let token): "token = \(token)"
      case .installation(let uuid): "installation = \(uuid)"
      }
    return try db.lockingOwners(of: { try select(where: condition) }, \.userID)
  }

  func subscriptions(ids: [RowID]) throws -> [Subscription] {
    try db.beginScan(if: ids.count > 100)
    return try select(where: "id \(oneOf: ids) ORDER BY id")
  }

  func ids(of user: RowID, after start: RowID, limit: Int) throws -> [RowID] {
    try db.values("SELECT id FROM subscriptions WHERE user_id = \(user) AND id > \(start) ORDER BY id LIMIT \(limit)")
  }

  func update(of user: RowID, _ change: SharedChange, after start: RowID) throws -> RowID? {
    try db.lock(users: [user])
    let ids = try ids(of: user, after: start, limit: Transaction.slice)
    let assignments: SQL =
      switch change {
      case .language: "language = (SELECT language FROM users WHERE id = \(user))"
      case .timeZone: "time_zone = (SELECT time_zone FROM users WHERE id = \(user))"
      case .activity(let sessions, let seconds, let first, let last):
        """
        session_count = session_count + \(sessions), session_seconds = session_seconds + \(seconds),
        created_at = coalesce(\(first), created_at), last_active = coalesce(\(last), last_active)
        """
      }
    try db.send("UPDATE subscriptions SET \(assignments) WHERE \(rows(ids))")
    return ids.count == Transaction.slice ? ids.last : nil
  }

  func save(_ subscription: inout Subscription) throws {
    guard subscription.id == 0 else {
      return try Self.table.update(subscription, where: "id = \(subscription.id)", on: db)
    }
    subscription.id = try Self.table.insert(subscription, with: [app], on: db)
  }

  func delete(_ ids: [RowID]) throws {
    try db.run("DELETE FROM subscriptions WHERE \(rows(ids))")
    try db.run("DELETE FROM activity_tokens WHERE subscription_id \(oneOf: ids) AND \(checkedFor: app)")
  }

  func summaries(of ids: [RowID]) throws -> [RowID: SubscriptionSummary] {
    try db.beginScan(if: ids.count > 100)
    return try Self.summaries.select("WHERE \(rows(ids))", on: db).reduce(into: [:]) { $0[$1.id] = $1 }
  }

  func retire(_ ids: [RowID], reason: String, since: Timestamp) throws -> [Member] {
    try lockUsers(of: ids)
    let dead: SQL = "\(rows(ids)) AND registered_at <= \(since)"
    let members = try db.all(
      "SELECT id, user_id FROM subscriptions WHERE \(dead) AND retired_reason IS NULL ORDER BY id"
    ) {
      try Member(subscription: $0.get("id"), user: $0.get("user_id"))
    }
    try db.run(
      "UPDATE subscriptions SET retired_reason = \(reason), retired_at = \(db.now), is_reachable = 0 WHERE \(dead)")
    return members
  }

  func note(_ lesson: Verdict.Lesson, of ids: [RowID]) throws {
    try lockUsers(of: ids)
    switch lesson {
    case .environment(let environment):
      try db.run(
        """
        UPDATE subscriptions SET environment = \(StoredEnvironment(environment))
        WHERE \(rows(ids)) AND environment = \(StoredEnvironment.unknown)
        """)
    case .serverKey(let id): try db.run("UPDATE subscriptions SET web_server_key = \(id) WHERE \(rows(ids))")
    }
  }

  func reviveBrowsers(retiredFor reason: String, after start: RowID) throws -> RowID? {
    let ids: [RowID] = try db.values(
      """
      SELECT id FROM subscriptions WHERE app_id = \(app) AND is_reachable = 0 AND transport = \(PushTransport.webPush)
        AND id > \(start) ORDER BY id LIMIT \(Transaction.slice)
      """)
    try lockUsers(of: ids)
    try db.run(
      """
      UPDATE subscriptions SET retired_reason = NULL,
        is_reachable = CASE WHEN consent = \(Consent.Status.subscribed) AND token IS NOT NULL THEN 1 ELSE 0 END
      WHERE \(rows(ids)) AND retired_reason = \(reason)
      """)
    return ids.count == Transaction.slice ? ids.last : nil
  }

  func abandoned(before cutoff: Timestamp, on transport: PushTransport, after start: RowID) throws -> (
    ids: [RowID], next: RowID?
  ) {
    try db.beginScan()
    let window = 5_000
    let lane: SQL = "app_id = \(app) AND is_reachable = 0 AND transport = \(transport)"
    let seen: [RowID] = try db.values(
      "SELECT id FROM subscriptions WHERE \(lane) AND id > \(start) ORDER BY id LIMIT \(window)")
    let ids: [RowID] = try db.values(
      "SELECT id FROM subscriptions WHERE \(rows(seen)) AND \(isAbandoned(before: cutoff))")
    return (ids, seen.count == window ? seen.last : nil)
  }

  func lockAbandoned(among ids: [RowID], before cutoff: Timestamp) throws -> [Member] {
    try lockUsers(of: ids)
    return try db.all("SELECT id, user_id FROM subscriptions WHERE \(rows(ids)) AND \(isAbandoned(before: cutoff))") {
      try Member(subscription: $0.get("id"), user: $0.get("user_id"))
    }
  }

  /// A browser that was retired for its VAPID key comes back with that key. A backend's "no" would not outlast a new
  /// registration.
  private func isAbandoned(before cutoff: Timestamp) -> SQL {
    """
    (token IS NULL OR retired_reason <> \(Verdict.otherVAPIDKey)) AND consent <> \(Consent.Status.unsubscribedByBackend)
      AND last_active < \(cutoff) AND registered_at < \(cutoff) AND coalesce(retired_at, 0) < \(cutoff)
    """
  }

  private func rows(_ ids: [RowID]) -> SQL { "id \(oneOf: ids) AND \(checkedFor: app)" }

  private func select(where condition: SQL) throws -> [Subscription] {
    try Self.table.select("WHERE \(checkedFor: app) AND \(condition)", on: db)
  }

  private func lockUsers(of ids: [RowID]) throws {
    guard db.locksRows else { return }
    _ = try db.lockingOwners(of: { try db.values("SELECT user_id FROM subscriptions WHERE \(rows(ids))") }, \.self)
  }
}
