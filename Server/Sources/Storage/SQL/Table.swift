import Model
import Support

/// A record with its columns written out, so that the writer need not spend its time on that.
package struct Packed<Record: Sendable>: Sendable {
  package fileprivate(set) var record: Record
  let values: [SQLValue]
}

/// The columns of one kind of record, declared once. Every statement that reads or writes a whole record is made here,
/// and its text only once.
final class Table<Record: Sendable>: Sendable {
  private let blank: @Sendable () -> Record
  private let columns: [Column<Record>]
  private let readers: [@Sendable (inout Record, SQLValue) throws -> Void]
  private let setBytes: (@Sendable (inout Record, Int) -> Void)?
  private let name: String
  private let writtenNames: String
  private let selection: SQL
  private let insertion: String
  /// The same, for `rowsAtOnce` records.
  private let longInsertion: String
  private let assignment: String

  /// - Parameters:
  ///   - id: The key that the database gives a row, which is only ever read.
  ///   - extras: Columns of integers that the record does not hold, such as its app's id. Each insert gives them.
  ///   - key: With one, inserting a record whose key is taken changes that row instead.
  ///   - merge: What each other column of that row then becomes.
  ///   - setBytes: For a record that can be large, notes how large. Reading a large one is then a scan.
  init(
    _ name: String, blank: @autoclosure @escaping @Sendable () -> Record, id: Column<Record>? = nil,
    extras: [String] = [], key: [String] = [], merge: (_ column: String) -> String = { "excluded.\($0)" },
    setBytes: (@Sendable (inout Record, Int) -> Void)? = nil, _ columns: [Column<Record>]
  ) {
    self.name = name
    self.blank = blank
    self.columns = columns
    self.setBytes = setBytes
    let readable = [id].compactMap(\.self) + columns.filter { $0.read != nil }
    readers = readable.compactMap(\.read)
    selection = SQL(text: "SELECT \(readable.map(\.name).listed) FROM \(name) ", values: [])
    let names = columns.map(\.name)
    writtenNames = names.listed
    assignment = "UPDATE \(name) SET (\(names.listed)) = \(Self.row(of: names.count))"
    let changes = names.filter { !key.contains($0) }.map { "\($0) = \(merge($0))" }
    let onConflict = key.isEmpty ? "" : " ON CONFLICT (\(key.listed)) DO UPDATE SET \(changes.listed)"
    let opening = "INSERT INTO \(name) (\((names + extras).listed)) VALUES "
    let row = Self.row(of: names.count + extras.count)
    insertion = opening + row + onConflict
    longInsertion = opening + Array(repeating: row, count: Self.rowsAtOnce).listed + onConflict
  }

  /// - Parameter rest: What follows the table's name.
  func select(_ rest: SQL, on db: Transaction) throws -> [Record] {
    try db.all("\(selection)\(rest)") { row in
      var record = blank()
      if let setBytes {
        let bytes = readers.indices.reduce(0) { $0 + row.length(at: $1) }
        try db.beginScan(if: bytes > Records.largestQuickRow)
        setBytes(&record, bytes)
      }
      for column in readers.indices { try readers[column](&record, row.value(at: column)) }
      return record
    }
  }

  func pack(_ record: Record) -> Packed<Record> {
    var packed = Packed(record: record, values: values(of: record))
    setBytes?(&packed.record, packed.values.reduce(0) { $0 + $1.length })
    return packed
  }

  /// Returns the new row's id.
  func insert(_ record: Record, with extras: [Int64] = [], on db: Transaction) throws -> RowID {
    try db.insert(SQL(text: insertion, values: values(of: record) + extras.map(SQLValue.int)))
  }

  /// Makes what inserts one row that holds a record of each of two tables, and returns its id.
  func inserter<Other>(beside table: Table<Other>) -> @Sendable (Packed<Record>, Other, Transaction) throws -> RowID {
    let row = Self.row(of: columns.count + table.columns.count)
    let text = "INSERT INTO \(name) (\(writtenNames), \(table.writtenNames)) VALUES \(row)"
    return { try $2.insert(SQL(text: text, values: $0.values + table.values(of: $1))) }
  }

  /// Inserts, where no id is wanted.
  func add(_ record: Record, with extras: [Int64] = [], on db: Transaction) throws {
    try db.send(SQL(text: insertion, values: values(of: record) + extras.map(SQLValue.int)))
  }

  func add(_ record: Packed<Record>, with extras: [Int64] = [], on db: Transaction) throws {
    try db.send(SQL(text: insertion, values: record.values + extras.map(SQLValue.int)))
  }

  /// Inserts many, a few in each statement.
  func add(all records: [Record], on db: Transaction) throws {
    var rest = records[...]
    while rest.count >= Self.rowsAtOnce {
      try db.send(SQL(text: longInsertion, values: rest.prefix(Self.rowsAtOnce).flatMap(values(of:))))
      rest.removeFirst(Self.rowsAtOnce)
    }
    for record in rest { try add(record, on: db) }
  }

  func update(_ record: Record, where condition: SQL, on db: Transaction) throws {
    try db.send("\(SQL(text: assignment, values: values(of: record))) WHERE \(condition)")
  }

  /// Returns how many rows it changed.
  func update(_ record: Packed<Record>, where condition: SQL, on db: Transaction) throws -> Int {
    try db.run("\(SQL(text: assignment, values: record.values)) WHERE \(condition)")
  }

  private static var rowsAtOnce: Int { 25 }

  private static func row(of width: Int) -> String { "(\(Array(repeating: "?", count: width).listed))" }

  private func values(of record: Record) -> [SQLValue] { columns.indices.map { columns[$0].write(record) } }
}

extension [String] {
  fileprivate var listed: String { joined(separator: ", ") }
}
