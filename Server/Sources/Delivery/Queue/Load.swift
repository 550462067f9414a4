import Model
import Support

/// What a node has leased, and how far it trusts each lane.
struct Load {
  private struct LaneLoad {
    var window = QueueLimits.smallestWindow
    var campaigns = 0
    var urgent = 0
  }

  private(set) var leaseCount = 0
  /// The apps whose scheduled messages are left for a moment.
  var resting: Set<RowID> = []
  private var lanes: [Lane: LaneLoad] = [:]
  /// The epoch of each chunk that is being sent.
  private var held: [RowID: Int] = [:]
  private var preparing = Counts<Share>()

  var budget: Budget {
    // A share prepares one batch at a time.
    var budget = Budget(held: held, preparing: Dictionary(uniqueKeysWithValues: preparing.keys.map { ($0, .max) }))
    budget.resting = resting
    for (lane, load) in lanes {
      budget.total -= load.campaigns + load.urgent
      budget.lanes[lane] = load.window - load.campaigns
      guard load.urgent > 0 else { continue }
      budget.urgentLanes[lane] = max(QueueLimits.urgentReserve, load.window) / 2 - load.urgent
    }
    return budget
  }

  /// Only while the lane is far from full, so that what waits for a claim is never crowded out.
  func admitsAtOnce(_ chunk: Chunk) -> Bool {
    chunk.isUrgent && !isBusyWithUrgentWork(chunk.lane) && budget.admits(chunk)
  }

  func isBusyWithUrgentWork(_ lane: Lane) -> Bool { lanes[lane]?.urgent ?? 0 >= QueueLimits.urgentAudience }

  mutating func take(_ lease: Lease) {
    let chunk = lease.chunk
    leaseCount += 1
    held[chunk.id] = chunk.epoch
    add(lease.weight, for: chunk)
  }

  /// - Parameter isHealthy: Whether the gateway answered, which widens the lane.
  mutating func release(_ lease: Lease, isHealthy: Bool) {
    let chunk = lease.chunk
    leaseCount -= 1
    if held[chunk.id] == chunk.epoch { held[chunk.id] = nil }
    add(-lease.weight, for: chunk)
    let widened = min(QueueLimits.largestWindow, (lanes[chunk.lane]?.window ?? 0) + chunk.size)
    lanes[chunk.lane]?.window = isHealthy ? widened : QueueLimits.smallestWindow
  }

  mutating func beginPreparing(_ chunk: Chunk) {
    held[chunk.id] = chunk.epoch
    preparing.add(chunk.share)
  }

  mutating func endPreparing(_ chunk: Chunk) {
    if held[chunk.id] == chunk.epoch { held[chunk.id] = nil }
    preparing.remove(chunk.share)
  }

  private mutating func add(_ recipients: Int, for chunk: Chunk) {
    if chunk.isUrgent {
      lanes[chunk.lane, default: LaneLoad()].urgent += recipients
    } else {
      lanes[chunk.lane, default: LaneLoad()].campaigns += recipients
    }
  }
}
