import Foundation
import Model
import Support

/// What can be done with a database, given a file's path or a `postgres://` URL.
package struct Databases: Sendable {
  private let schema: Schema
  private let clock: any WallClock

  /// How long a scan may take.
  package var scanLimit = Duration.seconds(60)

  package init(schema: Schema, clock: any WallClock) {
    self.schema = schema
    self.clock = clock
  }

  package static func isPostgres(_ location: String) -> Bool {
    location.hasPrefix("postgres://") || location.hasPrefix("postgresql://")
  }

  /// Opens it and migrates it. Only a server may make a new file, so that a mistyped path is not taken for one.
  package func open(_ location: String, isServer: Bool) throws -> any Store {
    if Self.isPostgres(location) {
      return try PostgresPools.open(
        url: location, isServer: isServer, schema: schema, clock: clock, scanLimit: scanLimit)
    }
    if !isServer { try Self.requireFile(location) }
    return try SQLitePools.open(path: location, isServer: isServer, schema: schema, clock: clock, scanLimit: scanLimit)
  }

  /// Whether it opens without a migration. Finding out changes nothing.
  package func isCurrent(_ location: String) throws -> Bool {
    guard !Self.isPostgres(location) else {
      return try schema.checkedVersion(of: PostgresConnection(url: location), named: PostgresPools.name)
        == schema.steps.count
    }
    try Self.requireFile(location)
    return try schema.checkedVersion(of: SQLiteConnection(path: location, isReadOnly: true), named: location)
      == schema.steps.count
  }

  /// Writes a consistent copy of a live SQLite database. In the copy every app is paused, so that restoring it
  /// sends no old campaign again.
  package func backUp(_ path: String, to destination: String) throws {
    try Self.requireFile(path)
    guard !Files.exists(destination) else { throw Problem("\(destination) already exists. Name a new file.") }
    let source = try SQLiteConnection(path: path, isReadOnly: true)
    _ = try schema.checkedVersion(of: source, named: path)
    let partial = destination + ".partial"
    try Files.writeSecret([], to: partial)
    defer { unlink(partial) }
    try source.run("VACUUM INTO \(partial)")
    try SQLiteConnection(path: partial).run("UPDATE apps SET is_paused = 1")
    guard rename(partial, destination) == 0 else {
      throw Problem("Cannot write \(destination): \(Files.systemError()).")
    }
  }

  /// Copies a SQLite installation into an empty PostgreSQL database, all or nothing. It returns the rows per table.
  ///
  /// The file keeps its version of the schema: it is the copy that is migrated.
  package func copy(_ path: String, to url: String) throws -> [(table: String, rows: Int)] {
    try Self.requireFile(path)
    // Holding the server's lock keeps a running one from sending what the copy will send too.
    let lock = try SQLitePools.lock(path)
    defer { try? lock.close() }
    let source = try SQLiteConnection(path: path, isReadOnly: true)
    let version = try schema.checkedVersion(of: source, named: path)
    guard version > 0 else { throw Problem("\(path) holds no Pushwire data.") }
    let target = try PostgresConnection(url: url)
    return try source.transaction {
      try target.transaction {
        try prepare(target, forVersion: version)
        let counts = try Self.tables(of: source).map { ($0, try Self.copy(table: $0, from: source, to: target)) }
        // Ids that were used and deleted must stay used, since traces and leases may still name them.
        try source.query("SELECT name, seq FROM sqlite_sequence WHERE seq > 0") { row in
          let sequence: SQL = "pg_get_serial_sequence(\(try row.get("name") as String), 'id')"
          try target.run("SELECT setval(\(sequence), \(try row.get("seq") as RowID))")
        }
        try schema.applySteps(through: schema.steps.count, on: target, named: PostgresPools.name)
        try QueueSearch(db: Transaction(on: target, .write, now: clock.now)).releaseLeases()
        try target.run("ANALYZE")
        return counts
      }
    }
  }

  /// Gives a database the empty tables of one version. A server that has only been started on it has left no data.
  private func prepare(_ target: PostgresConnection, forVersion version: Int) throws {
    try target.run("LOCK_SCHEMA")
    let known = try schema.checkedVersion(of: target, named: PostgresPools.name)
    guard try known == 0 || !target.exists("apps") else {
      throw Problem("The PostgreSQL database already holds Pushwire data. Copy into an empty one.")
    }
    guard known <= version else {
      throw Problem(
        "The PostgreSQL database has a newer schema than the file. Start this Pushwire on the file once, and copy again."
      )
    }
    try schema.applySteps(through: version, on: target, named: PostgresPools.name)
    try target.run("DELETE FROM settings")
  }

  private static func tables(of source: SQLiteConnection) throws -> [String] {
    let names: [String] = try source.values("SELECT name FROM TABLE_NAMES")
    return names.filter { $0 != "pushwire_migrations" && !$0.hasPrefix("sqlite_") }
  }

  private static func copy(table name: String, from source: SQLiteConnection, to target: PostgresConnection) throws
    -> Int
  {
    let table = SQL(stringLiteral: "\"\(name.replacingOccurrences(of: "\"", with: "\"\""))\"")
    var batch: [SQL] = []
    var total = 0
    func flush() throws {
      if !batch.isEmpty { total += try target.run("INSERT INTO \(table) VALUES \(SQL.joining(batch, with: ", "))") }
      batch = []
    }
    try source.query("SELECT * FROM \(table)") { row in
      batch.append("(\(SQL(list: (0..<row.width).map(row.value))))")
      if batch.count == 200 { try flush() }
    }
    try flush()
    return total
  }

  private static func requireFile(_ path: String) throws {
    guard !isPostgres(path) else { throw Problem("This works on a SQLite file. For PostgreSQL, use its own pg_dump.") }
    guard Files.exists(path) else { throw Problem("There is no database at \(path).") }
  }
}
