import Model
@_spi(Server) import PushwireCore
import Storage
import Support

extension Messages {
  package typealias BatchResult = Result<AcceptedMessage, Problem>

  private typealias Checked = Result<Packed<Message>, Problem>
  private typealias Counted = Result<(message: Packed<Message>, reach: Reach), Problem>

  /// The limits on each message and on their number would multiply, so these are on the product.
  private static let mostNames = 20_000
  private static let mostCampaigns = 20
  /// In one commit.
  private static let mostAtOnce = 100
  /// What a listed device counts as, since it may get a row for each of the message's tags.
  private static let memberBytes = 1_000

  /// Stores those of some messages that are good, in order and a slice at a time.
  ///
  /// Each slice's answers are stored with it, so a repeat gets them and goes on where the first request stopped.
  /// - Parameter answer: Puts one message's result into words. It may be called again.
  package func submit(
    batch: [Result<Message, Problem>], once idempotency: Idempotency?, in app: App,
    answer: @escaping @Sendable (BatchResult) -> PushJSON
  ) async throws -> (answers: [PushJSON], isRepeat: Bool) {
    try Self.checkSize(of: batch.compactMap { try? $0.get().audience })
    let checked = try await Background.run {
      try batch.map { given in try Self.refusable { try self.checked(given.get(), in: app) } }
    }
    var answers: [PushJSON] = []
    var key = idempotency
    var isRepeat = true
    while answers.count < checked.count {
      let rest = checked[answers.count...]
      do {
        let slice = try await store(Self.count(rest, in: store), once: key, answer: answer)
        answers += slice.answers
        key = key?.following(.array(slice.answers))
        isRepeat = isRepeat && slice.isRepeat
      } catch let problem as Problem where idempotency == nil && !answers.isEmpty {
        // With no key, asking again for the whole batch would send its first messages twice.
        answers += rest.map { answer($0.flatMap { _ in .failure(problem) }) }
      }
    }
    return (answers, isRepeat)
  }

  private static func checkSize(of audiences: [Audience]) throws {
    guard audiences.reduce(0, { $0 + $1.names.count }) <= mostNames,
      audiences.count(where: { !$0.isListed }) <= mostCampaigns
    else {
      throw Problem("A batch may name at most \(mostNames) recipients, and hold at most \(mostCampaigns) campaigns.")
    }
  }

  /// Finds whom the first few reach: as many as make a short write.
  private static func count(_ messages: ArraySlice<Checked>, in store: any Store) async throws -> [Counted] {
    try await store.read { records in
      try records.beginScan()
      let slice = try Slice<Counted, Checked>(at: messages, limit: mostAtOnce, bytes: bytes) { checked in
        try refusable {
          let message = try checked.get()
          if let topic = message.record.topic { _ = try records.topics(of: message.record.appID).require(topic) }
          return (message, try Reach(of: message.record, in: records))
        }
      }
      return slice.items
    }
  }

  private static func bytes(of counted: Counted) -> Int {
    guard let (message, reach) = try? counted.get() else { return 0 }
    return message.record.storedBytes + (reach.members == nil ? 0 : memberBytes * reach.counts.total)
  }

  /// The answers that were stored under the key may be for more messages than these, or fewer.
  private func store(_ slice: [Counted], once key: Idempotency?, answer: @escaping @Sendable (BatchResult) -> PushJSON)
    async throws -> (answers: [PushJSON], isRepeat: Bool)
  {
    let (answers, results) = try await store.write { records -> ([PushJSON], [BatchResult]?) in
      if let key, let earlier = try replays.begin(key, in: records) {
        return (try (earlier["results"]?.array?.nonEmpty).orThrow(Idempotency.misuse), nil)
      }
      let results = try slice.map { entry -> BatchResult in
        switch entry {
        case .success(let good):
          .success(try insert(good.message, reaching: good.reach, isAlone: false, in: records).accepted)
        case .failure(let problem): .failure(problem)
        }
      }
      let answers = results.map(answer)
      if let key { try replays.finish(key, with: ["results": .array(answers)], in: records) }
      return (answers, results)
    }
    for case (.success(let entry), .success(let stored)) in zip(slice, results ?? []) {
      queue.didAccept(entry.message.record, recipients: stored.recipients)
    }
    queue.wake()
    return (answers, results == nil)
  }

  /// What is wrong with one message costs only that message.
  private static func refusable<Value>(_ work: () throws -> Value) throws -> Result<Value, Problem> {
    do {
      return .success(try work())
    } catch let problem as Problem where problem.kind == .invalid {
      return .failure(problem)
    }
  }
}
