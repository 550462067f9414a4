import Model
import Support

/// The queue's work, for a whole message or app. A chunk that a claim is holding is left for that claim to deal with.
package protocol QueueRecords {
  /// Whether a message has a chunk, other than tentative ones whose turn has not come.
  func hasWork(for message: RowID) throws -> Bool
  /// When a message goes on, if all that is left of it waits for a later time.
  /// - Parameter isHeld: Whether parked chunks may be waiting for a pause or a halt, whose end nobody knows.
  func resumption(of message: RowID, isHeld: Bool) throws -> Timestamp?
  /// Makes the turn of a slice of a message's tentative chunks come now, and says whether there were any.
  func hastenTentative(of message: RowID) throws -> Bool
  /// Makes a message's parked chunks due, if they are urgent and so few.
  func hastenParked(of message: RowID) throws
  /// Keeps a new message's chunks from being sent.
  func withhold(_ message: RowID, until time: Timestamp) throws
  func isWithholding(_ message: RowID) throws -> Bool
  /// The next time at which a chunk, a probe that chunks wait for, or a webhook is due. A leased chunk is due now.
  func nextWork(in app: RowID?) throws -> Timestamp?
  /// Deletes a slice of a message's chunks that are not leased, and says whether there may be more.
  func dropUnleased(of message: RowID) throws -> Bool
  /// Makes a slice of an app's parked chunks due. It returns where to go on from, or nil at the end.
  func unpark(in app: RowID, after start: RowID) throws -> RowID?
  /// Ends every lease, which is right only for a node that is alone.
  func releaseLeases() throws
  func depth() throws -> QueueDepth
  /// The number of unfinished messages, by app.
  func backlogs() throws -> [RowID: Int]
}

struct QueueSearch: QueueRecords {
  /// A chunk is in several indexes, and may hold a long list.
  private static let slice = Transaction.slice / 5

  let db: Transaction

  func hasWork(for message: RowID) throws -> Bool {
    try db.exists("chunks WHERE message_id = \(message) AND (is_tentative = 0 OR turn_at <= \(db.now))")
  }

  func resumption(of message: RowID, isHeld: Bool) throws -> Timestamp? {
    let timed: SQL = "\(Chunk.State.waiting), \(isHeld ? Chunk.State.waiting : .parked)"
    let time: SQL = "CASE WHEN state IN (\(timed)) THEN due_at ELSE 0 END"
    let rows: SQL = "chunks WHERE message_id = \(message) AND is_tentative = 0"
    guard let next: Timestamp = try db.value("SELECT min(\(time)) FROM \(rows)"), next > db.now else { return nil }
    return next
  }

  func hastenTentative(of message: RowID) throws -> Bool {
    let waiting: SQL = "SELECT id FROM chunks WHERE message_id = \(message) AND is_tentative = 1 LIMIT \(Self.slice)"
    return try db.run("UPDATE chunks SET due_at = \(db.now), turn_at = \(db.now) WHERE id IN (\(waiting))") > 0
  }

  func hastenParked(of message: RowID) throws {
    let parked: SQL =
      "message_id = \(message) AND state + 0 = \(Chunk.State.parked) AND is_urgent + 0 = \(Chunk.Rank.urgent)"
    try release("id IN (SELECT id FROM chunks WHERE \(parked)\(db.lockedIfFree))")
  }

  func withhold(_ message: RowID, until time: Timestamp) throws {
    try db.send("UPDATE chunks SET state = \(Chunk.State.withheld), due_at = \(time) WHERE message_id = \(message)")
  }

  func isWithholding(_ message: RowID) throws -> Bool {
    try db.exists("chunks WHERE \(ChunkTable.isWithheld(of: message))")
  }

  func nextWork(in app: RowID?) throws -> Timestamp? {
    try db.beginScan()
    let scope: SQL = app.map { "WHERE app_id = \($0)" } ?? ""
    return try db.value(
      """
      SELECT min(due) FROM (
        SELECT app_id, CASE WHEN state = \(Chunk.State.leased) THEN 0 ELSE due_at END AS due FROM chunks
        UNION ALL SELECT app_id, coalesce(probe_at, 0) FROM credentials c WHERE halt_reason IS NOT NULL
          AND EXISTS (SELECT 1 FROM chunks WHERE app_id = c.app_id AND transport = c.transport)
        UNION ALL SELECT app_id, due_at FROM webhooks w WHERE \(WebhookTable.hasEvents)) AS work \(scope)
      """)
  }

  func dropUnleased(of message: RowID) throws -> Bool {
    let unleased: SQL = "message_id = \(message) AND state <> \(Chunk.State.leased) LIMIT \(Self.slice)"
    return try db.run("DELETE FROM chunks WHERE id IN (SELECT id FROM chunks WHERE \(unleased)\(db.lockedIfFree))")
      == Self.slice
  }

  func unpark(in app: RowID, after start: RowID) throws -> RowID? {
    let ids: [RowID] = try db.values(
      """
      SELECT id FROM chunks WHERE state = \(constant: Chunk.State.parked.code) AND app_id = \(app) AND id > \(start)
      ORDER BY id LIMIT \(Self.slice)\(db.lockedIfFree)
      """)
    try release("id \(oneOf: ids)")
    return ids.count == Self.slice ? ids.last : nil
  }

  func releaseLeases() throws { try release("state = \(constant: Chunk.State.leased.code)") }

  func depth() throws -> QueueDepth {
    try db.beginScan()
    var depth = QueueDepth()
    try db.query("SELECT count(DISTINCT message_id) AS messages, count(*) AS chunks FROM chunks") { row in
      depth.messages = try row.get("messages")
      depth.chunks = try row.get("chunks")
    }
    let ranks = Chunk.Rank.allCases.map(\.code)
    depth.oldestDue = try db.value(
      "SELECT min(due_at) FROM chunks WHERE is_urgent \(oneOf: ranks) AND due_at <= \(db.now)")
    return depth
  }

  func backlogs() throws -> [RowID: Int] {
    try db.beginScan()
    var backlogs: [RowID: Int] = [:]
    try db.query("SELECT app_id, count(DISTINCT message_id) AS n FROM chunks GROUP BY app_id") { row in
      backlogs[try row.get("app_id")] = try row.get("n") as Int
    }
    return backlogs
  }

  private func release(_ condition: SQL) throws {
    try db.run("UPDATE chunks SET state = \(Chunk.State.waiting), due_at = \(db.now) WHERE \(condition)")
  }
}
