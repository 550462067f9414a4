import Model
@_spi(Server) import PushwireCore
import Support

/// One thread's connection, and the transactions that it runs on it.
final class PostgresSession {
  private static let mostRuns = 32
  /// A look-up waits for no lock, so one that takes this long means that the database is not answering.
  private static let silence = Duration.seconds(3)
  /// Longer than a paused node can keep a lock.
  private static let longestWrite = Duration.seconds(10)

  private let url: String
  private let kind: Transaction.Kind
  private let clock: any WallClock
  /// No connection that is older than this is trusted.
  private let lastSilence: Locked<ContinuousClock.Instant?>
  private let way: RightOfWay
  private var patience = RightOfWay.Patience(at: .now)
  private var kept: PostgresConnection?
  private var quickestTrip: Duration?

  init(
    url: String, kind: Transaction.Kind, clock: any WallClock, lastSilence: Locked<ContinuousClock.Instant?>,
    way: RightOfWay
  ) {
    self.url = url
    self.kind = kind
    self.clock = clock
    self.lastSilence = lastSilence
    self.way = way
  }

  /// A new connection takes tens of milliseconds to start and to learn the tables, which no request should wait for.
  /// If this fails, the first job tries again.
  func warmUp() {
    guard let connection = try? connect() else { return }
    connection.givesUp = { $0 > Self.silence }
    let tables: [String]? = try? connection.values("SELECT quote_ident(name) FROM TABLE_NAMES")
    for table in tables ?? [] { _ = try? connection.run(SQL(text: "SELECT 1 FROM \(table) LIMIT 0", values: [])) }
  }

  /// Answers the job, unless it throws.
  func run(_ job: TransactionJob) throws {
    var contestedUsers: Set<RowID> = []
    for _ in 0..<Self.mostRuns {
      let reused = kept.flatMap { $0.isUsable && !isSuspect($0) ? $0 : nil }
      let connection = try reused ?? connect()
      let exchangesBefore = connection.exchanges
      do {
        return try run(job, on: connection, lockingFirst: contestedUsers)
      } catch let conflict as TransactionConflict {
        contestedUsers.formUnion(conflict.users)
      } catch  where reused != nil && connection.exchanges == exchangesBefore && connection.isLost {
        // It died while it lay idle, and nothing has been done on it.
        kept = nil
      } catch  where reused != nil && connection.hasRefusedWrite {
        // Its host turned read-only meanwhile, and another may take writes by now.
        kept = nil
      }
    }
    throw Problem(.unavailable, "The database is too busy with the same rows.", retryAfter: 1)
  }

  private func connect() throws -> PostgresConnection {
    let connection = try PostgresConnection(url: url)
    kept = connection
    quickestTrip = nil
    return connection
  }

  private func isSuspect(_ connection: PostgresConnection) -> Bool {
    lastSilence.current.map { $0 > connection.openedAt } ?? false
  }

  private func run(_ job: TransactionJob, on connection: PostgresConnection, lockingFirst users: Set<RowID>) throws {
    let longest = kind == .lookUp ? Self.silence : job.timeLimit.map { $0 + Self.silence } ?? Self.longestWrite
    connection.givesUp = { [unowned self, unowned connection] waited in
      waited > longest || (waited > Self.silence && isSuspect(connection))
    }
    connection.willSend = { [unowned self, app = job.share.app] in way.yield(as: app, with: &patience) }
    defer { if kind == .lookUp, connection.wasGivenUp { lastSilence.exchange(.now) } }
    func body() throws -> () -> Void {
      try connection.stopping(after: job.timeLimit) {
        let transaction = Transaction(on: connection, kind, now: clock.now)
        try transaction.lock(users: users)
        return try job.run(Records(db: transaction))
      }
    }
    if kind == .write { try write(on: connection, body) } else { try read(on: connection, body) }
  }

  private func write(on connection: PostgresConnection, _ body: () throws -> () -> Void) throws {
    let exchangesBefore = connection.exchanges
    try connection.transaction {
      let answer = try body()
      // A commit that is lost with its connection may have been made, so it goes only to one that has just answered.
      if connection.exchanges == exchangesBefore { try connection.flush() }
      return answer
    }()
  }

  /// Nobody need wait for a read's end.
  private func read(on connection: PostgresConnection, _ body: () throws -> () -> Void) throws {
    try connection.send("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    defer { endRead(on: connection) }
    try body()()
  }

  /// It costs the database nothing, and so shows how long anything waits there.
  private func endRead(on connection: PostgresConnection) {
    connection.willSend = {}
    let exchangesBefore = connection.exchanges
    let trip = ContinuousClock().measure { try? connection.rollBack() }
    guard connection.exchanges > exchangesBefore else { return }
    let quickest = min(trip, quickestTrip ?? trip)
    quickestTrip = quickest
    way.note(delay: trip - quickest)
  }
}
