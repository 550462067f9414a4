import Foundation
import Model
@_spi(Server) import PushwireCore
import Support

/// A transaction's body, and the caller who waits for it.
struct TransactionJob: Sendable {
  /// Runs the body, and returns what hands its value over once the transaction has committed.
  let run: @Sendable (Records) throws -> () -> Void
  let fail: @Sendable (any Error) -> Void
  /// How long it may run, if it is a scan.
  let timeLimit: Duration?
  let share: Share
}

/// The threads of one database. Each kind of transaction has its own, so that none waits behind a slower kind.
struct Pools: Sendable {
  let writes: Workers<TransactionJob>
  let lookUps: Workers<TransactionJob>
  let scans: Workers<TransactionJob>
  /// The scans that sending needs, such as reading a chunk's recipients. No slow count holds these up.
  let rosters: Workers<TransactionJob>

  static func lookUpSettings(_ name: String) -> Workers<TransactionJob>.Settings {
    .init(name: name + "-look-up", count: 3, mostPerShare: 2)
  }

  static func scanSettings(_ name: String) -> Workers<TransactionJob>.Settings {
    .init(name: name + "-scan", count: 4, mostPerShare: 1, isBackground: true)
  }

  static func rosterSettings(_ name: String) -> Workers<TransactionJob>.Settings {
    .init(name: name + "-roster", count: 2, mostPerShare: 1, isBackground: true)
  }
}

/// What a store counts.
final class StoreCounts: Sendable {
  let commits = Locked(0)
  let refusedWrites = Locked(0)
}

final class PooledStore: Store {
  /// How long a write or a look-up waits for a thread.
  private static let patience = Duration.seconds(8)

  let clock: any WallClock
  let company: StoreCompany
  private let pools: Pools
  private let way: RightOfWay
  private let counts: StoreCounts
  private let scanLimit: Duration
  private let serverLock: FileHandle?
  private let checkpointer: Checkpointer?
  private let sweeper: Task<Void, Never>

  init(
    pools: Pools, way: RightOfWay, counts: StoreCounts, company: StoreCompany, clock: any WallClock,
    scanLimit: Duration,
    serverLock: FileHandle? = nil, checkpointer: Checkpointer? = nil
  ) {
    self.checkpointer = checkpointer
    self.pools = pools
    self.way = way
    self.counts = counts
    self.company = company
    self.clock = clock
    self.scanLimit = scanLimit
    self.serverLock = serverLock
    sweeper = Task.detached {
      while (try? await Task.sleep(for: .milliseconds(500))) != nil {
        let quick = [pools.writes, pools.lookUps].flatMap { $0.removeOverdue(after: Self.patience) }
        let slow = [pools.scans, pools.rosters].flatMap { $0.removeOverdue(after: max(scanLimit, Self.patience)) }
        for job in quick + slow {
          job.fail(Problem(.unavailable, "The database is too busy, or is not answering.", retryAfter: 2))
        }
      }
    }
  }

  var commitCount: Int { counts.commits.current }
  var refusedWriteCount: Int { counts.refusedWrites.current }

  func restFactor(of share: Share) -> Double { way.restFactor(of: share) }

  func read<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value {
    do {
      return try await way.countRequest(of: .current) { try await perform(on: pools.lookUps, body) }
    } catch is NeedsScan {
      let kind = Share.current.kind
      // Nobody waits for a scheduled campaign's count, and giving it up would only mean starting it again.
      let timeLimit = scanLimit * (kind == .planning ? 10 : 1)
      guard kind != .sending else { return try await perform(on: pools.rosters, within: timeLimit, body) }
      return try await scan(within: timeLimit, body)
    }
  }

  /// It may have to wait for SQLite's log, before its turn or when that has come, for half its time limit at most.
  private func scan<Value: Sendable>(within timeLimit: Duration, _ body: @escaping @Sendable (Records) throws -> Value)
    async throws -> Value
  {
    let deadline = ContinuousClock.now + timeLimit / 2
    let isHeld: @Sendable () -> Bool = { [checkpointer, share = Share.current] in
      .now < deadline && checkpointer?.holdsScans(of: share) == true
    }
    while true {
      while isHeld() { try await Task.sleep(for: .milliseconds(50)) }
      let value: Value? = try await perform(on: pools.scans, within: timeLimit) {
        isHeld() ? nil : try body($0) as Value
      }
      if let value { return value }
    }
  }

  func write<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value {
    let share = Share.current
    let asked = ContinuousClock.now
    do {
      return try await way.countRequest(of: share) {
        try await perform(on: pools.writes) { [way] records in
          way.note(wait: .now - asked, of: share)
          return try body(records)
        }
      }
    } catch let problem as Problem where problem.kind == .unavailable {
      counts.refusedWrites.withLock { $0 += 1 }
      throw problem
    }
  }

  func close() async {
    await checkpointer?.close()
    for pool in [pools.scans, pools.rosters, pools.lookUps, pools.writes] { await pool.close() }
    sweeper.cancel()
    try? serverLock?.close()
  }

  private func perform<Value: Sendable>(
    on pool: Workers<TransactionJob>, within timeLimit: Duration? = nil,
    _ body: @escaping @Sendable (Records) throws -> Value
  ) async throws -> Value {
    let author = Author.current
    let share = Share.current
    return try await withCheckedThrowingContinuation { continuation in
      let job = TransactionJob(
        run: { [way] records in
          let value = try way.countLoad(of: share) { try records.perform(as: author, body) }
          return { continuation.resume(returning: value) }
        }, fail: { continuation.resume(throwing: $0) }, timeLimit: timeLimit, share: share)
      if !pool.submit(job, for: share) { job.fail(Problem(.unavailable, "The server is shutting down.")) }
    }
  }
}

extension Problem {
  static func tooSlow(limit: Duration) -> Problem {
    let seconds = limit.components.seconds
    return Problem(.tooSlow, "The search was stopped at its limit of \(seconds) seconds.", retryAfter: Int(seconds))
  }
}
