import Model

package protocol ChoreRecords {
  /// The oldest of an app, or with nil of any. In a write it is locked, and one that is taken is passed over.
  func next(in app: RowID?) throws -> Chore?
  func save(_ chore: Chore) throws
  func delete(_ chore: Chore) throws
}

struct ChoreTable: ChoreRecords {
  private static let table = Table(
    "chores", blank: Chore(.eraseTraces, in: 0), id: Column("id", \.id),
    [
      Column("app_id", \.app),
      Column("kind", \.kind),
      Column("subject", \.subject),
      Column("shared_change", \.change),
      Column("reached", \.position),
    ])

  let db: Transaction

  func next(in app: RowID?) throws -> Chore? {
    let filter: SQL = app.map { "WHERE app_id = \($0)" } ?? ""
    return try Self.table.select("\(filter) ORDER BY id LIMIT 1\(db.lockedIfFree)", on: db).first
  }

  func save(_ chore: Chore) throws {
    db.hasLeftChores = true
    guard chore.id != 0 else { return try Self.table.add(chore, on: db) }
    try Self.table.update(chore, where: "id = \(chore.id)", on: db)
  }

  func delete(_ chore: Chore) throws { try db.run("DELETE FROM chores WHERE id = \(chore.id)") }
}
