import Foundation
@_spi(Server) import PushwireCore
import Support

/// Holds connections back as ``Precedence`` says. PostgreSQL itself gives each the same priority.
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

  private let precedence = Locked(Precedence())

  func note(delay: Duration) { precedence.withLock { $0.note(delay: delay, at: .now) } }

  func narrows(_ app: Int64?) -> Bool { precedence.withLock { $0.narrows(app, at: .now) } }

  /// Counts a job's transaction as its app's work.
  func count(_ job: TransactionJob, _ transaction: () throws -> Void) rethrows {
    let isRequest = job.share.kind == .backend && job.timeLimit == nil
    precedence.withLock { $0.beginTransaction(of: job.share.app, isRequest: isRequest, at: .now) }
    defer { precedence.withLock { $0.endTransaction(of: job.share.app, isRequest: isRequest, at: .now) } }
    try transaction()
  }

  /// Comes before each round trip.
  func yield(as app: Int64?, with patience: inout Patience) {
    let deadline = patience.beginHold(at: .now)
    // A hold ends by the passing of time, which nothing would signal.
    while .now < deadline, precedence.withLock({ $0.holds(app, at: .now) }) {
      Thread.sleep(forTimeInterval: Precedence.grace / .seconds(1))
    }
    patience.endHold(at: .now)
  }
}
