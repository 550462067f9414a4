/// The priority of large and pipelined transfers on the event loop. It is low, unless that would starve them.
final class SlowLane {
  private(set) var priority = EventLoop.lowPriority
  private var hasHadTurn = true
  private var witness: LoopEvent?

  init(on loop: EventLoop) {
    witness = LoopEvent(on: loop, priority: EventLoop.lowPriority) { [unowned self] _ in hasHadTurn = true }
  }

  /// If the loop has had no time for the low priority since the last review, the lane has the usual one until it has.
  func review() {
    priority = hasHadTurn ? EventLoop.lowPriority : EventLoop.usualPriority
    hasHadTurn = false
    witness?.activate()
  }
}
