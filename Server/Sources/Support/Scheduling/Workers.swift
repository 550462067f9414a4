import Foundation

/// Threads of their own for blocking or lengthy work, so that none of Swift's few is ever held up. Shares take turns.
package final class Workers<Job: Sendable>: @unchecked Sendable {
  /// Does a job. It may ask for more, to do them together with it.
  package typealias Worker = (_ job: Job, _ more: () -> Job?) -> Void

  package struct Settings: Sendable {
    package var name: String
    package var count: Int
    /// How many of the threads one share may have at once.
    package var mostPerShare: Int
    /// How many one app may have, as things stand. The server's own work is the app nil.
    package var mostForApp: @Sendable (Int64?) -> Int = { _ in .max }
    /// For a share that is to rest after its jobs, how many times as long as they took. Such shares rest together.
    package var restFactor: @Sendable (Share) -> Double = { _ in 0 }
    /// Whether the threads give way to all others.
    package var isBackground: Bool

    package init(name: String, count: Int, mostPerShare: Int, isBackground: Bool = false) {
      self.name = name
      self.count = count
      self.mostPerShare = mostPerShare
      self.isBackground = isBackground
    }
  }

  private let condition = NSCondition()
  private let restFactor: @Sendable (Share) -> Double
  private var restEnd = ContinuousClock.now
  private var queue: FairQueue<Job>
  private var isClosed = false
  private let running = DispatchGroup()

  /// - Parameter makeWorker: Runs once on each thread.
  package init(_ settings: Settings, makeWorker: @escaping @Sendable () -> Worker) {
    queue = FairQueue(mostRunning: settings.mostPerShare, mostForApp: settings.mostForApp) {
      settings.restFactor($0) > 0
    }
    restFactor = settings.restFactor
    for _ in 0..<settings.count {
      running.enter()
      let thread = Thread { [self] in
        defer { running.leave() }
        // Linux takes a name only from the thread itself.
        Thread.current.name = settings.name
        if settings.isBackground { lowerThreadPriority() }
        let worker = makeWorker()
        while let turn = waitForTurn() { run(turn, on: worker) }
      }
      thread.stackSize = 8 << 20
      if settings.isBackground { thread.qualityOfService = .utility }
      thread.start()
    }
  }

  /// False once closed.
  package func submit(_ job: Job, for share: Share) -> Bool {
    condition.withLock {
      if !isClosed { queue.add(job, for: share) }
      condition.signal()
      return !isClosed
    }
  }

  /// Takes out the jobs that have waited longer than this. It also wakes the threads for any app whose limit has risen.
  package func removeOverdue(after patience: Duration) -> [Job] {
    condition.withLock {
      if !queue.isEmpty { condition.broadcast() }
      return queue.removeOlder(than: .now - patience)
    }
  }

  /// Lets the waiting jobs finish, and ends the threads.
  package func close() async {
    condition.withLock {
      isClosed = true
      condition.broadcast()
    }
    await withCheckedContinuation { continuation in running.notify(queue: .global()) { continuation.resume() } }
  }

  private func waitForTurn() -> FairQueue<Job>.Turn? {
    condition.withLock {
      while true {
        let rest = restEnd - .now
        queue.isRestTime = rest > .zero && !isClosed
        if let turn = queue.next() {
          // It may have been woken for another job, or been the one that waited for the rest to end.
          if !queue.isEmpty { condition.signal() }
          return turn
        }
        // Whatever is left belongs to a share that another thread is serving, and will go on serving.
        if isClosed { return nil }
        if queue.isRestTime, !queue.isEmpty {
          _ = condition.wait(until: Date(timeIntervalSinceNow: rest / .seconds(1)))
        } else {
          condition.wait()
        }
      }
    }
  }

  private func run(_ first: FairQueue<Job>.Turn, on worker: Worker) {
    var batch = Batch(startedBy: first.share)
    var current: (share: Share, since: ContinuousClock.Instant)? = (first.share, .now)
    func endCurrent() {
      if let current { queue.finish(current.share, cost: .now - current.since) }
      current = nil
    }
    worker(first.job) {
      condition.withLock {
        endCurrent()
        guard let next = queue.upcoming, batch.admit(next.share, cost: next.cost), let turn = queue.next() else {
          return nil
        }
        current = (turn.share, .now)
        return turn.job
      }
    }
    condition.withLock {
      endCurrent()
      if let factor = batch.shares.map(restFactor).max(), factor > 0 {
        restEnd = max(restEnd, .now) + min(Share.longestRest, (.now - batch.start) * factor)
      }
      // Its share may have had a job waiting for this one to end, and this thread may now take another's.
      if !queue.isEmpty { condition.signal() }
    }
  }
}

/// Jobs that are done together, none of which is answered before the last is done.
private struct Batch {
  private static let longest = Duration.milliseconds(10)
  /// How long one app's job may be kept waiting for those of others.
  private static let longestForOthers = Duration.milliseconds(1)

  let start = ContinuousClock.now
  private(set) var shares: [Share] = []
  private var joined: [(app: Int64, at: ContinuousClock.Instant)] = []

  init(startedBy share: Share) { join(share) }

  mutating func admit(_ share: Share, cost: Duration) -> Bool {
    let end = ContinuousClock.now + cost
    guard end - start <= Self.longest else { return false }
    let isAlone = joined.count <= 1 && (share.app == nil || share.app == joined.first?.app ?? share.app)
    // The latest of the others, since the first has mostly been waiting for its own work.
    if !isAlone, let other = joined.last(where: { $0.app != share.app }), end - other.at > Self.longestForOthers {
      return false
    }
    join(share)
    return true
  }

  private mutating func join(_ share: Share) {
    if !shares.contains(share) { shares.append(share) }
    if let app = share.app, !joined.contains(where: { $0.app == app }) { joined.append((app, .now)) }
  }
}

private func lowerThreadPriority() {
  #if os(Linux)
    // On Linux a niceness belongs to one thread. Elsewhere its quality of service does the same.
    _ = nice(10)
  #endif
}
