import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// Starts, updates and ends Live Activities. Each of these is a message, with counts and traces like any other.
package struct LiveActivities: Sendable {
  private enum Step: Sendable {
    /// A slice of the last start's invitations had to come first.
    case invited
    case repeated(AcceptedMessage)
    case stored(Messages.Insertion, hasInvitations: Bool)
  }

  /// An activity that is on more devices is sent to as a campaign.
  private static let mostListed = 100

  let store: any Store
  let messages: Messages

  /// When this returns, the message is on disk.
  ///
  /// - Parameters:
  ///   - given: Its content has the activity's push. Only a start's audience is read.
  ///   - isJoinable: For a start that lists its audience, whether other devices get its updates by knowing the id.
  package func submit(_ given: Message, isJoinable: Bool = false, in app: App) async throws -> AcceptedMessage {
    let push = try given.content.liveActivity.orThrow(Problem(.failure, "The message is not a Live Activity's."))
    try Self.check(push)
    var draft = given
    if push.stage != .started { draft.audience = .showing(push.activityID) }
    let message = try await Background.run { try messages.checked(draft, in: app).record }
    do {
      return try await accept(message, push, isJoinable: isJoinable, counted: nil)
    } catch is NeedsScan {
      let reach = try await store.read { try Reach(of: message, in: $0) }
      return try await accept(message, push, isJoinable: isJoinable, counted: reach)
    }
  }

  private static func check(_ push: LiveActivityPush) throws {
    try Limits.check(push.activityID, "An activity's id")
    guard case .start(let type, let attributes) = push.event else { return }
    try Limits.check(type, "The attributes' type")
    guard attributes[LiveActivityPush.idAttribute] == nil else {
      throw Problem("The attribute \(LiveActivityPush.idAttribute) is set by the server, to the activity's id.")
        .pointing(at: "/attributes/\(LiveActivityPush.idAttribute)")
    }
  }

  private func accept(_ checked: Message, _ push: LiveActivityPush, isJoinable: Bool, counted: Reach?) async throws
    -> AcceptedMessage
  {
    while true {
      switch try await store.write({ try step(checked, push, isJoinable: isJoinable, counted: counted, in: $0) }) {
      case .invited: messages.queue.wake()
      case .repeated(let earlier): return earlier
      case .stored(let insertion, let hasInvitations):
        messages.setGoing(insertion)
        // It has been accepted whatever happens now, and the chore takes up what is left.
        if hasInvitations { try? await finishInvitations(of: insertion.message) }
        return insertion.accepted
      }
    }
  }

  private func finishInvitations(of start: Message) async throws {
    var hasMore = true
    while hasMore {
      hasMore = try await store.write { try Invitations(start: start.id, app: start.appID, records: $0).doSlice() }
      messages.queue.wake()
    }
  }

  private func step(
    _ checked: Message, _ push: LiveActivityPush, isJoinable: Bool, counted: Reach?, in records: Records
  ) throws -> Step {
    let table = records.liveActivities(of: checked.appID)
    try table.lock(push.slot, alone: true)
    let known = try table.activity(in: push.slot)
    if let known, known.stage == .started {
      let earlier = Invitations(start: known.latestMessage, app: checked.appID, records: records)
      if try earlier.invite(to: known) { return .invited }
    }
    if let earlier = try Self.earlierAnswer(to: checked, push, after: known, in: records) { return .repeated(earlier) }
    try Self.requireKey(of: checked.appID, in: records)

    var activity = known ?? LiveActivity(slot: push.slot)
    var message = try Self.following(activity, checked, in: records)
    // It has only now been given the last state.
    if push.state == nil { _ = try messages.scale.sizes(of: message.content, on: [.apns]) }
    if push.stage != .started, counted == nil,
      let few = try Self.fewDevices(showing: activity, of: checked.appID, in: records)
    {
      message.audience = .listed(.subscriptions(few))
    }
    let reach = try counted ?? Reach(of: message, in: records)
    let invites = push.stage == .started && message.audience.isListed
    guard !invites || reach.members != nil else {
      throw Problem("A start can list at most \(Reach.mostMembers) devices. Start it for a segment instead.")
    }
    // What waits for a token has been replaced, and its trace is to say so now.
    try records.queue.hastenParked(of: activity.latestMessage)
    let insertion = try messages.insert(Packed(message), reaching: reach, isAlone: false, in: records)

    activity.sendBy = message.createdAt + .seconds(message.content.timeToLive(on: .apns))
    if push.stage == .started {
      if activity.stage == .ended { activity.restart(with: insertion.id) }
      // A later start cannot shut out the devices that have been getting it.
      let mayBePrivate = known == nil || activity.stage == .ended || activity.isPrivate
      activity.isPrivate = mayBePrivate && invites && !isJoinable
    }
    activity.stage = push.stage
    activity.latestMessage = insertion.id
    activity.timestamp = activity.nextTimestamp(at: message.createdAt)
    activity.updatedAt = message.createdAt
    try table.save(activity)
    if invites { try Invitations(start: insertion.id, app: checked.appID, records: records).begin(for: activity) }
    return .stored(insertion, hasInvitations: records.hasLeftChores)
  }

  /// Their ids, or nil if there are many.
  private static func fewDevices(showing activity: LiveActivity, of app: RowID, in records: Records) throws -> [String]?
  {
    guard let tokens = try records.liveActivities(of: app).tokens(showing: activity), tokens.count <= mostListed else {
      return nil
    }
    return try records.subscriptions(of: app).summaries(of: tokens.map(\.subscription)).values.map(\.uuid).sorted()
  }

  /// A repeat gets the first answer, and so does a second end while the first may still arrive.
  /// Nothing else may follow an end but a start.
  private static func earlierAnswer(
    to message: Message, _ push: LiveActivityPush, after activity: LiveActivity?, in records: Records
  ) throws -> AcceptedMessage? {
    if let key = message.idempotencyKey,
      let earlier = try records.messages.accepted(idempotencyKey: key, in: message.appID)
    {
      return earlier
    }
    guard let activity, activity.hasEnded(at: records.now), push.stage != .started else { return nil }
    if push.stage == .ended, records.now > activity.sendBy { return nil }
    guard push.stage == .ended, let end = try records.messages.accepted(id: activity.latestMessage) else {
      throw Problem("The activity has ended. Start it again, or use a new id.").because(.tooLate)
    }
    return end
  }

  private static func requireKey(of app: RowID, in records: Records) throws {
    guard try records.credentials.unlocked(for: Lane(app: app, transport: .apns))?.summary["kind"] == "certificate"
    else { return }
    throw Problem("APNs takes a Live Activity's push only with a key, and the app has a certificate. Upload a .p8 key.")
  }

  /// The message as the newest of its activity, whichever node's clock the last was accepted by.
  private static func following(_ activity: LiveActivity, _ given: Message, in records: Records) throws -> Message {
    var message = given
    message.createdAt = max(given.createdAt, activity.updatedAt)
    guard var push = given.content.liveActivity else { return message }
    push.timestamp = (activity.nextTimestamp(at: message.createdAt) * 1_000).date
    // Apple asks for a state in an end too.
    push.state = try push.state ?? records.messages.content(of: activity.latestMessage)?.liveActivity?.state
    message.content.liveActivity = push
    return message
  }
}
