import Support

/// The unit of work: a part of one message's audience, for one gateway.
///
/// Leasing a chunk raises its epoch and moves its due time to the end of the lease. Outcomes are stored only by
/// whoever holds the current epoch, so a node that wakes up late cannot overwrite another's work.
package struct Chunk: Sendable, Equatable {
  package enum Target: Sendable, Equatable {
    /// A scheduled message, whose audience is worked out when it is due.
    case unplanned
    /// The rest of a campaign, from which pieces are cut.
    case remainder(ClosedRange<RowID>)
    case range(ClosedRange<RowID>)
    case list([Member])

    /// Whether a lease of it may be sending to this subscription.
    package func covers(_ subscription: RowID) -> Bool {
      switch self {
      case .unplanned, .remainder: false
      case .range(let range): range.contains(subscription)
      case .list(let members): members.contains { $0.subscription == subscription }
      }
    }
  }

  package enum State: Sendable, CaseIterable {
    case waiting
    case leased
    /// Held back by a pause, a halt or quiet hours. It is due again when that ends, or when it expires.
    case parked
    /// A part of a Live Activity's start, whose devices are still to be invited.
    case withheld
  }

  /// Each rank is claimed by itself, so that none hides behind another.
  package enum Rank: Sendable, CaseIterable {
    case urgent, unplannedList, unplanned, campaign
  }

  package var id: RowID = 0
  package var messageID: RowID
  package var lane: Lane
  package var target: Target
  /// The most recipients that it can have.
  package var size = 0
  package var isUrgent = false
  package var state = State.waiting
  package var dueAt: Timestamp
  /// When its recipients' turn came, from which their time to live runs.
  package var turnAt: Timestamp
  /// Its devices are not known to be in the audience, but may be by the time that it is due. Those who are not get
  /// no outcome. When nobody else is left to wait for, it is looked at early.
  package var isTentative = false
  /// How many times its recipients have been tried.
  package var attempts = 0
  package var epoch = 0

  package init(messageID: RowID, lane: Lane, target: Target, dueAt: Timestamp) {
    self.messageID = messageID
    self.lane = lane
    self.target = target
    self.dueAt = dueAt
    turnAt = dueAt
  }

  package var rank: Rank {
    guard target == .unplanned else { return isUrgent ? .urgent : .campaign }
    return isUrgent ? .unplannedList : .unplanned
  }

  /// The last moment at which it may be sent. "Now or never" still needs a moment to get out of the door.
  package func expiry(timeToLive: Int) -> Timestamp {
    turnAt + .seconds(attempts == 0 ? max(timeToLive, 10) : timeToLive)
  }
}

package struct QueueDepth: Sendable {
  package var messages = 0
  package var chunks = 0
  /// Since when the longest-waiting chunk has been due.
  package var oldestDue: Timestamp?

  package init() {}
}
