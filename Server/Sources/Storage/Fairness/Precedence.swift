import Foundation

/// Which apps are to make way for which, at a database that has more work than cores. An app makes way for the
/// requests of any that keeps under half as many connections at work. The server's own work counts as the app nil's.
struct Precedence {
  typealias Instant = ContinuousClock.Instant

  private struct Party {
    private var load = 0.0
    private var updated: Instant
    private var transactions = 0
    private var requests = 0
    private var lastRequest: Instant?

    init(at now: Instant) { updated = now }

    /// How many connections it has had at work, over the last few seconds. One slow moment changes little.
    func load(at now: Instant) -> Double {
      Double(transactions) + (load - Double(transactions)) * exp(-((now - updated) / Precedence.memory))
    }

    mutating func add(_ count: Int, isRequest: Bool, at now: Instant) {
      load = load(at: now)
      updated = now
      transactions += count
      guard isRequest else { return }
      requests += count
      lastRequest = now
    }

    func hasAsked(since time: Instant) -> Bool { requests > 0 || lastRequest.map { $0 > time } == true }
    func isIdle(since time: Instant) -> Bool { transactions == 0 && updated <= time }
  }

  /// A request keeps its way this long after a transaction, since it mostly has another, or a push to send.
  static let grace = Duration.milliseconds(2)
  /// How long strain and requests are remembered. Making way ends the strain, and must not end with it.
  static let memory = Duration.seconds(5)
  private static let strainingDelay = Duration.microseconds(500)
  /// So that one slow answer is no strain.
  private static let longestDelay = Duration.milliseconds(3)
  /// In connections. An app that has less at work makes way for nobody.
  private static let leastLoad = 0.1

  private var parties: [Int64?: Party] = [:]
  private var usualDelay = Duration.zero
  private var lastStrain: Instant?

  /// - Parameter delay: How much longer than at best the database took to do nothing.
  mutating func note(delay: Duration, at now: Instant) {
    usualDelay += (min(delay, Self.longestDelay) - usualDelay) / 16
    if usualDelay > Self.strainingDelay { lastStrain = now }
  }

  /// - Parameter isRequest: Whether it is a look-up or a write that a backend waits for.
  mutating func beginTransaction(of app: Int64?, isRequest: Bool, at now: Instant) {
    if parties[app] == nil { parties = parties.filter { !$0.value.isIdle(since: now - Self.memory) } }
    parties[app, default: Party(at: now)].add(1, isRequest: isRequest, at: now)
  }

  mutating func endTransaction(of app: Int64?, isRequest: Bool, at now: Instant) {
    parties[app]?.add(-1, isRequest: isRequest, at: now)
  }

  /// Whether an app is to have one connection of each kind, since another's next request may come at any time.
  func narrows(_ app: Int64?, at now: Instant) -> Bool { isOutranked(app, byRequestsSince: now - Self.memory, at: now) }

  /// Whether it is to send no statement, since such a request is under way.
  func holds(_ app: Int64?, at now: Instant) -> Bool { isOutranked(app, byRequestsSince: now - Self.grace, at: now) }

  private func isOutranked(_ app: Int64?, byRequestsSince time: Instant, at now: Instant) -> Bool {
    guard let lastStrain, now - lastStrain < Self.memory, let own = parties[app]?.load(at: now) else { return false }
    return parties.values.contains { $0.hasAsked(since: time) && own > max(Self.leastLoad, 2 * $0.load(at: now)) }
  }
}
