import Model
import Services
import Storage
import Support

/// One transaction that leases due chunks, as far as the budget goes.
struct Claim {
  struct Result: Sendable {
    var leases: [Lease] = []
    /// The leases that had nobody to send to, and were completed on the spot.
    var settled: [(lease: Lease, result: Completion.Result)] = []
    /// Chunks that need a ``Preparation``. They are leased meanwhile.
    var unprepared: [Chunk] = []
    /// The apps that have had a scheduled message planned.
    var plannedApps: Set<RowID> = []
    /// Whether another claim at once might find more.
    var hasMore = false
  }

  /// One chunk cannot be dealt with, and must be set aside or it would fail every claim.
  struct Failure: Error {
    let chunk: Chunk
    let cause: any Error
  }

  /// Few enough to keep a claim short.
  private static let mostChunks: KeyValuePairs<Chunk.Rank, Int> = [
    .urgent: 32, .unplannedList: 8, .unplanned: 16, .campaign: 16,
  ]

  let records: Records
  var budget: Budget
  var result = Result()
  private let cache: MessageCache
  private let leaseEnd: Timestamp
  private var apps: [RowID: App] = [:]
  private var progresses: [RowID: MessageProgress] = [:]
  private var credentials: [Lane: StoredCredential] = [:]
  private var preparations: [RowID: Preparation] = [:]
  private var hasLeftAny = false
  private var hasMovedAny = false

  var now: Timestamp { records.now }

  /// - Parameter prepared: For the chunks that earlier claims have handed out as unprepared.
  static func run(
    on records: Records, budget: Budget, prepared: [Preparation], cache: MessageCache, leaseSeconds: Double
  )
    throws -> Result
  {
    var claim = Claim(records: records, cache: cache, leaseEnd: records.now + .seconds(leaseSeconds), budget: budget)
    var due: [Chunk] = []
    for (rank, limit) in mostChunks { due += try claim.find(rank, limit: limit) }
    let resumed = try prepared.compactMap { try claim.resume($0) }
    due = resumed + due.filter { claim.preparations[$0.id] == nil }
    try claim.lockMessagesAndCredentials(of: due)
    for chunk in due {
      do {
        try claim.deal(with: chunk)
        try records.flush()
      } catch is NeedsScan {
        try claim.handOut(chunk)
      } catch  where !(error is TransactionConflict) && (error as? Problem)?.kind != .unavailable {
        throw Failure(chunk: chunk, cause: error)
      }
    }
    if claim.hasLeftAny, claim.hasMovedAny { claim.result.hasMore = true }
    return claim.result
  }

  private init(records: Records, cache: MessageCache, leaseEnd: Timestamp, budget: Budget) {
    self.records = records
    self.cache = cache
    self.leaseEnd = leaseEnd
    self.budget = budget
  }

  private mutating func find(_ rank: Chunk.Rank, limit: Int) throws -> [Chunk] {
    guard rank == .unplanned || budget.room(urgent: rank == .urgent) > 0 else { return [] }
    let due = try records.chunks.due(rank, excluding: budget.fullLanes(for: rank), limit: limit)
    if !due.isAll, !due.chunks.isEmpty { hasLeftAny = true }
    return due.chunks
  }

  /// Makes a prepared chunk due again, unless another node has taken it over.
  private mutating func resume(_ preparation: Preparation) throws -> Chunk? {
    guard try records.chunks.lock(preparation.chunk) else { return nil }
    preparations[preparation.chunk.id] = preparation
    return try putBack(preparation.chunk, as: .waiting, until: now)
  }

  /// Every transaction locks messages and then credentials, each in order, so that nodes cannot deadlock.
  /// Resuming an app locks its credentials, so what is read of the app after this cannot be stale.
  private mutating func lockMessagesAndCredentials(of due: [Chunk]) throws {
    for id in Set(due.map(\.messageID)).sorted() { progresses[id] = try records.messages.lockedProgress(of: id) }
    for lane in Set(due.map(\.lane)).sorted() { credentials[lane] = try records.credentials.credential(for: lane) }
  }

  private mutating func deal(with chunk: Chunk) throws {
    // A node that is only slow renews its lease, rather than send the chunk a second time.
    guard budget.held[chunk.id] != chunk.epoch else {
      return try records.chunks.postpone(chunk, as: .leased, until: leaseEnd)
    }
    guard var due = try load(chunk) else {
      try records.chunks.delete(chunk)
      return
    }
    if due.progress.haltEndsAt ?? .max <= now { due.progress.haltReason = nil }
    switch due.step(at: now) {
    case .drop: try replace(&due, with: [])
    case .plan: try plan(&due)
    case .wait(let state, let time): try putBack(due.chunk, as: state, until: time)
    case .cut: try cut(&due)
    case .split(let members, let size): try replace(&due, with: chunk.lists(of: members, atMost: size, dueAt: now))
    case .lease: if budget.admits(chunk) { try lease(chunk, of: &due) }
    }
    try store(due)
  }

  private mutating func load(_ chunk: Chunk) throws -> DueChunk? {
    let preparation = preparations[chunk.id]
    guard let message = try preparation?.message ?? cache.message(chunk.messageID, in: records),
      let progress = progresses[message.id],
      let app = try apps[message.appID] ?? records.apps.app(id: message.appID)
    else { return nil }
    apps[app.id] = app
    return DueChunk(
      chunk: chunk, progress: progress, credential: credentials[chunk.lane], message: message, app: app,
      preparation: preparation)
  }

  private mutating func store(_ due: DueChunk) throws {
    if due.progress != progresses[due.message.id] { try records.messages.save(due.progress, of: due.message.id) }
    progresses[due.message.id] = due.progress
    guard let credential = due.credential, credential != credentials[credential.lane] else { return }
    try records.credentials.save(credential)
    credentials[credential.lane] = credential
  }

  mutating func replace(_ due: inout DueChunk, with chunks: [Chunk]) throws {
    try records.chunks.delete(due.chunk)
    try records.chunks.insert(chunks)
    try due.progress.finishIfDone(due.message.id, of: due.app.id, in: records)
    hasMovedAny = true
  }

  private mutating func plan(_ due: inout DueChunk) throws {
    let reach = try due.preparation?.reach ?? Reach(of: due.message, in: records)
    due.progress.begin(due.message, reaching: reach)
    result.plannedApps.insert(due.app.id)
    try replace(&due, with: Chunk.plan(for: due.message, reaching: reach, at: now))
    result.hasMore = true
  }

  private mutating func handOut(_ chunk: Chunk) throws {
    guard budget.admitsPreparation(for: chunk.share) else {
      if chunk.rank != .unplanned { try putBack(chunk, as: .waiting, until: now + .seconds(0.25)) }
      return
    }
    budget.preparing[chunk.share, default: 0] += 1
    result.unprepared.append(try putBack(chunk, as: .leased, until: leaseEnd))
  }

  @discardableResult private mutating func putBack(_ due: Chunk, as state: Chunk.State, until time: Timestamp) throws
    -> Chunk
  {
    var chunk = due
    chunk.state = state
    chunk.dueAt = time
    chunk.epoch += 1
    try records.chunks.save(&chunk)
    hasMovedAny = true
    return chunk
  }

  mutating func lease(_ waiting: Chunk, of due: inout DueChunk) throws {
    var chunk = waiting
    chunk.state = .leased
    chunk.dueAt = leaseEnd
    chunk.epoch += 1
    try records.chunks.save(&chunk)
    hasMovedAny = true
    try planNewcomers(to: &due)
    var roster: Roster?
    do {
      if chunk.isUrgent { roster = try Roster(for: Turn(chunk: chunk, message: due.message, records: records)) }
    } catch is NeedsScan {
      // It is read after the claim, as a campaign's is.
    }
    let lease = Lease(chunk: chunk, message: due.message, app: due.app, credential: due.credential, roster: roster)
    if let roster, roster.recipients.isEmpty { return try settle(lease, roster: roster, of: &due) }
    result.leases.append(lease)
    budget.spend(on: lease)
    guard let quota = due.quota(at: now), var credential = due.credential else { return }
    quota.spend(chunk.size, of: &credential, at: now)
    due.credential = credential
  }

  /// Ends a lease at once, so that no newer message waits for it.
  private mutating func settle(_ lease: Lease, roster: Roster, of due: inout DueChunk) throws {
    try records.chunks.delete(lease.chunk)
    let completion = Completion(lease: lease, roster: roster, verdicts: [], sentAt: now)
    result.settled.append((lease, try completion.record(in: records, progress: &due.progress)))
  }

  /// Each time that a send by local time goes on, it looks at the subscriptions that have been made since it last did.
  private mutating func planNewcomers(to due: inout DueChunk) throws {
    guard let seen = due.progress.plannedThrough else { return }
    let highest = try records.audiences(of: due.app.id).highestID()
    guard highest > seen else { return }
    try records.chunks.insert(Chunk.newcomers(seen + 1...highest, to: due.message, at: now))
    due.progress.plannedThrough = highest
    result.hasMore = true
  }
}
