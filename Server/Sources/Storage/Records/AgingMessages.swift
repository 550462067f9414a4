import Model
@_spi(Server) import PushwireCore
import Support

/// What a finished message loses as it ages, in this order.
package enum MessageLoss: Sendable {
  case traces
  /// What it said, whom it was for, and the terms that it was found by.
  case content
  /// Its counts, and with them all that is left.
  case counts
}

/// Takes one thing from the messages that are old enough, a short slice at a time.
struct AgingMessages {
  /// What changing one message counts as, in rows.
  private static let messageCost = 10
  /// How many messages one slice looks at.
  private static let window = 500

  let db: Transaction

  /// Returns where to go on from, or nil at the end.
  func take(_ loss: MessageLoss, before cutoff: Timestamp, after resumed: RowID) throws -> RowID? {
    let known = try cursor(loss.cursorName)
    let start = max(known, resumed)
    guard let end = try lastOldMessage(after: start, before: cutoff) else { return nil }
    let waiting: SQL = "messages WHERE id > \(start) AND id <= \(end) AND is_pruned <= \(loss.lossesBefore)"
    let most = Transaction.slice / Self.messageCost
    let due: [RowID] = try db.values(
      "SELECT id FROM \(waiting) AND is_pruned = \(loss.lossesBefore) AND completed_at < \(cutoff) ORDER BY id LIMIT \(most)"
    )
    let firstLeft =
      switch loss {
      case .traces: try deleteTraces(of: due)
      case .content: try empty(due)
      case .counts: try delete(due)
      }
    // The cursor stops at a message that is kept for now, and the next run looks from there again.
    if start == known {
      let firstKept: RowID? = try db.value("SELECT min(id) FROM \(waiting)")
      let reached = firstKept.map { $0 - 1 } ?? end
      if reached > known { try setCursor(loss.cursorName, to: reached) }
    }
    return firstLeft.map { $0 - 1 } ?? (due.count == most ? due[most - 1] : end)
  }

  /// Says whether there may be more.
  func releaseIdempotencyKeys(before cutoff: Timestamp) throws -> Bool {
    let start = try cursor("keys")
    guard let end = try lastOldMessage(after: start, before: cutoff) else { return false }
    let most = Transaction.slice / Self.messageCost
    let keyed: [RowID] = try db.values(
      "SELECT id FROM messages WHERE id > \(start) AND id <= \(end) AND idempotency_key IS NOT NULL ORDER BY id LIMIT \(most)"
    )
    try db.run("UPDATE messages SET idempotency_key = NULL, request_digest = NULL WHERE id \(oneOf: keyed)")
    try setCursor("keys", to: keyed.count == most ? keyed[most - 1] : end)
    return true
  }

  /// Among the next few.
  private func lastOldMessage(after start: RowID, before cutoff: Timestamp) throws -> RowID? {
    let next: SQL = "SELECT id, created_at FROM messages WHERE id > \(start) ORDER BY id LIMIT \(Self.window)"
    return try db.value(
      """
      WITH next AS (\(next)) SELECT max(id) FROM next
      WHERE id < coalesce((SELECT min(id) FROM next WHERE created_at >= \(cutoff)), \(RowID.max))
      """)
  }

  // Each of these three returns the first message for which there was no room.

  private func deleteTraces(of messages: [RowID]) throws -> RowID? {
    guard !messages.isEmpty else { return nil }
    var room = Transaction.slice
    for table: SQL in ["outcomes", "message_keys"] where room > 0 {
      let some: SQL =
        "SELECT message_id, subscription_id FROM \(table) WHERE message_id \(oneOf: messages) LIMIT \(room)"
      room -= try db.run("DELETE FROM \(table) WHERE (message_id, subscription_id) IN (\(some))")
    }
    let firstLeft = room > 0 ? nil : try firstWithTraces(among: messages)
    let done = messages.filter { $0 < firstLeft ?? .max }
    try db.send("UPDATE messages SET is_pruned = \(MessageLoss.content.lossesBefore) WHERE id \(oneOf: done)")
    return firstLeft
  }

  private func firstWithTraces(among messages: [RowID]) throws -> RowID? {
    let hasTraces: SQL = """
      EXISTS (SELECT 1 FROM outcomes WHERE message_id = value ROW_BY_ROW)
        OR EXISTS (SELECT 1 FROM message_keys WHERE message_id = value ROW_BY_ROW)
      """
    return try db.value("SELECT min(value) FROM \(rows: messages) WHERE \(hasTraces)")
  }

  private func empty(_ messages: [RowID]) throws -> RowID? {
    // An erasure, too, locks a message before its terms.
    if db.locksRows { try db.run("SELECT 1 FROM messages WHERE id \(oneOf: messages) ORDER BY id\(db.locked)") }
    var room = Transaction.slice
    for block in MessageBlock.all(of: messages) {
      room -= try IndexTable(db: db).clear(block, limit: room)
      let emptied = messages.filter { MessageBlock(only: $0).number == block.number }
      guard room > 0 else { return emptied.first }
      try db.run(
        """
        UPDATE messages SET is_pruned = \(MessageLoss.counts.lossesBefore), name = NULL, content = \(Content.wiped),
          template_id = NULL, audience = \(Audience.nobody), source = '', request = '{}' WHERE id \(oneOf: emptied)
        """)
    }
    return nil
  }

  private func delete(_ messages: [RowID]) throws -> RowID? {
    try db.run("DELETE FROM messages WHERE id \(oneOf: messages)")
    try db.run("DELETE FROM tallies WHERE message_id \(oneOf: messages)")
    return nil
  }

  /// Every message up to this id has been through a clean-up, which spares `messages` an index for each.
  private func cursor(_ name: String) throws -> RowID {
    try SettingTable(db: db).value(of: "cursor \(name)").flatMap { RowID($0) } ?? 0
  }

  private func setCursor(_ name: String, to id: RowID) throws {
    try SettingTable(db: db).set("cursor \(name)", to: String(id))
  }
}

extension MessageLoss {
  /// What `is_pruned` holds for a message whose next loss this is.
  fileprivate var lossesBefore: Int {
    switch self {
    case .traces: 0
    case .content: 1
    case .counts: 2
    }
  }

  fileprivate var cursorName: String {
    switch self {
    case .traces: "pruned"
    case .content: "emptied"
    case .counts: "deleted"
    }
  }
}
