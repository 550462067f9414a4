/// Jobs in a line for each share. The next is from the share that has had the least time so far.
struct FairQueue<Job> {
  struct Turn {
    let share: Share
    let job: Job
  }

  private final class Entry {
    let job: Job
    let since = ContinuousClock.now
    var next: Entry?

    init(_ job: Job) { self.job = job }
  }

  private final class Account {
    let share: Share
    var first: Entry?
    var last: Entry?
    var used = Duration.zero
    var lastCost = Duration.zero
    var running = 0

    init(of share: Share) { self.share = share }
  }

  /// While this is on, the shares that `isResting` names start no job.
  var isRestTime = false
  private let mostRunning: Int
  private let mostForApp: @Sendable (Int64?) -> Int
  private let isResting: @Sendable (Share) -> Bool
  private var runningByApp = Counts<Int64?>()
  private var accounts: [Share: Account] = [:]
  private var waiting: [Account] = []
  /// What the share that went last had used. One that has been idle starts from here, and so has nothing saved up.
  private var level = Duration.zero

  /// - Parameters:
  ///   - mostRunning: How many jobs of one share may run at once.
  ///   - mostForApp: The same for all of an app's shares together, as things stand. One may always run.
  init(
    mostRunning: Int, mostForApp: @escaping @Sendable (Int64?) -> Int = { _ in .max },
    isResting: @escaping @Sendable (Share) -> Bool = { _ in false }
  ) {
    self.isResting = isResting
    self.mostRunning = mostRunning
    self.mostForApp = mostForApp
  }

  var isEmpty: Bool { waiting.isEmpty }

  /// Whose turn it is, and how long their last job took.
  var upcoming: (share: Share, cost: Duration)? { neediest.map { ($0.share, $0.lastCost) } }

  mutating func add(_ job: Job, for share: Share) {
    let account = accounts[share] ?? open(for: share)
    let entry = Entry(job)
    if account.first == nil {
      waiting.append(account)
      account.used = max(account.used, level)
      account.first = entry
    }
    account.last?.next = entry
    account.last = entry
  }

  mutating func next() -> Turn? {
    guard let account = neediest, let job = takeFirst(of: account) else { return nil }
    account.running += 1
    runningByApp.add(account.share.app)
    level = max(level, account.used)
    return Turn(share: account.share, job: job)
  }

  mutating func finish(_ share: Share, cost: Duration) {
    guard let account = accounts[share] else { return }
    account.running -= 1
    runningByApp.remove(share.app)
    account.used += cost
    account.lastCost = cost
  }

  /// Takes out the jobs that have been waiting since before a time.
  mutating func removeOlder(than time: ContinuousClock.Instant) -> [Job] {
    var overdue: [Job] = []
    for account in waiting {
      while let first = account.first, first.since < time, let job = takeFirst(of: account) { overdue.append(job) }
    }
    return overdue
  }

  private var neediest: Account? {
    var best: Account?
    for account in waiting where account.running < mostRunning {
      guard best.map({ account.used < $0.used }) ?? true else { continue }
      guard !isRestTime || !isResting(account.share) else { continue }
      let running = runningByApp[account.share.app]
      if running == 0 || running < mostForApp(account.share.app) { best = account }
    }
    return best
  }

  private mutating func open(for share: Share) -> Account {
    let account = Account(of: share)
    accounts[share] = account
    return account
  }

  private mutating func takeFirst(of account: Account) -> Job? {
    guard let entry = account.first else { return nil }
    account.first = entry.next
    if account.first == nil {
      account.last = nil
      if let place = waiting.firstIndex(where: { $0 === account }) { waiting.remove(at: place) }
    }
    return entry.job
  }
}

extension ArraySlice {
  /// Like `popFirst`, but what has been taken is not held on to for long.
  @inlinable package mutating func takeFirst() -> Element? {
    let first = popFirst()
    if startIndex > count { self = Array(self)[...] }
    return first
  }
}
