import Model
@_spi(Server) import PushwireCore
import Storage
import Support

@testable import pushwire

/// A database that can be made to refuse writes in the middle of a request, as a crash or a full disk would.
final class FailingStore: Store {
  private let store: any Store
  private let writesLeft = Locked(Int.max)

  init(_ store: any Store) { self.store = store }

  var clock: any WallClock { store.clock }
  var company: StoreCompany { store.company }
  var commitCount: Int { store.commitCount }
  var refusedWriteCount: Int { store.refusedWriteCount }

  func failing<Value>(afterWrites count: Int, _ work: () async throws -> Value) async rethrows -> Value {
    writesLeft.exchange(count)
    defer { writesLeft.exchange(.max) }
    return try await work()
  }

  func read<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value {
    try await store.read(body)
  }

  func write<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value {
    guard writesLeft.current > 0 else { throw Problem(.unavailable, "The disk is full.") }
    let value = try await store.write(body)
    writesLeft.withLock { $0 -= 1 }
    return value
  }

  func restFactor(of share: Share) -> Double { store.restFactor(of: share) }
  func close() async { await store.close() }
}

extension Database {
  func withFailingWorld(_ body: (World, FailingStore) async throws -> Void) async throws {
    try await withEmpty { _, location in
      let clock = TestClock(at: TestClock.start)
      let store = FailingStore(try Node.databases(clock: clock).open(location, isServer: true))
      try await body(World(on: store, clock: clock), store)
      await store.close()
    }
  }
}
