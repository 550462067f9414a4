import Model
@_spi(Server) import PushwireCore
import Services
import Storage
import Support

/// Keeps a node at work: it claims chunks, has them sent, and stores what came of them.
package actor Dispatcher {
  package struct Settings: Sendable {
    /// After this long, another node takes over a chunk.
    package var leaseSeconds = 30.0
    /// How often to look for work that this node was not told of.
    package var pollSeconds = 0.1
    package var lifetimes = Lifetimes()
    /// How long after a halt its credential is first probed.
    package var probeSeconds = 15.0

    package init() {}
  }

  private let store: any Store
  private let intake: Intake
  private let courier: Courier
  private let prober: Prober
  private let errands: Errands
  private let settings: Settings
  private let log: Log
  private var prepared: [Preparation] = []
  private var claiming: Task<Void, Never>?
  private var chores: [Task<Void, Never>] = []
  private var isStopping = false
  private var lastFailure: String?

  package init(
    store: any Store, intake: Intake, courier: Courier, webhooks: WebhookSender, settings: Settings, log: Log
  ) {
    prober = Prober(store: store, courier: courier, firstWait: settings.probeSeconds, log: log)
    errands = Errands(prober: prober, webhooks: webhooks)
    self.store = store
    self.intake = intake
    self.courier = courier
    self.settings = settings
    self.log = log
  }

  package func start() async throws {
    if !store.isShared {
      try await store.write { records in
        try records.queue.releaseLeases()
        try records.webhooks.releaseAll()
      }
    }
    intake.express.exchange(ExpressLane(leaseSeconds: settings.leaseSeconds, isShared: store.isShared, send: send))
    claiming = Task { for await _ in intake.signals { await claim() } }

    chores = [
      repeating(every: 0.5, errands.startProbes),
      repeating(every: 0.2, errands.startWebhooks),
      Task { [courier, prober] in
        for await (lane, reason) in courier.goAways { try? await prober.note(goAway: reason, in: lane) }
      },
      repeating(every: settings.pollSeconds) { [intake] in intake.wake() },
      repeating(every: 1) { [intake, store] in try await intake.recount(in: store) },
      repeating(every: 5) { [store] in try await Share(.upkeep).run { try await Chores(store: store).finish() } },
      repeating(every: 600, prune),
      repeating(every: 2) { [store] in try await MessageIndex(store: store).catchUp() },
    ]
  }

  /// Looks for work now, and says when there next is any. That is no later than now while something is being sent.
  ///
  /// - Parameter app: Nil for all.
  package nonisolated func nextWork(in app: RowID?) async throws -> Timestamp? {
    intake.wake()
    try await errands.startProbes()
    try await errands.startWebhooks()
    guard errands.areIdle(in: app) else { return 0 }
    let next = try await store.read { try $0.queue.nextWork(in: app) }
    return errands.areIdle(in: app) ? next : 0
  }

  @Sendable package nonisolated func prune() async throws {
    try await Share(.upkeep).run(Retention(store: store, lifetimes: settings.lifetimes).run)
  }

  /// Takes no more work, and waits until what is on its way has been answered and stored.
  package func drain() async {
    isStopping = true
    intake.close()
    for chore in chores { chore.cancel() }
    for chore in chores { await chore.value }
    await claiming?.value
    while intake.load.withLock(\.leaseCount) > 0 { try? await Task.sleep(for: .milliseconds(10)) }
    courier.close()
  }

  private func repeating(every seconds: Double, _ work: @escaping @Sendable () async throws -> Void) -> Task<
    Void, Never
  > {
    Task.detached { [self] in
      while !Task.isCancelled {
        do { try await work() } catch { await report(error) }
        try? await Task.sleep(for: .seconds(seconds))
      }
    }
  }

  private func claim() async {
    guard !isStopping else { return }
    let ready = prepared
    let stopwatch = ContinuousClock.now
    do {
      var claimed = try await store.write { [budget = intake.load.withLock(\.budget), intake, settings] in
        try Claim.run(on: $0, budget: budget, prepared: ready, cache: intake.cache, leaseSeconds: settings.leaseSeconds)
      }
      forget(ready.map(\.chunk))
      if claimed.leases.contains(where: { $0.roster?.cappedTopic != nil }) {
        // If this fails, each lease does it for itself.
        claimed.leases = (try? await store.write(claimed.leases.capped)) ?? claimed.leases
      }
      rest(claimed.plannedApps, after: .now - stopwatch)
      start(claimed)
    } catch let failure as Claim.Failure {
      forget(ready.map(\.chunk).filter { $0.id == failure.chunk.id })
      await setAside(ready.first { $0.chunk.id == failure.chunk.id }?.chunk ?? failure.chunk, because: failure.cause)
    } catch {
      report(error)
    }
  }

  /// Claims serve every app and cannot rest. So a crowd of scheduled messages does, by being left out of them.
  private func rest(_ apps: Set<RowID>, after work: Duration) {
    let factor = apps.isEmpty ? 0 : store.restFactor(of: Share(.upkeep))
    guard factor > 0 else { return }
    intake.load.withLock { $0.resting.formUnion(apps) }
    Task.detached { [intake] in
      // It takes a second claim to lease what this one has planned.
      try? await Task.sleep(for: min(Share.longestRest, work * 2 * factor))
      intake.load.withLock { $0.resting.subtract(apps) }
      intake.wake()
    }
  }

  private func start(_ claimed: Claim.Result) {
    for lease in claimed.leases {
      intake.load.withLock { $0.take(lease) }
      send(lease)
    }
    for (share, chunks) in Dictionary(grouping: claimed.unprepared, by: \.share) {
      for chunk in chunks { intake.load.withLock { $0.beginPreparing(chunk) } }
      Task.detached { await share.run { await self.prepare(chunks) } }
    }
    for (lease, result) in claimed.settled { intake.observe(.finished(lease, result, seconds: 0)) }
    if claimed.hasMore { intake.wake() }
  }

  private func prepare(_ chunks: [Chunk]) async {
    for chunk in chunks {
      let preparation = await persistently(for: chunk) { [store, intake] in
        try await store.read { try Preparation(for: chunk, cache: intake.cache, records: $0) }
      }
      if let preparation { prepared.append(preparation) } else { intake.load.withLock { $0.endPreparing(chunk) } }
      intake.wake()
    }
  }

  private func forget(_ chunks: [Chunk]) {
    guard !chunks.isEmpty else { return }
    prepared.removeAll { chunks.contains($0.chunk) }
    for chunk in chunks { intake.load.withLock { $0.endPreparing(chunk) } }
    intake.wake()
  }

  @Sendable private nonisolated func send(_ lease: Lease) {
    Task.detached {
      let isHealthy = await lease.chunk.share.run { await self.deliver(lease) }
      await self.finish(lease, isHealthy: isHealthy)
    }
  }

  /// Says whether the gateway answered.
  private nonisolated func deliver(_ lease: Lease) async -> Bool {
    guard let roster = await roster(for: lease) else { return false }
    let sentAt = store.clock.now
    // An expired lease starts no send, and one that starts has time for its answer.
    let startBy = lease.chunk.dueAt - .seconds(settings.leaseSeconds / 3)
    let completion = await Background.run(if: lease.roster == nil || lease.weight > 10) {
      let verdicts = await courier.send(lease, to: roster, at: store.clock.now, startBy: startBy) {
        intake.observe(.encoded(lease.message, $0))
      }
      return Completion(lease: lease, roster: roster, verdicts: verdicts, sentAt: sentAt)
    }
    let seconds = Double(store.clock.now - sentAt) / 1_000
    if let result = await persistently(for: lease.chunk, { try await store.write(completion.store) }) {
      intake.observe(.finished(lease, result, seconds: seconds))
      for alert in result.alerts { log.error(alert) }
    }
    return completion.answers.isHealthy
  }

  private nonisolated func roster(for lease: Lease) async -> Roster? {
    await persistently(for: lease.chunk) {
      let roster =
        if let known = lease.roster { known } else {
          try await store.read { try Roster(for: Turn(chunk: lease.chunk, message: lease.message, records: $0)) }
        }
      return roster.cappedTopic == nil ? roster : try await store.write { try roster.capped(for: lease, in: $0) }
    }
  }

  /// Outlasts a full disk or a database that is away. The lease's share of the budget stays spent meanwhile,
  /// so no more is sent than can be recorded.
  private nonisolated func persistently<Value: Sendable>(for chunk: Chunk, _ work: @Sendable () async throws -> Value)
    async
    -> Value?
  {
    while true {
      do {
        return try await work()
      } catch let problem as Problem where problem.kind == .unavailable {
        await report(problem)
        guard await !isStopping else { return nil }
        try? await Task.sleep(for: .milliseconds(250))
      } catch {
        await setAside(chunk, because: error)
        return nil
      }
    }
  }

  /// A fault that is not the database being away will come again, and must not hold up other messages.
  private nonisolated func setAside(_ chunk: Chunk, because error: any Error) async {
    log.error("A part of the message in row \(chunk.messageID) cannot be sent, and is tried again in an hour: \(error)")
    try? await store.write { try $0.chunks.postpone(chunk, as: .waiting, until: $0.now + .seconds(3_600)) }
  }

  private func finish(_ lease: Lease, isHealthy: Bool) {
    let chunk = lease.chunk
    let isBusy = intake.load.withLock { load in
      load.release(lease, isHealthy: isHealthy)
      return load.isBusyWithUrgentWork(chunk.lane)
    }
    if isHealthy { lastFailure = nil }
    // An urgent chunk frees too little to be worth a claim of its own, unless its lane was full.
    if !chunk.isUrgent || isBusy { intake.wake() }
  }

  private func report(_ error: any Error) {
    guard lastFailure != "\(error)" else { return }
    lastFailure = "\(error)"
    log.error("Sending waits for the database: \(error)")
  }
}
