import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// How the installation is doing. It tells the operator once when the database is in trouble, and once when that ends.
package final class Health: Sendable {
  /// What is true of the whole installation, and the same on every node.
  package struct Status: Sendable {
    package let queue: QueueDepth
    /// How long the oldest due chunk has waited.
    package let queueAge: Timestamp
    package let apps: [(app: App, credentials: [StoredCredential])]
  }

  package enum Condition: Sendable, Equatable {
    case good
    /// Writes may go on for a while, in space that the database already has.
    case full
    /// The cause is for the operator.
    case unwritable(String)
    case unreachable(String)
  }

  private struct State {
    var condition = Condition.good
    var probe: Task<Condition, Never>?
    var refusedWrites = 0
    var isDiskFull = false
  }

  /// A little over the time after which the store gives a look-up up.
  private static let patience = Duration.milliseconds(3_500)
  /// More than a message takes, so that it fails for as long as they would.
  private static let probeText = String(repeating: "x", count: 128 << 10)

  private let store: any Store
  private let log: Log
  private let state = Locked(State())

  init(store: any Store, log: Log) {
    self.store = store
    self.log = log
  }

  /// How many write transactions this node has committed.
  package var commitCount: Int { store.commitCount }

  /// Answers within a few seconds, whatever the database does.
  package func check() async -> Condition {
    let probe = state.withLock { state in
      let probe = state.probe ?? Task.detached { await self.probe() }
      state.probe = probe
      return probe
    }
    let (answers, answer) = AsyncStream.makeStream(of: Condition.self)
    Task { answer.yield(await probe.value) }
    let timer = Task {
      try await Task.sleep(for: Self.patience)
      answer.yield(note(.unreachable("It is not answering.")))
    }
    defer { timer.cancel() }
    return await answers.first { _ in true } ?? .good
  }

  /// Keeps checking until it is canceled, so that trouble is logged though nobody asks.
  package func watch() async {
    async let disk: Void = Self.every(.seconds(3), lookAtDisk)
    await Self.every(.seconds(1)) { _ = await check() }
    await disk
  }

  package func status() async throws -> Status {
    try await store.read { records in
      let depth = try records.queue.depth()
      let apps = try records.apps.all().map { ($0, try records.credentials.all(of: $0.id)) }
      return Status(queue: depth, queueAge: records.now - (depth.oldestDue ?? records.now), apps: apps)
    }
  }

  private static func every(_ interval: Duration, _ work: () async -> Void) async {
    while (try? await Task.sleep(for: interval)) != nil { await work() }
  }

  /// Not for each check, which anybody can ask for. Other trouble is the probe's to find.
  private func lookAtDisk() async {
    guard let isFull = try? await store.read({ try $0.isDiskFull() }) else { return }
    state.withLock { $0.isDiskFull = isFull }
  }

  private func probe() async -> Condition {
    defer { state.withLock { $0.probe = nil } }
    do {
      _ = try await store.read { try $0.settings.value(of: "") }
    } catch {
      return note(.unreachable("\(error)"))
    }
    if state.withLock(\.isDiskFull) { return note(.full) }
    // A write can be refused for many reasons, so one of our own decides. While all goes well there is none.
    let refused = store.refusedWriteCount
    guard state.withLock({ $0.condition != .good || $0.refusedWrites != refused }) else { return .good }
    do {
      for text in [Self.probeText, ""] { try await store.write { try $0.settings.set("probe", to: text) } }
    } catch {
      return note(.unwritable("\(error)"))
    }
    state.withLock { $0.refusedWrites = refused }
    return note(.good)
  }

  private func note(_ condition: Condition) -> Condition {
    let wasGood = state.withLock { state in
      defer { state.condition = condition }
      return state.condition == .good
    }
    switch condition {
    case .good: if !wasGood { log.info("The database works again.") }
    case .full: if wasGood { log.error("The database's disk is full, so sends may be refused at any moment.") }
    case .unwritable(let cause):
      if wasGood { log.error("The database takes no writes, so sends are refused. \(cause)") }
    case .unreachable(let cause):
      if wasGood { log.error("The database is out of reach, so requests are refused. \(cause)") }
    }
    return condition
  }
}
