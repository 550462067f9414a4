import Foundation

/// Which apps are to make way, at a database that has more work than it can do at once. A busy app makes way for the
/// requests of any that has under half its load. The server's own work counts as the app nil's.
struct Precedence {
  typealias Instant = ContinuousClock.Instant

  private struct Party {
    private var load = 0.0
    private var updated: Instant
    private var transactions = 0
    private var requests = 0
    private var lastRequest: Instant?

    init(at now: Instant) { updated = now }

    /// How many threads it has lately kept at work. Waiting for a turn or for the disk does not count, or an app that is
    /// being kept waiting would soon look busy.
    func load(at now: Instant) -> Double {
      Double(transactions) + (load - Double(transactions)) * exp(-((now - updated) / Precedence.loadMemory))
    }

    mutating func addTransactions(_ count: Int, at now: Instant) {
      load = load(at: now)
      updated = now
      transactions += count
    }

    mutating func addRequests(_ count: Int, at now: Instant) {
      requests += count
      lastRequest = now
    }

    func hasAsked(since time: Instant) -> Bool { requests > 0 || lastRequest.map { $0 > time } == true }
    func isIdle(since time: Instant) -> Bool { transactions == 0 && updated <= time && !hasAsked(since: time) }
  }

  /// A request keeps its way this long after a transaction, since it mostly has another, or a push to send.
  static let grace = Duration.milliseconds(2)
  /// How long strain and requests are remembered. Making way ends the strain, and must not end with it.
  static let memory = Duration.seconds(2)
  static let longestRestFactor = 4.0
  private static let loadMemory = Duration.milliseconds(500)
  private static let rankingInterval = Duration.milliseconds(5)
  /// Rests are longest from this delay on, and shrink with it.
  private static let strainingDelay = Duration.microseconds(500)
  /// So that one slow answer is no strain.
  private static let longestDelay = Duration.milliseconds(3)

  private let leastLoad: Double
  private var parties: [Int64?: Party] = [:]
  private var usualDelay = Duration.zero
  private var lastStrain: Instant?
  private var lastRanking: Instant?
  private var busy: Set<Int64?> = []

  /// - Parameter leastLoad: An app that has less makes way for nobody.
  init(leastLoad: Double) { self.leastLoad = leastLoad }

  /// - Parameter delay: How long something waited that would not have at an idle database.
  mutating func note(delay: Duration, at now: Instant) {
    usualDelay += (min(delay, Self.longestDelay) - usualDelay) / 16
    if usualDelay > Self.strainingDelay { lastStrain = now }
  }

  /// Counts transactions whose bodies begin to run, or with a negative count, have run.
  mutating func addTransactions(_ count: Int, of app: Int64?, at now: Instant) {
    parties[app, default: Party(at: now)].addTransactions(count, at: now)
    rank(at: now)
  }

  /// The same for the look-ups and writes that a backend waits for, until they are answered.
  mutating func addRequests(_ count: Int, of app: Int64, at now: Instant) {
    parties[app, default: Party(at: now)].addRequests(count, at: now)
  }

  /// Whether an app is to have one thread of each kind, since another's next request may come at any time.
  func narrows(_ app: Int64?) -> Bool { busy.contains(app) }

  /// How many times as long as its work it is to rest afterwards.
  func restFactor(of app: Int64?) -> Double {
    guard busy.contains(app) else { return 0 }
    let pressure = min(1, usualDelay / Self.strainingDelay)
    return max(0, pressure * (Self.longestRestFactor + 1) - 1)
  }

  /// Whether it is to send no statement, since such a request is under way.
  func holds(_ app: Int64?, at now: Instant) -> Bool {
    busy.contains(app) && parties.contains { $0.value.hasAsked(since: now - Self.grace) && !busy.contains($0.key) }
  }

  private mutating func rank(at now: Instant) {
    guard lastRanking.map({ now - $0 >= Self.rankingInterval }) ?? true else { return }
    lastRanking = now
    let recently = now - Self.memory
    parties = parties.filter { !$0.value.isIdle(since: recently) }
    busy = []
    let askers = parties.values.filter { $0.hasAsked(since: recently) }
    guard let lastStrain, lastStrain > recently, let lightest = askers.map({ $0.load(at: now) }).min() else { return }
    let heavier = parties.filter { $0.value.load(at: now) > 2 * lightest }
    busy = Set(heavier.filter { $0.key == nil || $0.value.load(at: now) > leastLoad }.keys)
    // Most of its claims are then the busy app's.
    if !busy.isEmpty { busy.insert(nil) }
  }
}
