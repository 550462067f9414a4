import Model
import Support

/// A connection for the length of one transaction, with the locks that it holds.
final class Transaction: Connection {
  enum Kind {
    case write, lookUp, scan
  }

  /// About how many rows a write changes, where it could go on for ever.
  static let slice = 500

  let now: Timestamp
  let locksRows: Bool
  var author = Author.server
  /// Those that are to be stored at its end.
  var happenings: [Happening] = []
  /// How many rows it has added to feeds and timelines.
  var historyRows = 0
  var hasLeftChores = false
  private let kind: Kind
  private let connection: any Connection
  private var lockedUsers: Set<RowID> = []
  private var madeUsers: Set<RowID> = []

  init(on connection: any Connection, _ kind: Kind, now: Timestamp) {
    self.connection = connection
    self.now = now
    self.kind = kind
    locksRows = kind == .write && connection.locksRows
  }

  var changedRows: Int { connection.changedRows }
  func query(_ sql: SQL, each: (any Row) throws -> Void) throws { try connection.query(sql, each: each) }
  func send(_ sql: SQL) throws { try connection.send(sql) }
  func flush() throws { try connection.flush() }
  func insert(_ sql: SQL) throws -> RowID { try connection.insert(sql) }
  func hasRoom(forKilobytes count: Int) throws -> Bool { try connection.hasRoom(forKilobytes: count) }

  var isScan: Bool { kind == .scan }

  /// Stands before each query whose cost grows with the data.
  func beginScan(if isCostly: Bool = true) throws {
    if isCostly, !isScan { throw NeedsScan() }
  }

  /// For queries that must take their order from an index. PostgreSQL would rather sort what it takes for a few rows,
  /// and its statistics of a queue are always out of date.
  func withoutSorting<Value>(_ queries: () throws -> Value) throws -> Value {
    guard connection.locksRows else { return try queries() }
    try send("SET LOCAL enable_sort = off")
    let value = try queries()
    try send("SET LOCAL enable_sort = on")
    return value
  }

  /// Ends a query whose rows must stay as they are until the transaction ends.
  var locked: SQL { locksRows ? " FOR UPDATE" : "" }
  /// The same, passing over the rows that another transaction holds.
  var lockedIfFree: SQL { locksRows ? " FOR UPDATE SKIP LOCKED" : "" }

  /// Locks users, and says whether any of them was not locked already.
  ///
  /// Only a transaction that holds no user waits, and it takes them in ascending order, so none can deadlock. One that
  /// finds a further user taken starts again, with all of them first.
  @discardableResult func lock(users ids: some Sequence<RowID>) throws -> Bool {
    guard locksRows else { return false }
    let new = Set(ids).filter { !lockedUsers.contains($0) && !madeUsers.contains($0) }
    guard !new.isEmpty else { return false }
    let patience: SQL = lockedUsers.isEmpty && madeUsers.isEmpty ? "" : " NOWAIT"
    lockedUsers.formUnion(new)
    do {
      try run("SELECT id FROM users WHERE id \(oneOf: Array(new)) ORDER BY id FOR UPDATE\(patience)")
    } catch is TransactionConflict {
      throw TransactionConflict(users: lockedUsers)
    }
    return true
  }

  /// Notes a user whom this transaction has inserted, and no other can see.
  func made(user id: RowID) {
    if locksRows { madeUsers.insert(id) }
  }

  /// Finds rows, and locks the users that they belong to. What moved while it waited is found again.
  func lockingOwners<Found>(of find: () throws -> [Found], _ owner: (Found) -> RowID) throws -> [Found] {
    var found = try find()
    while try lock(users: found.map(owner)) { found = try find() }
    return found
  }
}
