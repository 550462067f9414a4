import Model

/// One app's users, each with their aliases and tags.
///
/// Whatever changes a user, or a subscription, holds that user's lock. In a write, finding a user by any name takes it.
package protocol UserRecords {
  func user(uuid: String) throws -> User?
  func user(label: String, value: String) throws -> User?
  /// Those that exist, in the order asked for. It locks none.
  func users(ids: [RowID]) throws -> [User]
  /// The same, but their tags are not read.
  func untagged(ids: [RowID]) throws -> [User]
  /// A user for each id, who has nothing but their tags. It locks none.
  func tags(of ids: [RowID]) throws -> [User]
  /// Of those that exist. It locks none.
  func preferences(of ids: [RowID]) throws -> [RowID: Preferences]
  /// Of those that exist, where an anonymous one has nil.
  func externalIDs(of ids: [RowID]) throws -> [RowID: String?]
  /// The users with an external id, in the order of those, from one on.
  func identified(from start: String, limit: Int) throws -> [(externalID: String, id: RowID)]
  func isTaken(label: String, value: String) throws -> Bool
  func lock(_ ids: [RowID]) throws
  /// Stores what differs from `old`. If that is nil, it inserts the user and sets their id.
  func save(_ user: inout User, over old: User?) throws
  /// Removes the user, but not their subscriptions.
  func delete(_ id: RowID) throws
}

struct UserTable: UserRecords {
  fileprivate struct Entry {
    var user: RowID = 0
    var name = ""
    var value = ""
    var isJSON = false
  }

  private static let table = Table(
    "users", blank: User(), id: Column("id", \.id), extras: ["app_id"],
    [
      Column("uuid", \.uuid),
      Column("language", \.language),
      Column("time_zone", \.timeZone),
      Column("country", \.country),
      Column("latitude", \.latitude),
      Column("longitude", \.longitude),
      Column("first_active", \.firstActive),
      Column("last_active", \.lastActive),
      Column("topics", \.topics.storedChoices),
    ])
  private static let preferences = Table(
    "users", blank: Preferences(),
    [Column("id", \.user), Column("topics", \.topics.storedChoices), Column("time_zone", \.timeZone)])
  private static let aliases = Table(
    "aliases", blank: Entry(), extras: ["app_id"],
    [Column("user_id", \.user), Column("label", \.name), Column("value", \.value)])
  private static let tags = Table(
    "tags", blank: Entry(),
    [
      Column("user_id", \.user),
      Column("key", \.name),
      Column("value", \.value),
      Column("is_json", \.isJSON),
      Column(derived: "number") { Double($0.value) },
    ])

  let db: Transaction
  let app: RowID

  func user(uuid: String) throws -> User? { try user("SELECT id FROM users WHERE app_id = \(app) AND uuid = \(uuid)") }
  func user(label: String, value: String) throws -> User? { try user("SELECT user_id FROM \(alias(label, value))") }
  func isTaken(label: String, value: String) throws -> Bool { try db.exists(alias(label, value)) }
  func lock(_ ids: [RowID]) throws { try db.lock(users: ids) }

  func users(ids: [RowID]) throws -> [User] { try users(ids: ids, withTags: true) }
  func untagged(ids: [RowID]) throws -> [User] { try users(ids: ids, withTags: false) }

  private func users(ids: [RowID], withTags: Bool) throws -> [User] {
    guard !ids.isEmpty else { return [] }
    // Each may have a thousand tags.
    try db.beginScan(if: ids.count > 2)
    var byID = [RowID: User](minimumCapacity: ids.count)
    for user in try Self.table.select("WHERE id \(oneOf: ids) AND \(checkedFor: app)", on: db) { byID[user.id] = user }
    let theirs: SQL = "WHERE user_id \(oneOf: ids)"
    for alias in try Self.aliases.select(theirs, on: db) { byID[alias.user]?.aliases[alias.name] = alias.value }
    for tag in withTags ? try Self.tags.select(theirs, on: db) : [] { byID[tag.user]?.take(tag) }
    return ids.compactMap { byID[$0] }
  }

  func tags(of ids: [RowID]) throws -> [User] {
    try db.beginScan(if: ids.count > 2)
    var users = ids.map { id in
      var user = User()
      user.id = id
      return user
    }
    let places = Dictionary(zip(ids, ids.indices)) { first, _ in first }
    for tag in try Self.tags.select("WHERE user_id \(oneOf: ids)", on: db) {
      if let place = places[tag.user] { users[place].take(tag) }
    }
    return users
  }

  func preferences(of ids: [RowID]) throws -> [RowID: Preferences] {
    try db.beginScan(if: ids.count > 100)
    return try Self.preferences.select("WHERE id \(oneOf: ids)", on: db).reduce(into: [:]) { $0[$1.user] = $1 }
  }

  func externalIDs(of ids: [RowID]) throws -> [RowID: String?] {
    try db.beginScan(if: ids.count > 100)
    let alias: SQL = "SELECT value FROM aliases WHERE user_id = users.id AND label = \(User.externalIDLabel)"
    var found: [RowID: String?] = [:]
    try db.query("SELECT id, (\(alias)) AS external_id FROM users WHERE id \(oneOf: ids)") { row in
      found.updateValue(try row.get("external_id") as String?, forKey: try row.get("id"))
    }
    return found
  }

  func identified(from start: String, limit: Int) throws -> [(externalID: String, id: RowID)] {
    let rows: SQL = "aliases WHERE app_id = \(app) AND label = \(User.externalIDLabel) AND value >= \(start)"
    return try db.all("SELECT value, user_id FROM \(rows) ORDER BY value LIMIT \(limit)") {
      (try $0.get("value"), try $0.get("user_id"))
    }
  }

  func save(_ user: inout User, over old: User?) throws {
    if old == nil {
      user.id = try Self.table.insert(user, with: [app], on: db)
      db.made(user: user.id)
    } else {
      try Self.table.update(user, where: "id = \(user.id)", on: db)
    }
    try saveAliases(of: user, over: old?.aliases ?? [:])
    try saveTags(of: user, over: old ?? User())
  }

  func delete(_ id: RowID) throws {
    guard try db.run("DELETE FROM users WHERE id = \(id) AND \(checkedFor: app)") > 0 else { return }
    try db.run("DELETE FROM aliases WHERE user_id = \(id)")
    try db.run("DELETE FROM tags WHERE user_id = \(id)")
    try db.run("DELETE FROM capped_sends WHERE user_id = \(id)")
  }

  private func alias(_ label: String, _ value: String) -> SQL {
    "aliases WHERE app_id = \(app) AND label = \(label) AND value = \(value)"
  }

  private func user(_ query: SQL) throws -> User? {
    try users(ids: db.lockingOwners(of: { try db.values(query) }, \.self)).first
  }

  private func saveAliases(of user: User, over old: [String: String]) throws {
    for (label, value) in old where user.aliases[label] != value {
      try db.run("DELETE FROM aliases WHERE user_id = \(user.id) AND label = \(label)")
    }
    // In one order, so that two transactions that want the same new aliases cannot each wait for the other.
    for (label, value) in user.aliases.sorted(by: <) where old[label] != value {
      try Self.aliases.add(Entry(user: user.id, name: label, value: value), with: [app], on: db)
    }
  }

  private func saveTags(of user: User, over old: User) throws {
    func differs(_ key: String) -> Bool {
      user.tags[key] != old.tags[key] || user.jsonTags.contains(key) != old.jsonTags.contains(key)
    }
    let stale = old.tags.keys.filter(differs)
    if !stale.isEmpty { try db.run("DELETE FROM tags WHERE user_id = \(user.id) AND key \(oneOf: stale)") }
    let new = user.tags.filter { differs($0.key) }.map {
      Entry(user: user.id, name: $0.key, value: $0.value, isJSON: user.jsonTags.contains($0.key))
    }
    try Self.tags.add(all: new, on: db)
  }
}

extension User {
  fileprivate mutating func take(_ tag: UserTable.Entry) {
    tags[tag.name] = tag.value
    if tag.isJSON { jsonTags.insert(tag.name) }
  }
}
