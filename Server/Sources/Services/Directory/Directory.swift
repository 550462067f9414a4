import Gateways
import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// The rules that every change of one app's users and subscriptions keeps, inside one transaction.
struct Directory {
  let records: Records
  let app: RowID
  /// Whether the changes are a device's own, so that its SDK knows of them.
  var speaksForDevice = false

  var now: Timestamp { records.now }
  var users: some UserRecords { records.users(of: app) }
  var subscriptions: some SubscriptionRecords { records.subscriptions(of: app) }

  func find(_ name: UserName) throws -> User? {
    try name.isOwnID ? users.user(uuid: name.value.lowercased()) : users.user(label: name.label, value: name.value)
  }

  /// The one user who has any of the names.
  func find(anyOf names: [UserName]) throws -> User? {
    var found: [User] = []
    var inUse: [String: String] = [:]
    for name in names {
      guard let user = try find(name) else { continue }
      found.append(user)
      inUse[name.label] = name.value
    }
    guard Set(found.map(\.id)).count <= 1 else {
      throw Problem.clash("These aliases belong to different users.", inUse)
    }
    return found.first
  }

  func user(_ key: UserKey) throws -> User {
    switch key {
    case .name(let name): try find(name).orThrow(Problem(.notFound, "No user has that \(name.label.abbreviated())."))
    case .owner(let uuid): try device(uuid).user
    }
  }

  /// A user who was read without their tags keeps them when saved.
  func owner(of subscription: Subscription, withTags: Bool = true) throws -> User {
    let ids = [subscription.userID]
    let found = try withTags ? users.users(ids: ids) : users.untagged(ids: ids)
    return try found.first.orThrow(Problem(.notFound, "The user no longer exists."))
  }

  func subscription(uuid: String) throws -> Subscription? { try subscriptions.find(.uuid(uuid.asUUID ?? uuid)).first }

  func device(_ uuid: String) throws -> Device {
    let missing = Problem(.notFound, "There is no subscription with the id \(uuid.abbreviated()).")
    let subscription = try subscription(uuid: uuid).orThrow(missing)
    return Device(subscription: subscription, user: try owner(of: subscription))
  }

  /// The subscription that already has this token. One whose environment is unknown matches either.
  func subscription(at address: DeviceAddress) throws -> Subscription? {
    let holders = try subscriptions.find(.token(address.token))
    return holders.first { $0.address?.environment == address.environment }
      ?? holders.first { $0.address?.environment == nil || address.environment == nil }
  }

  /// The subscriptions that exist, with their users.
  func devices(ids: [RowID]) throws -> [Device] {
    let subscriptions = try subscriptions.subscriptions(ids: ids)
    let owners = try users.users(ids: Array(Set(subscriptions.map(\.userID))))
    let byID = Dictionary(owners.map { ($0.id, $0) }) { first, _ in first }
    return subscriptions.compactMap { subscription in
      byID[subscription.userID].map { Device(subscription: subscription, user: $0) }
    }
  }

  func hasDevices(_ user: User, besides subscription: Subscription) throws -> Bool {
    try subscriptions.ids(of: user.id, limit: 2).contains { $0 != subscription.id }
  }

  /// Stores a user, if they are new or differ from `old`. Their devices follow a change of language or time zone.
  ///
  /// - Parameter device: The subscription that the change came from, if any did.
  func save(_ user: inout User, over old: User?, from device: RowID? = nil) throws {
    guard user != old else { return }
    try Limits.check(user, over: old)
    let taken = try user.aliases.filter { try old?.aliases[$0] != $1 && users.isTaken(label: $0, value: $1) }
    guard taken.isEmpty else {
      throw Problem.clash("Another user has that \(taken.keys.sorted().joined(separator: ", ")).", taken)
    }
    try users.save(&user, over: old)
    guard let old else { return }
    try noteTopicChanges(from: old.topics, of: user, on: device)
    if old.language != user.language { try share(.language, of: user) }
    if old.timeZone != user.timeZone { try share(.timeZone, of: user) }
  }

  /// Passes a change on to a user's devices. For one who has very many, the caller finishes the chores afterwards.
  func share(_ change: SharedChange, of user: User) throws {
    var chore = Chore(.shareChange, of: user.id, in: app)
    chore.change = change
    try chore.begin(in: records)
  }

  /// Changes a user, or with nil makes one.
  func edit(_ old: User?, _ change: (inout User) throws -> Void) throws -> User {
    var user = old ?? User(at: now)
    try change(&user)
    try save(&user, over: old)
    return user
  }

  func makeAnonymousUser() throws -> User { try edit(nil) { _ in } }

  /// The user whom a device belongs to once it is given an external id. They are made if there is none.
  ///
  /// What was tagged while nobody was logged in belongs to whoever does.
  func user(externalID: String, takingOver subscription: Subscription, from current: User?) throws -> User {
    var known = try users.user(label: User.externalIDLabel, value: externalID)
    if known == nil, let current, current.isAnonymous, try !hasDevices(current, besides: subscription) {
      known = current
    }
    let user = try edit(known) { user in
      user.externalID = externalID
      guard let current, current.isAnonymous else { return }
      user.inherit(tags: current.tags)
      user.inherit(topics: current.topics)
    }
    // The device stays where it is, so storing it will tell of no login.
    if user.id == current?.id, current?.externalID == nil {
      try records.activity.add(Activity(.login, of: user.id, on: subscription.id))
    }
    return user
  }

  /// Stores a subscription as a user's. No two have one token.
  func save(_ subscription: inout Subscription, for user: User) throws {
    if let holder = try subscription.address.flatMap(self.subscription(at:)), holder.id != subscription.id {
      throw Problem(.conflict, "Subscription \(holder.uuid) already has that token.")
    }
    let previous = subscription.userID
    subscription.userID = user.id
    subscription.language = subscription.language ?? user.language
    subscription.timeZone = subscription.timeZone ?? user.timeZone
    try store(&subscription)
    if previous != 0, previous != user.id { try deleteIfAbandoned(previous) }
  }

  /// Stores a subscription as it is, and tells the feed and its user's timeline what has changed.
  func store(_ subscription: inout Subscription) throws {
    let old = subscription.id == 0 ? nil : try subscriptions.subscriptions(ids: [subscription.id]).first
    if let old, old.userID != subscription.userID {
      subscription.ownedSince = now
      try endLiveActivities(on: subscription, of: old.userID)
    }
    try subscriptions.save(&subscription)
    try noteChanges(from: old, to: subscription)
  }

  func profile(of user: User) throws -> Profile {
    let first = try subscriptions(of: user.id, after: 0)
    return Profile(
      user: user, subscriptions: first.items, hasMoreSubscriptions: first.next != nil,
      topics: try records.topics(of: app).all())
  }

  /// Oldest first.
  func subscriptions(of user: RowID, after start: RowID) throws -> Slice<Subscription, RowID> {
    let ids = try subscriptions.ids(of: user, after: start, limit: Profile.mostSubscriptions + 1)
    let slice = Slice(ids, limit: Profile.mostSubscriptions) { $0 }
    return Slice(items: try subscriptions.subscriptions(ids: slice.items), next: slice.next)
  }

  /// Removes subscriptions, and begins on their traces. The caller finishes the chores afterwards.
  func delete(subscriptions ids: [RowID]) throws {
    guard !ids.isEmpty else { return }
    try subscriptions.delete(ids)
    for id in ids { try Chore(.eraseTraces, of: id, in: app).begin(in: records) }
  }

  /// An anonymous user with no device can never be found again.
  func deleteIfAbandoned(_ id: RowID) throws {
    guard try subscriptions.ids(of: id, limit: 1).isEmpty, try users.users(ids: [id]).first?.isAnonymous == true else {
      return
    }
    try users.delete(id)
  }
}

extension Problem {
  fileprivate static func clash(_ description: String, _ aliases: [String: String]) -> Problem {
    Problem(.conflict, description, details: ["conflicting_aliases": aliases.json])
  }
}

extension Store {
  func lookUp<Value: Sendable>(in app: App, _ body: @escaping @Sendable (Directory) throws -> Value) async throws
    -> Value
  {
    try await read { try body(Directory(records: $0, app: app.id)) }
  }

  func edit<Value: Sendable>(in app: App, _ body: @escaping @Sendable (Directory) throws -> Value) async throws -> Value
  {
    let work: @Sendable (Records) throws -> Value = { try body(Directory(records: $0, app: app.id)) }
    do {
      return try await write(work)
    } catch let problem as Problem where problem.kind == .conflict && isShared {
      // Another node may have made the same user between two of our look-ups. A real conflict comes again.
      return try await write(work)
    }
  }
}
