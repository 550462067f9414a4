import Foundation
@_spi(Server) import PushwireCore
import Support

/// One file, with one writer and a few readers.
///
/// Writes that wait together are committed together, so that they share one flush to disk.
enum SQLitePools {
  /// Opens or makes a database, and migrates it.
  ///
  /// - Parameter isServer: Whether this process sends from it, which only one may.
  static func open(
    path: String, isServer: Bool, schema: Schema, clock: any WallClock, scanLimit: Duration
  ) throws
    -> PooledStore
  {
    if !Files.exists(path) { try Files.writeSecret([], to: path) }
    nonisolated(unsafe) let connection = try SQLiteConnection(path: path)
    _ = try schema.checkedVersion(of: connection, named: path)
    let serverLock = isServer ? try lock(path) : nil
    // A server mostly appends, and a larger cache would only grow with each campaign. An import writes all over its indexes.
    let cacheSize: SQL = isServer ? "cache_size = -4000" : "cache_size = -32000"
    // What is erased must not stay behind in the file's free space.
    for pragma: SQL in [
      "journal_mode = WAL", "synchronous = FULL", cacheSize,
      "journal_size_limit = \(constant: Checkpointer.keptLogBytes)", "secure_delete = ON",
    ] {
      try connection.run("PRAGMA \(pragma)")
    }
    try schema.migrate(connection, named: path)
    // Or what undoes a statement would go to a file. A migration's sorts are too large for that.
    if isServer { try connection.run("PRAGMA temp_store = MEMORY") }
    let counts = StoreCounts()
    let checkpointer = isServer ? try Checkpointer(path: path, relieving: connection) : nil
    let handOver = Locked<SQLiteConnection?>(connection)
    // A third of the one writer.
    let way = RightOfWay(leastLoad: 0.33)
    var writing = Workers<TransactionJob>.Settings(name: "sqlite-writer", count: 1, mostPerShare: 1)
    writing.restFactor = way.restFactor
    let writer = Workers(writing) {
      let connection = handOver.exchange(nil)
      return { job, more in
        guard let connection, GroupCommit.run(job, and: more, on: connection, clock: clock) else { return }
        counts.commits.withLock { $0 += 1 }
        checkpointer?.didCommit(on: connection)
      }
    }
    var scanning = Pools.scanSettings("sqlite")
    scanning.restFactor = way.restFactor
    let pools = Pools(
      writes: writer, lookUps: Workers(Pools.lookUpSettings("sqlite")) { reader(of: path, clock: clock) },
      scans: Workers(scanning) {
        let read = reader(of: path, clock: clock)
        return { job, more in
          let duration = ContinuousClock().measure { read(job, more) }
          checkpointer?.didScan(as: job.share, for: duration)
        }
      },
      rosters: Workers(Pools.rosterSettings("sqlite")) { reader(of: path, clock: clock) })
    let hasServer = !isServer && Files.exists(path + ".lock") && (try? lock(path)) == nil
    return PooledStore(
      pools: pools, way: way, counts: counts, company: hasServer ? .oneServer : .none, clock: clock,
      scanLimit: scanLimit,
      serverLock: serverLock, checkpointer: checkpointer)
  }

  /// The lock is what lets a restart take over the last run's leases at once. It ends with the process.
  static func lock(_ path: String) throws -> FileHandle {
    let descriptor = Foundation.open(path + ".lock", O_CREAT | O_RDWR | O_CLOEXEC, 0o600)
    guard descriptor >= 0 else { throw Problem("Cannot write \(path).lock: \(Files.systemError()).") }
    let file = FileHandle(fileDescriptor: descriptor, closeOnDealloc: true)
    guard flock(descriptor, LOCK_EX | LOCK_NB) == 0 else {
      throw Problem(.conflict, "Another Pushwire server is using \(path). Several nodes need PostgreSQL.")
    }
    return file
  }

  private static func reader(of path: String, clock: any WallClock) -> Workers<TransactionJob>.Worker {
    let opened = Result { try SQLiteConnection(path: path, isReadOnly: true) }
    return { job, _ in
      do {
        let connection = try opened.get()
        let records = Records(db: Transaction(on: connection, job.timeLimit == nil ? .lookUp : .scan, now: clock.now))
        try connection.transaction { try connection.stopping(after: job.timeLimit) { try job.run(records) } }()
      } catch { job.fail(error) }
    }
  }

}
