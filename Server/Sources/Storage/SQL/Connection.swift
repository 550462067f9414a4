import Foundation
import Model

/// One blocking connection, which one thread uses at a time.
protocol Connection: AnyObject {
  func query(_ sql: SQL, each: (any Row) throws -> Void) throws
  /// The number of rows that the last statement changed.
  var changedRows: Int { get }
  /// Runs a statement no later than the next query, which then throws if it failed. It needs a transaction.
  func send(_ sql: SQL) throws
  /// Runs what has only been sent.
  func flush() throws
  func commit() throws
  /// What has only been sent is dropped.
  func rollBack() throws
  /// Runs an insert, and returns the new row's id.
  func insert(_ sql: SQL) throws -> RowID
  /// Whether the database's disk can take that much more. It is true where that cannot be found out.
  func hasRoom(forKilobytes count: Int) throws -> Bool
  /// Whether writes run side by side, and so need to lock rows.
  var locksRows: Bool { get }
}

/// The current row of a result.
protocol Row: AnyObject {
  var width: Int { get }
  func name(at column: Int) -> String
  func value(at column: Int) -> SQLValue
  /// In bytes, as text.
  func length(at column: Int) -> Int
}

extension Row {
  @inline(__always) func get<Value: Storable>(_ column: Int) throws -> Value { try Value(sql: value(at: column)) }

  func get<Value: Storable>(_ name: String) throws -> Value {
    guard let column = (0..<width).first(where: { self.name(at: $0) == name }) else {
      throw DatabaseError(description: "A result has no column \(name).")
    }
    return try get(column)
  }
}

extension Connection {
  func commit() throws { try run("COMMIT") }
  func rollBack() throws { try run("ROLLBACK") }

  @discardableResult func run(_ sql: SQL) throws -> Int {
    try query(sql) { _ in }
    return changedRows
  }

  func all<Value>(_ sql: SQL, _ read: (any Row) throws -> Value) throws -> [Value] {
    var values: [Value] = []
    try query(sql) { values.append(try read($0)) }
    return values
  }

  /// The values of a query with one column.
  func values<Value: Storable>(_ sql: SQL) throws -> [Value] { try all(sql) { try Value(sql: $0.value(at: 0)) } }

  /// The value of a query with one column and at most one row.
  func value<Value: Storable>(_ sql: SQL) throws -> Value? { try (values(sql) as [Value?]).first ?? nil }

  func exists(_ rows: SQL) throws -> Bool { try value("SELECT 1 FROM \(rows) LIMIT 1") == 1 }
  func count(_ rows: SQL) throws -> Int { try value("SELECT count(*) FROM \(rows)") ?? 0 }

  func transaction<Value>(_ begin: SQL = "BEGIN", _ body: () throws -> Value) throws -> Value {
    try send(begin)
    do {
      let value = try body()
      try commit()
      return value
    } catch {
      try? rollBack()
      throw error
    }
  }
}

/// Statements by their text. Filters make them of every shape and size, so it is bounded by the text's length.
struct StatementCache<Statement> {
  private static var mostBytes: Int { 256 << 10 }

  private(set) var statements: [String: Statement] = [:]
  private var bytes = 0

  /// - Parameter release: Frees a statement to make room, and says whether it could.
  mutating func statement(for text: String, make: () throws -> Statement, release: (Statement) -> Bool) rethrows
    -> Statement
  {
    if let known = statements[text] { return known }
    if bytes + text.utf8.count > Self.mostBytes {
      statements = statements.filter { !release($0.value) }
      bytes = statements.keys.reduce(0) { $0 + $1.utf8.count }
    }
    let statement = try make()
    statements[text] = statement
    bytes += text.utf8.count
    return statement
  }
}

extension String {
  func respelled(_ spellings: KeyValuePairs<String, String>) -> String {
    spellings.reduce(self) { $0.replacingOccurrences(of: $1.key, with: $1.value) }
  }
}
