import Support

/// Counts that run out. Rate limits and dashboard logins are kept this way, so that they hold on every node.
package protocol CounterRecords {
  /// Adds to a name's count, and returns the count. The first use starts its window.
  @discardableResult func add(_ amount: Int, to name: String, window: Timestamp) throws -> Int
  func count(of name: String) throws -> Int
  func forget(_ name: String) throws
}

extension CounterRecords {
  /// Nil if the count would be over `most`. Nothing is then written, unless another node got there at the same moment.
  package func add(_ amount: Int, to name: String, upTo most: Int, window: Timestamp) throws -> Int? {
    guard try count(of: name) + amount <= most else { return nil }
    let count = try add(amount, to: name, window: window)
    return count <= most ? count : nil
  }
}

struct CounterTable: CounterRecords {
  let db: Transaction

  func add(_ amount: Int, to name: String, window: Timestamp) throws -> Int {
    try db.run("DELETE FROM counters WHERE name = \(name) AND expires_at <= \(db.now)")
    try db.run(
      """
      INSERT INTO counters (name, count, expires_at) VALUES (\(name), \(amount), \(db.now + window))
      ON CONFLICT (name) DO UPDATE SET count = counters.count + excluded.count
      """)
    return try count(of: name)
  }

  func count(of name: String) throws -> Int {
    try db.value("SELECT count FROM counters WHERE name = \(name) AND expires_at > \(db.now)") ?? 0
  }

  func forget(_ name: String) throws { try db.run("DELETE FROM counters WHERE name = \(name)") }
}
