import CSQLite
import Foundation
import Support

final class SQLiteConnection: Connection {
  private final class StatementRow: Row {
    private let statement: OpaquePointer?

    init(_ statement: OpaquePointer?) { self.statement = statement }

    var width: Int { Int(sqlite3_column_count(statement)) }

    func name(at column: Int) -> String { String(cString: sqlite3_column_name(statement, Int32(column))) }

    func length(at column: Int) -> Int {
      sqlite3_column_type(statement, Int32(column)) == SQLITE_TEXT
        ? Int(sqlite3_column_bytes(statement, Int32(column))) : 0
    }

    func value(at column: Int) -> SQLValue {
      let value = sqlite3_column_value(statement, Int32(column))
      switch sqlite3_value_type(value) {
      case SQLITE_NULL: return .null
      case SQLITE_INTEGER: return .int(sqlite3_value_int64(value))
      case SQLITE_FLOAT: return .double(sqlite3_value_double(value))
      default:
        let bytes = UnsafeBufferPointer(start: sqlite3_value_text(value), count: Int(sqlite3_value_bytes(value)))
        return .text(String(decoding: bytes, as: UTF8.self))
      }
    }
  }

  private static let spellings: KeyValuePairs<String, String> = [
    "ASCENDING_KEY": "INTEGER PRIMARY KEY AUTOINCREMENT", "WITHOUT_ROWID": "WITHOUT ROWID", "BYTEWISE_TEXT": "TEXT",
    "INTEGER_ROWS": "json_each", "TEXT_ROWS": "json_each",
    "BEGIN_WRITE": "BEGIN IMMEDIATE", "LOCK_SCHEMA": "SELECT 1", "ROW_BY_ROW": "",
    "UNIX_SECONDS": "CAST(strftime('%s', 'now') AS INTEGER)",
    "TABLE_NAMES": "(SELECT name FROM sqlite_master WHERE type = 'table')",
  ]
  private static let prepareProcess: Void = pushwire_sqlite_skip_statistics()

  let locksRows = false
  private let path: String
  private var handle: OpaquePointer?
  private var cache = StatementCache<OpaquePointer?>()
  private var limit: (duration: Duration, end: ContinuousClock.Instant)?

  init(path: String, isReadOnly: Bool = false) throws {
    Self.prepareProcess
    self.path = path
    let mode = isReadOnly ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE
    try check(sqlite3_open_v2(path, &handle, mode | SQLITE_OPEN_NOMUTEX, nil))
    // Another process, such as an import, may hold the write lock for a moment.
    sqlite3_busy_timeout(handle, 10_000)
  }

  deinit {
    for statement in cache.statements.values { sqlite3_finalize(statement) }
    sqlite3_close(handle)
  }

  var changedRows: Int { Int(sqlite3_changes(handle)) }
  var isInTransaction: Bool { sqlite3_get_autocommit(handle) == 0 }
  /// How many rows this connection has ever changed.
  var totalChanges: Int32 { sqlite3_total_changes(handle) }

  /// How many pages this connection has ever written. It wraps round.
  var pagesWritten: Int32 {
    var count: Int32 = 0
    var highest: Int32 = 0
    sqlite3_db_status(handle, SQLITE_DBSTATUS_CACHE_WRITE, &count, &highest, 0)
    return count
  }

  /// Stops whichever of the body's statements is running when the time is up.
  func stopping<Value>(after duration: Duration?, _ body: () throws -> Value) rethrows -> Value {
    guard let duration else { return try body() }
    limit = (duration, .now + duration)
    sqlite3_progress_handler(
      handle, 10_000,
      { context in
        let end = context.flatMap { Unmanaged<SQLiteConnection>.fromOpaque($0).takeUnretainedValue().limit?.end }
        return end.map { $0 < .now } == true ? 1 : 0
      }, Unmanaged.passUnretained(self).toOpaque())
    defer { sqlite3_progress_handler(handle, 0, nil, nil) }
    return try body()
  }

  func send(_ sql: SQL) throws { try run(sql) }

  func flush() {}

  func hasRoom(forKilobytes count: Int) -> Bool {
    var disk = statvfs()
    // Some file systems give no sizes at all.
    guard statvfs(path, &disk) == 0, disk.f_blocks > 0 else { return true }
    return Double(disk.f_bavail) * Double(disk.f_frsize) >= Double(count << 10)
  }

  func insert(_ sql: SQL) throws -> Int64 {
    try run(sql)
    return sqlite3_last_insert_rowid(handle)
  }

  func query(_ sql: SQL, each: (any Row) throws -> Void) throws {
    let statement = try prepared(sql.text)
    defer {
      sqlite3_reset(statement)
      // Or each statement would keep a copy of the last large value that it was given.
      if sql.values.contains(where: { $0.length > Records.largestQuickRow }) { sqlite3_clear_bindings(statement) }
    }
    for (offset, value) in sql.values.enumerated() { try check(bind(value, at: Int32(offset + 1), in: statement)) }
    var code = sqlite3_step(statement)
    guard code == SQLITE_ROW else { return try check(code) }
    let row = StatementRow(statement)
    while code == SQLITE_ROW {
      try each(row)
      code = sqlite3_step(statement)
    }
    try check(code)
  }

  private func bind(_ value: SQLValue, at index: Int32, in statement: OpaquePointer?) -> Int32 {
    let copy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    return switch value {
    case .null: sqlite3_bind_null(statement, index)
    case .int(let number): sqlite3_bind_int64(statement, index, number)
    case .double(let number): sqlite3_bind_double(statement, index, number)
    case .text(let text):
      text.withCString { sqlite3_bind_text(statement, index, $0, Int32(clamping: text.utf8.count), copy) }
    }
  }

  private func prepared(_ text: String) throws -> OpaquePointer? {
    try cache.statement(for: text) {
      var statement: OpaquePointer?
      let spelled = text.respelled(Self.spellings)
      try check(sqlite3_prepare_v3(handle, spelled, -1, UInt32(SQLITE_PREPARE_PERSISTENT), &statement, nil))
      return statement
    } release: { statement in
      // One that is being stepped must stay.
      guard sqlite3_stmt_busy(statement) == 0 else { return false }
      sqlite3_finalize(statement)
      return true
    }
  }

  private func check(_ code: Int32) throws {
    guard code != SQLITE_OK, code != SQLITE_DONE else { return }
    let cause = String(cString: sqlite3_errmsg(handle))
    switch code & 0xFF {
    case SQLITE_FULL, SQLITE_IOERR, SQLITE_BUSY, SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_NOMEM:
      let hint = code & 0xFF == SQLITE_IOERR ? " The disk may be full." : ""
      throw Problem(.unavailable, "The database cannot be used: \(cause).\(hint)", retryAfter: 5)
    case SQLITE_INTERRUPT: throw Problem.tooSlow(limit: limit?.duration ?? .zero)
    case SQLITE_NOTADB, SQLITE_CORRUPT:
      throw DatabaseError(description: "\(path) is not a SQLite database, or is damaged.")
    default: throw DatabaseError(description: "SQLite: \(cause)")
    }
  }
}
