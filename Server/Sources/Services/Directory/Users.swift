import Model
import Storage
import Support

/// A user with their subscriptions.
package struct Profile: Sendable {
  package static let mostSubscriptions = 200

  package let user: User
  /// The oldest, if they have very many.
  package let subscriptions: [Subscription]
  package let hasMoreSubscriptions: Bool
  /// The app's.
  package let topics: [Topic]
}

package struct Users: Sendable {
  private static let deviceSlice = 10

  let store: any Store

  package func profile(of key: UserKey, in app: App) async throws -> Profile {
    try await store.lookUp(in: app) { try $0.profile(of: $0.user(key)) }
  }

  package func user(_ key: UserKey, in app: App) async throws -> User {
    try await store.lookUp(in: app) { try $0.user(key) }
  }

  /// However many there are.
  package func subscriptions(of profile: Profile, in app: App) -> Pieces<Subscription> {
    pieces(from: profile.subscriptions, hasMore: profile.hasMoreSubscriptions, in: app)
  }

  private func pieces(from first: [Subscription], hasMore: Bool, in app: App) -> Pieces<Subscription> {
    guard hasMore, let last = first.last else { return Pieces(total: 0, items: first, next: nil) }
    return Pieces(total: 0, items: first) {
      let slice = try await store.lookUp(in: app) { try $0.subscriptions(of: last.userID, after: last.id) }
      return pieces(from: slice.items, hasMore: slice.next != nil, in: app)
    }
  }

  /// Those with an external id that starts with a prefix, in the order of those ids.
  package func list(startingWith prefix: String, from start: String?, limit: Int, in app: App) async throws -> Slice<
    Profile, String
  > {
    try await store.lookUp(in: app) { directory in
      try directory.records.beginScan()
      let found = try directory.users.identified(from: start ?? prefix, limit: limit + 1)
      // A database may sort other letter cases in between.
      let near = found.map(\.externalID).prefix { $0.lowercased().hasPrefix(prefix.lowercased()) }
      return try Slice(at: near, limit: limit, bytes: { $0.user.bytes + 500 * $0.subscriptions.count }) { id in
        try id.hasPrefix(prefix)
          ? directory.users.user(label: User.externalIDLabel, value: id).map(directory.profile) : nil
      }
    }
  }

  /// Changes the user who has any of the change's names, or makes one.
  package func put(_ change: UserChange, adding subscriptions: [NewSubscription] = [], in app: App) async throws -> (
    profile: Profile, isNew: Bool
  ) {
    let (user, isNew) = try await edit(in: app) { directory in
      let known = try directory.find(anyOf: change.names)
      let user = try directory.edit(known, change.applyNames)
      // The devices come first, so that what is said of the user reaches them too.
      for subscription in subscriptions { try directory.add(subscription, to: user) }
      return (try directory.apply(change, to: user), known == nil)
    }
    return (try await store.lookUp(in: app) { try $0.profile(of: user) }, isNew)
  }

  package func change(_ key: UserKey, _ change: UserChange, adding subscriptions: [NewSubscription] = [], in app: App)
    async throws -> User
  {
    try await edit(in: app) { directory in
      let user = try directory.user(key)
      for subscription in subscriptions { try directory.add(subscription, to: user) }
      return try directory.apply(change, to: user)
    }
  }

  /// Changes the user with an external id, who is made if there is none. Their aliases never pick another user.
  package func put(externalID: String, _ change: UserChange, adding subscriptions: [NewSubscription], in app: App)
    async throws -> User
  {
    try await edit(in: app) { directory in
      let user = try directory.edit(directory.users.user(label: User.externalIDLabel, value: externalID)) {
        $0.externalID = externalID
      }
      for subscription in subscriptions { try directory.add(subscription, to: user) }
      return try directory.apply(change, to: user)
    }
  }

  /// Removes a user with their devices, tags and traces, and returns who they were.
  package func delete(_ key: UserKey, in app: App) async throws -> User {
    try await remove(key, in: app) { try $0.records.audit(of: app.id).note(.userDeleted, of: $1.uuid) }
  }

  /// - Parameter note: Runs in the transaction in which the user goes.
  func remove(_ key: UserKey, in app: App, noting note: @escaping @Sendable (Directory, User) throws -> Void)
    async throws -> User
  {
    // One who has very many devices loses them a slice at a time, and goes with the last.
    while true {
      let deleted = try await store.edit(in: app) { directory -> User? in
        let user = try directory.user(key)
        let ids = try directory.subscriptions.ids(of: user.id, limit: Self.deviceSlice)
        try directory.delete(subscriptions: ids)
        guard ids.count < Self.deviceSlice else { return nil }
        try directory.users.delete(user.id)
        try Chore(.eraseActivity, of: user.id, in: app.id).begin(in: directory.records)
        try note(directory, user)
        return user
      }
      guard let deleted else { continue }
      try await Chores(store: store).finish(in: app.id)
      return deleted
    }
  }

  /// Removes those of some devices that a user still has, with their traces.
  func remove(_ devices: [RowID], of key: UserKey, in app: App) async throws {
    for slice in devices.batches(of: Self.deviceSlice) {
      try await store.edit(in: app) { directory in
        let user = try directory.user(key)
        let theirs = try directory.subscriptions.subscriptions(ids: slice).filter { $0.userID == user.id }
        try directory.delete(subscriptions: theirs.map(\.id))
      }
    }
    try await Chores(store: store).finish(in: app.id)
  }

  /// For a change that the user's devices follow.
  private func edit<Value: Sendable>(in app: App, _ body: @escaping @Sendable (Directory) throws -> Value) async throws
    -> Value
  {
    let (value, hasLeftChores) = try await store.edit(in: app) { (try body($0), $0.records.hasLeftChores) }
    // The change is stored whatever happens now, and asking for it again would add its sessions twice.
    if hasLeftChores { try? await Chores(store: store).finish(in: app.id) }
    return value
  }
}

extension Directory {

  fileprivate func apply(_ change: UserChange, to old: User) throws -> User {
    let topics = change.topics.isEmpty ? [] : try records.topics(of: app).all()
    for name in change.topics.compactMapValues(\.self).keys.sorted() where !topics.contains(where: { $0.name == name })
    {
      throw Problem.unknownTopic(name, among: topics).pointing(at: "/topics/" + name.asPointerStep)
    }
    let user = try edit(old, change.apply)
    if let activity = change.activity(at: now) { try share(activity, of: user) }
    return user
  }
}
