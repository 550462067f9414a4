import Model
import Support

/// One app's Live Activities, and its devices' tokens for them.
package protocol LiveActivityRecords {
  /// Keeps a message for an activity and a token for it from missing each other. It comes after the users' locks.
  func lock(_ slot: String, alone: Bool) throws
  func activity(in slot: String) throws -> LiveActivity?
  func save(_ activity: LiveActivity) throws

  func tokens(of subscription: RowID) throws -> [ActivityToken]
  func tokens(in slot: String, of subscriptions: [RowID]) throws -> [RowID: ActivityToken]
  /// Those of the devices that show an activity, or are about to. Nil if it would have to read more than a slice.
  func tokens(showing activity: LiveActivity) throws -> [ActivityToken]?
  func save(_ token: ActivityToken) throws
  func delete(_ token: ActivityToken) throws
  /// Notes that an activity's latest message, a start, is going to those of some devices that still have their users.
  func invite(_ members: [Member], to activity: LiveActivity) throws
  /// Takes dead tokens out of use.
  func retire(_ tokens: [String], of subscriptions: [RowID]) throws
  /// Gives one subscription's tokens to another, in place of its own.
  func moveTokens(of subscription: RowID, to other: RowID) throws
}

struct LiveActivityTable: LiveActivityRecords {
  private static let activities = Table(
    "live_activities", blank: LiveActivity(slot: ""), extras: ["app_id"], key: ["app_id", "slot"],
    [
      Column("slot", \.slot),
      Column("stage", \.stage),
      Column("is_private", \.isPrivate),
      Column("latest_message", \.latestMessage),
      Column("updated_at", \.updatedAt),
      Column("send_by", \.sendBy),
      Column("last_timestamp", \.timestamp),
      Column("restart_message", \.restartMessage),
      Column("earlier_end", \.earlierEnd),
      Column("was_private", \.wasPrivate),
    ])

  private static let tokens = Table(
    "activity_tokens", blank: ActivityToken(), extras: ["app_id"], key: ["subscription_id", "slot"],
    [
      Column("subscription_id", \.subscription),
      Column("slot", \.slot),
      Column("status", \.status),
      Column("token", \.token),
      Column("start_message", \.startMessage),
      Column("expires_at", \.expiresAt),
    ])

  /// About what a token's row takes, in those of the feed.
  private static let rowWeight = 5
  /// Of one device's rows with no token. Each start adds one, and the device's requests read them all.
  private static let mostWithoutToken = 30

  let db: Transaction
  let app: RowID

  /// A condition on the token `t`.
  static var isShowing: SQL { "t.status IN (\(ActivityToken.Status.awaited), \(ActivityToken.Status.live))" }

  func lock(_ slot: String, alone: Bool) throws {
    guard db.locksRows else { return }
    let function: SQL = alone ? "pg_advisory_xact_lock" : "pg_advisory_xact_lock_shared"
    try db.run("SELECT \(function)(CAST(\(app) AS INTEGER), hashtext(\(slot)))")
  }

  func activity(in slot: String) throws -> LiveActivity? {
    try Self.activities.select("WHERE app_id = \(app) AND slot = \(slot)", on: db).first
  }

  func save(_ activity: LiveActivity) throws {
    try Self.activities.add(activity, with: [app], on: db)
  }

  func tokens(of subscription: RowID) throws -> [ActivityToken] {
    try Self.tokens.select("WHERE subscription_id = \(subscription) ORDER BY slot", on: db)
  }

  func tokens(in slot: String, of subscriptions: [RowID]) throws -> [RowID: ActivityToken] {
    try Self.tokens.select("WHERE subscription_id \(oneOf: subscriptions) AND slot = \(slot)", on: db)
      .reduce(into: [:]) { $0[$1.subscription] = $1 }
  }

  func tokens(showing activity: LiveActivity) throws -> [ActivityToken]? {
    // Each is a range of an index, so no number of outsiders' tokens can hide a private activity's few.
    func some(where range: SQL) throws -> [ActivityToken] {
      let showing: SQL = "app_id = \(app) AND slot = \(activity.slot) AND \(Self.isShowing)"
      return try Self.tokens.select("t WHERE \(showing) AND \(range) LIMIT \(Transaction.slice + 1)", on: db)
    }
    var found = try some(where: "start_message >= \(activity.restartMessage)")
    if !activity.isPrivate { found += try some(where: "start_message IS NULL") }
    return found.count <= Transaction.slice ? found.filter(activity.admits) : nil
  }

  func save(_ token: ActivityToken) throws {
    try Self.tokens.add(token, with: [app], on: db)
    db.historyRows += Self.rowWeight
  }

  func delete(_ token: ActivityToken) throws {
    try db.run("DELETE FROM activity_tokens WHERE subscription_id = \(token.subscription) AND slot = \(token.slot)")
  }

  func invite(_ members: [Member], to activity: LiveActivity) throws {
    let current = try db.all("SELECT id, user_id FROM subscriptions WHERE id \(oneOf: members.map(\.subscription))") {
      try Member(subscription: $0.get(0), user: $0.get(1))
    }
    let subscriptions = Set(members).intersection(current).map(\.subscription).sorted()
    let start = activity.latestMessage
    // After an end, the tokens that are known belong to an earlier activity with the same id.
    let keepsTokens = activity.restartMessage != start
    let isKept: SQL = keepsTokens ? "activity_tokens.status = \(ActivityToken.Status.live)" : "1 = 0"
    try db.run(
      """
      INSERT INTO activity_tokens (subscription_id, slot, app_id, status, start_message, expires_at)
      SELECT value, \(activity.slot), \(app), \(ActivityToken.Status.awaited), \(start), \(activity.invitationsEnd)
      FROM \(rows: subscriptions) WHERE 1 = 1
      ON CONFLICT (subscription_id, slot) DO UPDATE SET start_message = excluded.start_message,
        expires_at = excluded.expires_at, token = CASE WHEN \(isKept) THEN activity_tokens.token END,
        status = CASE WHEN \(isKept) THEN activity_tokens.status ELSE excluded.status END
      """)
    try forgetOldestStarts(of: subscriptions)
  }

  private func forgetOldestStarts(of subscriptions: [RowID]) throws {
    let theirs: SQL = "activity_tokens WHERE subscription_id \(oneOf: subscriptions) AND token IS NULL"
    let age: SQL = "row_number() OVER (PARTITION BY subscription_id ORDER BY coalesce(start_message, 0) DESC)"
    let key: SQL = "subscription_id, slot"
    let older: SQL =
      "SELECT \(key) FROM (SELECT \(key), \(age) AS age FROM \(theirs)) AS aged WHERE age > \(Self.mostWithoutToken)"
    let free: SQL = "SELECT \(key) FROM \(theirs) AND (\(key)) IN (\(older))\(db.lockedIfFree)"
    try db.send("DELETE FROM activity_tokens WHERE (\(key)) IN (\(free))")
  }

  func retire(_ tokens: [String], of subscriptions: [RowID]) throws {
    try db.run(
      """
      UPDATE activity_tokens SET token = NULL, status = \(ActivityToken.Status.gone)
      WHERE subscription_id \(oneOf: subscriptions) AND token \(oneOf: tokens)
      """)
  }

  func moveTokens(of subscription: RowID, to other: RowID) throws {
    try db.run("DELETE FROM activity_tokens WHERE subscription_id = \(other)")
    try db.run("UPDATE activity_tokens SET subscription_id = \(other) WHERE subscription_id = \(subscription)")
  }
}
