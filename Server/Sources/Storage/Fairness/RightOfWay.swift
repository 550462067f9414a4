import Foundation
@_spi(Server) import PushwireCore
import Support

/// Holds work back as ``Precedence`` says. Neither database has priorities of its own.
final class RightOfWay: Sendable {
  /// How long one connection may still be held. It earns twice the time for which it is not, so none starves.
  struct Patience {
    static let most = Duration.milliseconds(50)

    private var left = most
    private var since: ContinuousClock.Instant

    init(at now: ContinuousClock.Instant) { since = now }

    /// Returns when the hold must end.
    mutating func beginHold(at now: ContinuousClock.Instant) -> ContinuousClock.Instant {
      left = min(Self.most, left + (now - since) * 2)
      since = now
      return now + left
    }

    mutating func endHold(at now: ContinuousClock.Instant) {
      left -= now - since
      since = now
    }
  }

  private let precedence: Locked<Precedence>

  init(leastLoad: Double) { precedence = Locked(Precedence(leastLoad: leastLoad)) }

  /// Counts a look-up or a write as a request, if a backend waits for it.
  func countRequest<Value>(of share: Share, _ request: () async throws -> Value) async rethrows -> Value {
    guard share.isForBackend, let app = share.app else { return try await request() }
    precedence.withLock { $0.addRequests(1, of: app, at: .now) }
    defer { precedence.withLock { $0.addRequests(-1, of: app, at: .now) } }
    return try await request()
  }

  /// Counts a transaction's body as its app's load.
  func countLoad<Value>(of share: Share, _ body: () throws -> Value) rethrows -> Value {
    guard share.hasOwner else { return try body() }
    let app = share.app
    precedence.withLock { $0.addTransactions(1, of: app, at: .now) }
    defer { precedence.withLock { $0.addTransactions(-1, of: app, at: .now) } }
    return try body()
  }

  /// Notes how long a write waited for its thread. A busy app's wait is mostly its own rest.
  func note(wait: Duration, of share: Share) {
    if share.isForBackend, !narrows(share.app) { note(delay: wait) }
  }

  func note(delay: Duration) { precedence.withLock { $0.note(delay: delay, at: .now) } }

  func narrows(_ app: Int64?) -> Bool { precedence.withLock { $0.narrows(app) } }

  @Sendable func restFactor(of share: Share) -> Double {
    share.canRest ? precedence.withLock { $0.restFactor(of: share.app) } : 0
  }

  /// Comes before each round trip to PostgreSQL.
  func yield(as app: Int64?, with patience: inout Patience) {
    let deadline = patience.beginHold(at: .now)
    // A hold ends by the passing of time, which nothing would signal.
    while .now < deadline, precedence.withLock({ $0.holds(app, at: .now) }) {
      Thread.sleep(forTimeInterval: Precedence.grace / .seconds(1))
    }
    patience.endHold(at: .now)
  }
}
