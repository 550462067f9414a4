import Model

/// What became of each message for each subscription.
package protocol OutcomeRecords {
  /// Stores what sending came to, and leaves what the devices have reported.
  func record(_ outcome: Outcome, for subscriptions: [RowID], of message: RowID, progress: MessageProgress) throws
  /// Stores what a device reports, and leaves the rest.
  func recordReceipts(_ outcome: Outcome, of message: RowID) throws
  func outcome(of message: RowID, for subscription: RowID) throws -> Outcome?
  func outcomes(of message: RowID, status: Outcome.Status?, page: Page) throws -> [Outcome]
  /// Those of the subscriptions for which a gateway has taken a message.
  func accepted(_ message: RowID, among subscriptions: [RowID]) throws -> Set<RowID>
  func hasOutcomes(_ message: RowID) throws -> Bool
  /// The same, for any subscription but these, and but those that have been a user's since the message started.
  func hasOutcomes(_ message: Message, besides subscriptions: [RowID], andThoseOf user: RowID) throws -> Bool
  /// The newest messages that have an outcome for a subscription.
  func messages(to subscription: RowID, in app: RowID, limit: Int) throws -> Paged<RowID>
  /// Deletes a slice of a subscription's outcomes. It returns the message to go on after, or nil at the end.
  func erase(for subscription: RowID, in app: RowID, after start: RowID) throws -> RowID?
}

/// An index by subscription over all outcomes would cost a broadcast nine tenths of its insert rate. So only those
/// of narrow messages are in one, and each broad message, of which there are few, is looked into by its own key.
struct OutcomeTable: OutcomeRecords {
  /// The most devices of a narrow message. The schema's index of broad messages repeats it.
  private static let narrowest: Int64 = 1_000
  private static let table = Table(
    "outcomes", blank: Outcome(), extras: ["message_id", "is_indexed"], key: ["message_id", "subscription_id"],
    merge: { sendingColumns.contains($0) ? "outcomes.\($0)" : "excluded.\($0)" },
    [
      Column("subscription_id", \.subscriptionID),
      Column("status", \.status),
      Column("reason", \.reason),
      Column("attempts", \.attempts),
      Column("updated_at", \.updatedAt),
      Column("received_at", \.receivedAt),
      Column("shown_at", \.shownAt),
      Column("opened_at", \.openedAt),
      Column("suppression", \.suppression),
    ])
  private static let sendingColumns: Set = ["status", "reason", "attempts", "updated_at"]

  let db: Transaction

  func record(_ outcome: Outcome, for subscriptions: [RowID], of message: RowID, progress: MessageProgress) throws {
    let isIndexed = progress.targeted <= Self.narrowest
    let rest: SQL = "\(outcome.status), \(outcome.reason), \(outcome.attempts), \(outcome.updatedAt), \(isIndexed)"
    let rows: SQL =
      subscriptions.count == 1
      ? "VALUES (\(message), \(subscriptions[0]), \(rest))"
      : "SELECT \(message), value, \(rest) FROM \(rows: subscriptions) WHERE 1 = 1"
    try db.send(
      """
      INSERT INTO outcomes (message_id, subscription_id, status, reason, attempts, updated_at, is_indexed) \(rows)
      ON CONFLICT (message_id, subscription_id) DO UPDATE SET status = excluded.status, reason = excluded.reason,
        attempts = excluded.attempts, updated_at = excluded.updated_at
      """)
  }

  func recordReceipts(_ outcome: Outcome, of message: RowID) throws {
    try Self.table.add(outcome, with: [message, 1], on: db)
  }

  func outcome(of message: RowID, for subscription: RowID) throws -> Outcome? {
    try Self.table.select("WHERE message_id = \(message) AND subscription_id = \(subscription)", on: db).first
  }

  func outcomes(of message: RowID, status: Outcome.Status?, page: Page) throws -> [Outcome] {
    try db.beginScan()
    let filter: SQL = status.map { "status = \($0)" } ?? "1 = 1"
    return try Self.table.select(
      "WHERE message_id = \(message) AND subscription_id > \(page.after) AND \(filter) ORDER BY subscription_id \(page)",
      on: db)
  }

  func accepted(_ message: RowID, among subscriptions: [RowID]) throws -> Set<RowID> {
    let theirs: SQL = "outcomes WHERE message_id = \(message) AND subscription_id \(oneOf: subscriptions)"
    return Set(try db.values("SELECT subscription_id FROM \(theirs) AND status = \(Outcome.Status.accepted)"))
  }

  func hasOutcomes(_ message: RowID) throws -> Bool { try db.exists("outcomes WHERE message_id = \(message)") }

  func hasOutcomes(_ message: Message, besides subscriptions: [RowID], andThoseOf user: RowID) throws -> Bool {
    let theirs: SQL = "id = subscription_id AND user_id = \(user) AND owned_since <= \(message.startTime)"
    return try db.exists(
      """
      outcomes WHERE message_id = \(message.id) AND NOT (subscription_id \(oneOf: subscriptions))
        AND NOT EXISTS (SELECT 1 FROM subscriptions WHERE \(theirs) ROW_BY_ROW)
      """)
  }

  func messages(to subscription: RowID, in app: RowID, limit: Int) throws -> Paged<RowID> {
    try db.beginScan()
    let history: SQL = """
      (SELECT message_id FROM outcomes WHERE subscription_id = \(subscription) AND is_indexed = 1
        UNION SELECT id FROM \(Self.broadMessages(in: app))
          AND EXISTS (SELECT 1 FROM outcomes WHERE message_id = messages.id AND subscription_id = \(subscription))
      ) AS history
      """
    let newest: [RowID] = try db.values("SELECT message_id FROM \(history) ORDER BY message_id DESC LIMIT \(limit)")
    return Paged(items: newest, total: try db.count(history))
  }

  func erase(for subscription: RowID, in app: RowID, after start: RowID) throws -> RowID? {
    // Each of these rows is on a page of its own.
    let most = Transaction.slice / 5
    let indexed: [RowID] = try db.values(
      "SELECT message_id FROM outcomes WHERE subscription_id = \(subscription) AND is_indexed = 1 LIMIT \(most)")
    let broad: [RowID] = try db.values(
      "SELECT id FROM \(Self.broadMessages(in: app)) AND id > \(start) ORDER BY id LIMIT \(most)")
    try db.run("DELETE FROM outcomes WHERE subscription_id = \(subscription) AND message_id \(oneOf: indexed + broad)")
    return indexed.count == most || broad.count == most ? broad.last ?? start : nil
  }

  static func broadMessages(in app: RowID) -> SQL {
    "messages WHERE app_id = \(app) AND targeted > \(constant: Self.narrowest) AND is_pruned = 0"
  }
}
