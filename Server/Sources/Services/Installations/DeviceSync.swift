import Gateways
import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// One request's changes. They are applied in memory, and stored only when the device changes hands, and at the end.
struct DeviceSync {
  /// Once it has done this much, counted in tags, the other changes are left for the next request.
  private static let mostWork = 1_000
  /// What storing the device and its user counts as.
  private static let storingWork = 50

  private let reservedTags: ReservedTags
  /// Nil where a login needs no proof.
  private let logins: LoginTokens?
  private let directory: Directory
  private let topics: [Topic]
  private var subscription: Subscription
  private var user: User
  /// The size of the user's tags, once it has been needed.
  private var tagBytes: Int?
  private var work = 0
  private var storedUser: User
  private var refused: [SyncResult.Refusal] = []
  private var blocked: SyncResult.Refusal?
  private let changes: [ScreenedChange]
  private let original: Subscription

  init(
    _ changes: [ScreenedChange], to subscription: Subscription, reservedTags: ReservedTags, logins: LoginTokens?,
    directory: Directory
  ) throws {
    self.changes = changes
    self.reservedTags = reservedTags
    original = subscription
    self.logins = logins
    self.directory = directory
    self.subscription = subscription
    topics = try directory.records.topics(of: directory.app).all()
    // Most requests only tell of a session, and a user may have a thousand tags.
    user = try directory.owner(of: subscription, withTags: changes.contains(where: \.needsTags))
    storedUser = user
  }

  /// Nil unless the backend has vouched for somebody.
  var knownUser: RowID? { user.isAnonymous ? nil : user.id }

  /// What it holds for nobody whom the backend has vouched for.
  var anonymousKilobytes: Int {
    user.isAnonymous ? (user.bytes + (subscription.address?.token.utf8.count ?? 0)) / 1_024 : 0
  }

  mutating func apply() throws {
    for change in changes where change.sequence > subscription.installation?.lastSequence ?? 0 {
      guard work < Self.mostWork else { break }
      do {
        try apply(change)
      } catch let problem as Problem where problem.kind == .invalid {
        let refusal = SyncResult.Refusal(sequence: change.sequence, message: problem.description)
        // What follows a login is meant for that user, and nobody else.
        if case .login = change.kind {
          blocked = refusal
          break
        }
        refused.append(refusal)
      }
      subscription.installation?.lastSequence = change.sequence
    }
  }

  mutating func finish() throws -> SyncResult {
    try storeUser()
    if subscription != original { try directory.store(&subscription) }
    let choices = topics.map { ($0, $0.isWanted(given: user.topics)) }
    return SyncResult(subscription: subscription, topics: choices, refused: refused, blocked: blocked)
  }

  private mutating func apply(_ change: ScreenedChange) throws {
    switch change.kind {
    case .token(let address, let usesPlainFCM): try setToken(address, usesPlainFCM: usesPlainFCM)
    case .login(let externalID, let token, let mark): try logIn(externalID, token: token, mark: mark)
    case .logout: try logOut()
    case .tags(let edits): try setTags(edits, of: change)
    case .topics(let choices): setTopics(choices, sequence: change.sequence)
    case .profile(let language, let timeZone, let appVersion):
      // A device may know of a language or zone that this server does not.
      subscription.language = language.flatMap { try? Spelling.language($0) }
      subscription.timeZone = timeZone.flatMap { try? Spelling.timeZone($0) }
      subscription.appVersion = appVersion?.abbreviated()
    case .session:
      subscription.sessionCount &+= 1
      subscription.lastActive = directory.now
      user.lastActive = directory.now
    case .optOut(let isOptedOut): subscription.consent = Consent(isOptedOut ? .optedOut : .subscribed)
    case .liveActivities(let reported):
      work += 10 * (1 + reported.startTokens.count + reported.tokens.count)
      try directory.setActivityTokens(reported, of: subscription)
    case .unreadable(let reason): throw Problem(reason)
    }
  }

  private mutating func setTags(_ edits: [String: String?], of change: ScreenedChange) throws {
    work += edits.count
    tagBytes = try Limits.check(edits, to: user.tags, bytes: tagBytes ?? TagLimits.size(of: user.tags))
    user.apply(tags: edits)
    if let message = change.refusal { refused.append(.init(sequence: change.sequence, message: message)) }
  }

  private mutating func setTopics(_ choices: [String: Bool], sequence: Int) {
    // Each may add rows to the feed and the timeline.
    work += 3 * choices.count
    let known = Set(topics.map(\.name))
    for (name, choice) in choices where known.contains(name) { user.topics[name] = choice }
    guard let unknown = choices.keys.filter({ !known.contains($0) }).min() else { return }
    // Finding the likeliest name goes through them all, so only the first refusal has one.
    let problem = Problem.unknownTopic(unknown, among: refused.isEmpty ? topics : [])
    refused.append(.init(sequence: sequence, message: problem.description))
  }

  private mutating func logIn(_ externalID: String, token: String?, mark: String?) throws {
    guard mark.map(RecipientMark.isValid) ?? true else {
      throw Problem("A login's mark must be \(RecipientMark.width) hex digits.")
    }
    // Swift takes two spellings of one accent for equal. To the database they are two users.
    if user.externalID?.utf8.elementsEqual(externalID.utf8) != true {
      try logins?.verify(token, for: externalID, at: directory.now)
      try storeUser()
      try move(to: directory.user(externalID: externalID, takingOver: subscription, from: user))
    }
    subscription.mark = mark
  }

  private mutating func logOut() throws {
    subscription.mark = nil
    guard !user.isAnonymous else { return }
    try storeUser()
    try move(to: directory.makeAnonymousUser())
  }

  private mutating func setToken(_ given: GivenAddress, usesPlainFCM: Bool) throws {
    let address = try given.spelled(on: subscription.platform).orThrow(Problem("The change has no token."))
    let transport = subscription.platform.transport(for: address.token)
    if transport == .webPush, address.webKeys == nil { throw Problem("A web subscription needs its p256dh key.") }
    try storeUser()
    if let holder = try directory.subscription(at: address), holder.id != subscription.id { try takeOver(holder) }
    if transport == .webPush { subscription.platform = Platform(endpoint: address.token) }
    subscription.usesPlainFCM = usesPlainFCM
    subscription.register(address, at: directory.now)
    try move(to: user)
  }

  /// A token that is already known keeps its subscription's id and consent.
  private mutating func takeOver(_ holder: Subscription) throws {
    try directory.liveActivities.moveTokens(of: subscription.id, to: holder.id)
    try directory.subscriptions.delete([subscription.id])
    if holder.userID != user.id { try succeed(directory.owner(of: holder), wasInstalled: holder.installation != nil) }
    var merged = holder
    merged.installation = subscription.installation
    merged.mark = subscription.mark
    merged.platform = subscription.platform
    merged.language = subscription.language ?? holder.language
    merged.timeZone = subscription.timeZone ?? holder.timeZone
    merged.appVersion = subscription.appVersion ?? holder.appVersion
    if subscription.isOptedOut { merged.consent = subscription.consent }
    subscription = merged
  }

  /// A token proves no login, so only an anonymous user, whom nothing else leads to, keeps the device.
  private mutating func succeed(_ previous: User, wasInstalled: Bool) throws {
    guard previous.isAnonymous, user.isAnonymous else {
      // An imported user with no external id cannot be logged in to, so their tags come along.
      guard previous.isAnonymous || (previous.externalID == nil && !wasInstalled) else { return }
      user.inherit(topics: previous.topics)
      user.inherit(tags: previous.tags.filter { previous.isAnonymous || !reservedTags.contains($0.key) })
      return try storeUser()
    }
    let newcomer = user
    user = previous
    storedUser = previous
    user.tags = newcomer.tags
    user.jsonTags = []
    user.topics.merge(newcomer.topics) { _, new in new }
    user.inherit(tags: previous.tags)
    user.lastActive = directory.now
    try storeUser()
    try directory.deleteIfAbandoned(newcomer.id)
  }

  private mutating func move(to owner: User) throws {
    try directory.save(&subscription, for: owner)
    user = owner
    tagBytes = nil
    work += Self.storingWork + owner.tags.count
    storedUser = owner
  }

  private mutating func storeUser() throws {
    try directory.save(&user, over: storedUser, from: subscription.id)
    storedUser = user
  }
}
