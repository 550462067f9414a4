import Support

/// One step from a version of the schema to the next. It may run any code, but only on tables as they are at that
/// step, so it names its columns itself. A released step is never edited: a change is a new step at the end.
struct Migration: Sendable {
  let run: @Sendable (any Connection) throws -> Void

  /// The parts of one step.
  static func inTurn(_ parts: Migration...) -> Migration {
    Migration { connection in for part in parts { try part.run(connection) } }
  }

  /// Statements with semicolons between.
  static func script(_ text: String) -> Migration {
    Migration { connection in
      for statement in text.split(separator: ";") where !statement.allSatisfy(\.isWhitespace) {
        try connection.run(SQL(stringLiteral: String(statement)))
      }
    }
  }
}

/// The versions of the schema, as the steps that lead to each.
package struct Schema: Sendable {
  let steps: [Migration]

  package init(reading documents: some DocumentReader) {
    steps = [
      .initialSchema, .inTurn(.ownModel(reading: documents), .fairWork, .realGateways, .ownAPI),
      .inTurn(.liveActivities, .lifetimes), .manyDevices,
    ]
  }

  init(steps: [Migration]) { self.steps = steps }

  /// The version of a database, which is refused if it is newer than this build.
  func checkedVersion(of connection: any Connection, named name: String) throws -> Int {
    guard try connection.exists("TABLE_NAMES WHERE name = 'pushwire_migrations'") else { return 0 }
    let version: Int = try connection.value("SELECT max(version) FROM pushwire_migrations") ?? 0
    guard version > steps.count else { return version }
    let writer: String? = try connection.value("SELECT written_by FROM pushwire_migrations WHERE version = \(version)")
    throw Problem(
      "\(name) has schema version \(version), from Pushwire \(writer ?? "?"). This is Pushwire \(pushwireVersion), "
        + "which knows versions up to \(steps.count). The database was left as it is; run a newer Pushwire.")
  }

  /// Applies the missing steps, all or none. Of two nodes that start at once, the second waits and finds them done.
  func migrate(_ connection: any Connection, named name: String) throws {
    guard try checkedVersion(of: connection, named: name) < steps.count else { return }
    try connection.transaction("BEGIN_WRITE") { try applySteps(through: steps.count, on: connection, named: name) }
  }

  /// Inside the caller's transaction.
  func applySteps(through target: Int, on connection: any Connection, named name: String) throws {
    try connection.run("LOCK_SCHEMA")
    let version = try checkedVersion(of: connection, named: name)
    try connection.run(
      "CREATE TABLE IF NOT EXISTS pushwire_migrations (version BIGINT PRIMARY KEY, written_by TEXT NOT NULL)")
    for (index, step) in steps.prefix(target).enumerated().dropFirst(version) {
      try step.run(connection)
      try connection.run("INSERT INTO pushwire_migrations VALUES (\(index + 1), \(pushwireVersion))")
    }
  }
}
