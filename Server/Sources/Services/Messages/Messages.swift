import Gateways
import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// A message as a caller hands it in.
package struct Submission: Sendable {
  /// The server gives it its id, app and time.
  package var message: Message
  /// Tokens that its audience lists. Each that is new becomes the device of a new anonymous user.
  package var devices: [(platform: Platform, address: DeviceAddress)] = []
  /// Whether to store it even if it reaches nobody.
  package var keepsEmpty = false

  package init(_ message: Message) { self.message = message }
}

/// Takes messages in, and stops or resumes them.
package struct Messages: Sendable {
  package enum Acceptance: Sendable {
    case stored(AcceptedMessage)
    /// Its idempotency key was seen before; this is the earlier message.
    case repeated(AcceptedMessage)
    /// Nobody can be reached, so nothing was stored.
    case nobody
  }

  package struct Preview: Sendable {
    package let recipients: [PushTransport: Int]
    /// The bytes on each transport that it can take, or why it would be refused there.
    package let sizes: [(transport: PushTransport, bytes: Result<Int?, Problem>)]
  }

  /// A message that a transaction has stored.
  struct Insertion: Sendable {
    let message: Message
    let accepted: AcceptedMessage
    let start: (@Sendable () -> Void)?

    var id: RowID { message.id }
  }

  /// How many devices are made from raw tokens in one transaction.
  private static let deviceSlice = 20

  let store: any Store
  let queue: any MessageQueue
  let scale: any PushScale
  let replays: Replays
  let queueLimit: Int

  /// Checks a message and stores it. When this returns, it is on disk.
  package func submit(_ submission: Submission, in app: App) async throws -> Acceptance {
    let message: Packed<Message>
    do {
      message = try await Background.run(if: submission.message.content.isLengthy) {
        try checked(submission.message, in: app)
      }
    } catch {
      // A repeat gets the first answer, whatever is wrong with it now.
      guard let earlier = try await earlier(withKey: submission.message.idempotencyKey, in: app) else { throw error }
      return .repeated(earlier)
    }
    for devices in submission.devices.batches(of: Self.deviceSlice) {
      try await store.edit(in: app) { try Self.add(devices, to: $0) }
    }
    let share = message.record.storedBytes <= Records.largestQuickRow ? Share(.accepting, of: app.id) : .current
    do {
      return try await share.run {
        try await accept(message, keepsEmpty: submission.keepsEmpty, counted: nil)
      }
    } catch is NeedsScan {
      let reach = try await store.read { try Reach(of: message.record, in: $0) }
      return try await accept(message, keepsEmpty: submission.keepsEmpty, counted: reach)
    }
  }

  /// The message that was accepted under an idempotency key.
  package func earlier(withKey key: String?, in app: App) async throws -> AcceptedMessage? {
    guard let key else { return nil }
    return try await store.read { try $0.messages.accepted(idempotencyKey: key, in: app.id) }
  }

  /// What sending would come to. With no content, it only counts.
  package func preview(_ given: Content?, to audience: Audience, in app: App) async throws -> Preview {
    let content = given?.completed(by: app.settings)
    let transports = content?.transports ?? PushTransport.allCases
    let counts = try await store.read { try $0.audiences(of: app.id).count(.all([audience, .reachable])) }
    let sizes = await Background.run {
      content.map { content in
        transports.map { transport in
          let bytes = Result { try scale.sizes(of: content, on: [transport])[transport] }
          return (transport, bytes.mapError { $0 as? Problem ?? Problem("\($0)") })
        }
      }
    }
    return Preview(recipients: counts.filter { transports.contains($0.key) }, sizes: sizes ?? [])
  }

  /// Stops what has not yet been sent.
  package func cancel(_ uuid: String, in app: App) async throws {
    try await change(uuid, in: app) { id, progress, records in
      guard progress.completedAt == nil || progress.isCanceled else {
        throw Problem("Notification has already been sent to all recipients").because(.tooLate)
      }
      try progress.cancel(id, of: app.id, in: records)
    }
  }

  /// Carries on with a message that was halted, and takes its rejected tokens to be dead.
  package func resume(_ uuid: String, in app: App) async throws {
    try await change(uuid, in: app) { _, progress, records in
      guard progress.haltReason != nil else { throw Problem("The message is not halted.").because(.tooLate) }
      progress.haltReason = nil
      progress.haltEndsAt = nil
      progress.trustsRejections = true
      try Chore(.unparkChunks, in: app.id).begin(in: records)
    }
  }

  func checked(_ given: Message, in app: App) throws -> Packed<Message> {
    guard queue.backlog(of: app.id) < queueLimit else {
      throw Problem(
        .unavailable, "Service temporarily unavailable: the queue is at its limit of \(queueLimit) messages.",
        retryAfter: 5)
    }
    var message = given
    message.appID = app.id
    message.createdAt = store.clock.now
    message.uuid = .newUUID(at: message.createdAt)
    message.content = given.content.completed(by: app.settings)
    if let name = message.name { try Limits.check(name, "name") }
    let packed = try Packed(message)
    try scale.check(packed.record)
    return packed
  }

  /// - Parameter counted: Whom it reaches, where finding that out is too much for the writer.
  private func accept(_ packed: Packed<Message>, keepsEmpty: Bool, counted: Reach?) async throws -> Acceptance {
    let (acceptance, insertion) = try await store.write { records -> (Acceptance, Insertion?) in
      let message = packed.record
      if let key = message.idempotencyKey,
        let earlier = try records.messages.accepted(idempotencyKey: key, in: message.appID)
      {
        return (.repeated(earlier), nil)
      }
      if let topic = message.topic { _ = try records.topics(of: message.appID).require(topic) }
      let reach = try counted ?? Reach(of: message, in: records)
      guard keepsEmpty || !reach.counts.isEmpty || message.isScheduled(after: records.now) else {
        return (.nobody, nil)
      }
      let inserted = try insert(packed, reaching: reach, isAlone: true, in: records)
      return (.stored(inserted.accepted), inserted)
    }
    if let insertion { setGoing(insertion) }
    return acceptance
  }

  /// Once its transaction has committed.
  func setGoing(_ insertion: Insertion) {
    queue.didAccept(insertion.message, recipients: insertion.accepted.recipients)
    insertion.start?()
  }

  func insert(_ packed: Packed<Message>, reaching reach: Reach, isAlone: Bool, in records: Records) throws -> Insertion
  {
    var message = packed.record
    let isScheduled = message.isScheduled(after: records.now)
    let isEmpty = reach.counts.isEmpty && !isScheduled
    var progress = MessageProgress()
    progress.begin(message, reaching: reach)
    if isEmpty { progress.completedAt = records.now }
    message.id = try records.messages.insert(packed, progress: progress)
    let members = isScheduled ? nil : reach.members?.values.flatMap { $0.map(\.subscription) }
    try records.replacements.add(message, members: members)
    if isEmpty { records.feed.add(Happening(.messageCompleted, in: message.appID, of: message.id)) }
    let start =
      isEmpty ? nil : try queue.enqueue(message, reach: isScheduled ? nil : reach, isAlone: isAlone, in: records)
    if !message.audience.isListed { try records.audit(of: message.appID).note(.campaignSent, of: message.uuid) }
    return Insertion(message: message, accepted: AcceptedMessage(message, recipients: progress.targeted), start: start)
  }

  private static func add(_ devices: [(platform: Platform, address: DeviceAddress)], to directory: Directory) throws {
    for device in devices where try directory.subscription(at: device.address) == nil {
      var subscription = Subscription(platform: device.platform, at: directory.now)
      subscription.address = device.address
      try directory.save(&subscription, for: directory.makeAnonymousUser())
    }
  }

  private func change(
    _ uuid: String, in app: App, _ edit: @escaping @Sendable (RowID, inout MessageProgress, Records) throws -> Void
  ) async throws {
    try await store.write { records in
      let id = try records.messages.require(uuid, in: app)
      var progress = try records.messages.lockedProgress(of: id) ?? MessageProgress()
      try edit(id, &progress, records)
      try records.messages.save(progress, of: id)
    }
    try await Chores(store: store).finish(in: app.id)
    queue.wake()
  }
}

extension Content {
  /// This content, with what it leaves to the app's settings filled in.
  func completed(by settings: App.Settings) -> Content {
    var content = self
    if putsDataAtRoot == nil, settings.putsDataAtRoot { content.putsDataAtRoot = true }
    if shortensText == nil, settings.shortensText { content.shortensText = true }
    return content
  }

  /// Whether encoding it in every language takes a while.
  fileprivate var isLengthy: Bool { textBytes > 2 << 10 }
}
