import Model
import OneSignalAPI
@_spi(Server) import PushwireCore
import Support

@testable import Storage
@testable import pushwire

/// A SQLite database that counts the steps of each transaction, which is how many rows it went through.
final class MeteredStore: Store {
  struct Usage {
    /// Of the longest write or look-up.
    var quick = 0
    /// Of all scans together.
    var scanned = 0
    var writes = 0
  }

  let clock: any WallClock
  let company = StoreCompany.none
  let commitCount = 0
  let refusedWriteCount = 0
  private let connection: Locked<any Connection>
  private let usage = Locked(Usage())

  init(on connection: any Connection, clock: any WallClock) throws {
    try connection.run("PRAGMA synchronous = OFF")
    try Schema(reading: OneSignalDocuments()).migrate(connection, named: "db")
    self.connection = Locked(connection)
    self.clock = clock
  }

  func measure(_ work: () async throws -> Void) async rethrows -> Usage {
    usage.exchange(Usage())
    try await work()
    return usage.current
  }

  func read<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value {
    do { return try run(.lookUp, body) } catch is NeedsScan { return try run(.scan, body) }
  }

  func write<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value {
    try run(.write, body)
  }

  func restFactor(of share: Share) -> Double { 0 }
  func close() async {}

  private func run<Value>(_ kind: Transaction.Kind, _ body: (Records) throws -> Value) throws -> Value {
    try connection.withLock { connection in
      func steps() throws -> Int { try connection.value("SELECT sum(nstep) FROM sqlite_stmt WHERE NOT busy") ?? 0 }
      let before = try steps()
      let result = Result {
        try connection.transaction {
          try Records(db: Transaction(on: connection, kind, now: clock.now)).perform(as: .server, body)
        }
      }
      let taken = try steps() - before
      usage.withLock { usage in
        if kind == .scan { usage.scanned += taken } else { usage.quick = max(usage.quick, taken) }
        if kind == .write { usage.writes += 1 }
      }
      return try result.get()
    }
  }
}
