import Model
@_spi(Server) import PushwireCore
import Support

/// The queue's work, chunk by chunk.
package protocol ChunkRecords {
  /// Due chunks that no other transaction holds, the longest due first. If there are more than `limit`, each lane
  /// gets an equal part of it.
  func due(_ rank: Chunk.Rank, excluding lanes: Set<Lane>, limit: Int) throws -> (chunks: [Chunk], isAll: Bool)
  /// It stays locked until the transaction ends.
  func firstWithheld(of message: RowID) throws -> Chunk?
  /// Locks a chunk if its epoch still holds, and says whether it did.
  func lock(_ chunk: Chunk) throws -> Bool
  /// Inserts it if its id is 0, and then sets the id.
  func save(_ chunk: inout Chunk) throws
  /// Deletes a chunk if its epoch still holds, and says whether it did.
  @discardableResult func delete(_ chunk: Chunk) throws -> Bool
  /// Moves a chunk's due time, if its epoch still holds.
  func postpone(_ chunk: Chunk, as state: Chunk.State, until time: Timestamp) throws
}

extension ChunkRecords {
  package func insert(_ chunks: [Chunk]) throws {
    for var chunk in chunks { try save(&chunk) }
  }
}

struct ChunkTable: ChunkRecords {
  static let table = Table<Chunk>(
    "chunks", blank: Chunk(messageID: 0, lane: Lane(app: 0, transport: .apns), target: .unplanned, dueAt: 0),
    id: Column("id", \.id),
    [
      Column("message_id", \.messageID),
      Column("app_id", \.lane.app),
      Column("transport", \.lane.transport),
      Column("kind", \.target.kind),
      Column("first_id", \.target.firstID),
      Column("last_id", \.target.lastID),
      Column("members", \.target.memberText),
      Column("size", \.size),
      Column("is_urgent", get: { $0.rank }, set: { $0.isUrgent = $1 == .urgent || $1 == .unplannedList }),
      Column("state", \.state),
      Column("due_at", \.dueAt),
      Column("turn_at", \.turnAt),
      Column("is_tentative", \.isTentative),
      Column("attempts", \.attempts),
      Column("epoch", \.epoch),
    ])

  let db: Transaction

  static func isWithheld(of message: RowID) -> SQL { "message_id = \(message) AND state + 0 = \(Chunk.State.withheld)" }

  func due(_ rank: Chunk.Rank, excluding excluded: Set<Lane>, limit: Int) throws -> (chunks: [Chunk], isAll: Bool) {
    let isDue: SQL = "is_urgent = \(rank) AND due_at <= \(db.now)"
    func oldest(_ count: Int, where condition: SQL) throws -> [Chunk] {
      try Self.table.select("WHERE \(isDue)\(condition) ORDER BY due_at, id LIMIT \(count)\(db.lockedIfFree)", on: db)
    }
    let count = try db.count("(SELECT 1 FROM chunks WHERE \(isDue) ORDER BY due_at LIMIT \(limit + 1)) AS due")
    if count == 0 { return ([], true) }
    if count <= limit { return (try oldest(limit, where: "").filter { !excluded.contains($0.lane) }, true) }
    return try db.withoutSorting {
      let lanes = try dueLanes(rank).filter { !excluded.contains($0) }.shuffled().prefix(limit)
      let chunks = try lanes.flatMap {
        try oldest(limit / lanes.count, where: " AND app_id = \($0.app) AND transport = \($0.transport)")
      }
      return (chunks, false)
    }
  }

  func firstWithheld(of message: RowID) throws -> Chunk? {
    try Self.table.select("WHERE \(Self.isWithheld(of: message)) LIMIT 1\(db.locked)", on: db).first
  }

  func lock(_ chunk: Chunk) throws -> Bool {
    try db.value("SELECT id FROM chunks WHERE \(current(chunk))\(db.lockedIfFree)") == chunk.id
  }

  func save(_ chunk: inout Chunk) throws {
    guard chunk.id != 0 else {
      chunk.id = try Self.table.insert(chunk, on: db)
      return
    }
    // Nothing else about a chunk ever changes, and a list's members are long.
    try db.run(
      """
      UPDATE chunks SET first_id = \(chunk.target.firstID), state = \(chunk.state), due_at = \(chunk.dueAt),
        turn_at = \(chunk.turnAt), epoch = \(chunk.epoch) WHERE id = \(chunk.id)
      """)
  }

  func delete(_ chunk: Chunk) throws -> Bool { try db.run("DELETE FROM chunks WHERE \(current(chunk))") > 0 }

  func postpone(_ chunk: Chunk, as state: Chunk.State, until time: Timestamp) throws {
    try db.run("UPDATE chunks SET state = \(state), due_at = \(time) WHERE \(current(chunk))")
  }

  private func current(_ chunk: Chunk) -> SQL { "id = \(chunk.id) AND epoch = \(chunk.epoch)" }

  /// It hops from app to app in the index, so that it costs the same however many chunks each has.
  private func dueLanes(_ rank: Chunk.Rank) throws -> [Lane] {
    let ranked: SQL = "chunks WHERE is_urgent = \(rank)"
    // Asked for the earliest time of just this transport, PostgreSQL would walk the index by time.
    let earliest: SQL = """
      SELECT CASE WHEN transport = value THEN due_at END FROM \(ranked) AND app_id = app AND transport >= value
      ORDER BY transport, due_at LIMIT 1
      """
    return try db.all(
      """
      WITH RECURSIVE busy (app) AS (
        SELECT min(app_id) FROM \(ranked)
        UNION ALL SELECT (SELECT min(app_id) FROM \(ranked) AND app_id > app) FROM busy WHERE app IS NOT NULL)
      SELECT app, value FROM busy, \(rows: PushTransport.allCases.map(\.code))
      WHERE (\(earliest)) <= \(db.now)
      """
    ) { try Lane(app: $0.get("app"), transport: $0.get("value")) }
  }
}
