import Model
import Support

/// How many more recipients a node may lease.
struct Budget: Sendable {
  var total = QueueLimits.inFlight
  /// For campaigns, in the lanes that are in use. Any other lane has the smallest window.
  var lanes: [Lane: Int] = [:]
  /// For urgent chunks, likewise.
  var urgentLanes: [Lane: Int] = [:]
  /// The epochs of the chunks that the node is still working on.
  var held: [RowID: Int] = [:]
  /// The shares that have chunks in preparation, and how many.
  var preparing: [Share: Int] = [:]

  /// The apps whose scheduled messages are left for a moment.
  var resting: Set<RowID> = []

  /// A chunk may overshoot its lane's share. If it could not, a few large ones would hide everything behind them.
  func admits(_ chunk: Chunk) -> Bool {
    let needed = min(chunk.size, Self.leastRoom(urgent: chunk.isUrgent))
    return room(in: chunk.lane, urgent: chunk.isUrgent) >= needed && chunk.size <= room(urgent: chunk.isUrgent)
  }

  func admitsPreparation(for share: Share) -> Bool {
    preparing[share].map { $0 < QueueLimits.preparationsPerShare } ?? (preparing.count < QueueLimits.preparingShares)
  }

  func room(urgent: Bool) -> Int { urgent ? total : total - QueueLimits.urgentReserve }

  func room(in lane: Lane, urgent: Bool) -> Int {
    guard urgent else { return min(room(urgent: false), lanes[lane] ?? QueueLimits.smallestWindow) }
    // The last of the room is for the lanes that have no urgent work under way.
    guard let share = urgentLanes[lane] else { return min(total, QueueLimits.urgentReserve / 2) }
    return min(total - QueueLimits.urgentAudience, share)
  }

  /// The lanes that can take no chunk of a rank.
  func fullLanes(for rank: Chunk.Rank) -> Set<Lane> {
    switch rank {
    case .urgent: Set(urgentLanes.keys.filter { room(in: $0, urgent: true) < Self.leastRoom(urgent: true) })
    case .campaign: Set(lanes.keys.filter { room(in: $0, urgent: false) < Self.leastRoom(urgent: false) })
    // A crowd of them is planned no faster than its pushes leave.
    case .unplannedList: Set(resting.union(fullLanes(for: .urgent).map(\.app)).map(Lane.init(ofPlaceholdersIn:)))
    case .unplanned:
      Set(preparing.keys.filter { $0.kind == .planning }.compactMap(\.app).map(Lane.init(ofPlaceholdersIn:)))
    }
  }

  mutating func spend(on lease: Lease) {
    total -= lease.weight
    if lease.chunk.isUrgent {
      urgentLanes[lease.chunk.lane, default: QueueLimits.urgentReserve / 2] -= lease.weight
    } else {
      lanes[lease.chunk.lane, default: QueueLimits.smallestWindow] -= lease.weight
    }
  }

  private static func leastRoom(urgent: Bool) -> Int { urgent ? 1 : QueueLimits.listSize }
}
