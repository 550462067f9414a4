import Model
@_spi(Server) import PushwireCore
import Support

/// A database that several nodes share. A lost connection is opened again by the next transaction that needs it.
enum PostgresPools {
  static let name = "The PostgreSQL database"
  /// A claim, and upkeep beside it.
  private static let mostOwnWrites = 2

  /// Connects, and migrates.
  static func open(url: String, isServer: Bool, schema: Schema, clock: any WallClock, scanLimit: Duration) throws
    -> PooledStore
  {
    try schema.migrate(PostgresConnection(url: url), named: name)
    let counts = StoreCounts()
    let lastSilence = Locked<ContinuousClock.Instant?>(nil)
    // Most of a connection. Under strain, the round trips of a few dozen sends a second come to half of one.
    let way = RightOfWay(leastLoad: 0.75)
    func pool(_ given: Workers<TransactionJob>.Settings, _ kind: Transaction.Kind) -> Workers<TransactionJob> {
      var settings = given
      // One connection of each kind is always left for the other apps. Writes can wait for the locks of the server's
      // own, so theirs is left even beside those.
      let most = given.count - 1 - (kind == .write ? mostOwnWrites : 0)
      settings.mostForApp = { app in
        if kind == .write, app == nil { return mostOwnWrites }
        return way.narrows(app) ? 1 : most
      }
      if kind != .lookUp { settings.restFactor = way.restFactor }
      return Workers(settings) {
        let session = PostgresSession(url: url, kind: kind, clock: clock, lastSilence: lastSilence, way: way)
        if isServer, kind != .scan { session.warmUp() }
        return { job, _ in
          do {
            try session.run(job)
            if kind == .write { counts.commits.withLock { $0 += 1 } }
          } catch { job.fail(error) }
        }
      }
    }
    let pools = Pools(
      writes: pool(.init(name: "postgres-write", count: 7, mostPerShare: 3), .write),
      lookUps: pool(Pools.lookUpSettings("postgres"), .lookUp), scans: pool(Pools.scanSettings("postgres"), .scan),
      rosters: pool(Pools.rosterSettings("postgres"), .scan))
    return PooledStore(pools: pools, way: way, counts: counts, company: .nodes, clock: clock, scanLimit: scanLimit)
  }
}
