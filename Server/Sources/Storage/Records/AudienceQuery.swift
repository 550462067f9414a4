import Foundation
import Model
@_spi(Server) import PushwireCore
import Support

/// Turns an audience into a condition on the subscription `s`.
struct AudienceQuery {
  /// Anything more than a few is a scan.
  enum Extent {
    case few, chunk, all
  }

  private static let metresInADegree = 111_195.0

  private let app: RowID
  private let now: Timestamp
  /// Ends each subquery about one subscription. For a part of an app, PostgreSQL must not hash the whole table instead.
  private let pace: SQL

  /// It is never null, so `not` also matches those who lack the value.
  ///
  /// - Parameters:
  ///   - extent: How many subscriptions the query will test.
  ///   - time: What "ago" is counted from, if not from now.
  static func condition(
    for audience: Audience, of app: RowID, testing extent: Extent, at time: Timestamp? = nil, on db: Transaction
  )
    throws -> SQL
  {
    try db.beginScan(if: extent != .few)
    let resolved = try ResolvedAudience(audience, of: app, on: db)
    try db.beginScan(if: !resolved.isLight)
    return AudienceQuery(app: app, now: time ?? db.now, pace: extent == .all ? "" : " ROW_BY_ROW").condition(
      resolved.audience)
  }

  /// Text that sorts as versions do: 1.10 after 1.9, and 2 the same as 2.0.
  static func versionOrder(_ version: String) -> String {
    let numbers = version.split { !$0.isASCII || !$0.isNumber }.map { String($0.suffix(9)) } + ["", "", "", ""]
    return numbers.prefix(4).map { String(repeating: "0", count: 9 - $0.count) + $0 }.joined()
  }

  private func condition(_ audience: Audience) -> SQL {
    switch audience {
    case .all(let parts): parts.isEmpty ? "1 = 1" : "(\(SQL.joining(parts.map(condition), with: " AND ")))"
    case .any(let parts): parts.isEmpty ? "1 = 0" : "(\(SQL.joining(alternatives(parts), with: " OR ")))"
    case .not(let part): "NOT (\(condition(part)))"
    // A resolved audience has none.
    case .segment: "1 = 0"
    case .listed(let listing): condition(listing)
    case .reachable: "s.is_reachable = 1"
    case .hasToken: "s.token IS NOT NULL"
    case .aliasStarting(let prefix):
      hasAlias("substr(a.value, 1, CAST(\(prefix.unicodeScalars.count) AS INTEGER)) = \(prefix)")
    case .platforms(let platforms): "s.device_type \(oneOf: platforms.map(\.code))"
    case .languages(let codes): known("s.language", "\(oneOf: codes.flatMap(Spelling.storedCodes))")
    case .countries(let codes): ofUser("u.country \(oneOf: codes)")
    case .location(let latitude, let longitude, let metres): ofUser(within(metres, of: latitude, longitude))
    case .tag(let key, let test): hasTag(condition(key, test))
    case .appVersion(.oneOf(let versions)): known("s.app_version", "\(oneOf: versions)")
    case .appVersion(.greater(let version)): known("s.app_version_order", "> \(Self.versionOrder(version))")
    case .appVersion(.less(let version)): known("s.app_version_order", "< \(Self.versionOrder(version))")
    case .sessionCount(let comparison): "s.session_count \(test(comparison))"
    case .sessionSeconds(let comparison): "s.session_seconds \(test(comparison))"
    case .firstSession(let age): "s.created_at / 1000 \(test(age))"
    case .lastSession(let age): "s.last_active / 1000 \(test(age))"
    case .activeSince(let time): "s.last_active >= \(time)"
    case .showing(let id):
      """
      EXISTS (SELECT 1 FROM activity_tokens t WHERE t.subscription_id = s.id
        AND t.slot = \(ActivityToken.slot(ofActivity: id)) AND \(LiveActivityTable.isShowing)\(pace))
      """
    // Both databases have `replace`, and spell every other search in a text differently.
    case .topicChoice(let name, let choice):
      ofUser("replace(u.topics, \("\(name.json):\(choice)" as String), '') <> u.topics")
    }
  }

  /// Those about tags share one pass over a user's.
  private func alternatives(_ parts: [Audience]) -> [SQL] {
    var tags: [(key: String, test: Audience.TagTest)] = []
    var others: [SQL] = []
    for part in parts {
      if case .tag(let key, let test) = part { tags.append((key, test)) } else { others.append(condition(part)) }
    }
    guard !tags.isEmpty else { return others }
    // With repeats, since a set would take two spellings of one accent for the same key.
    let keys = SQL.joining(tags.map { "\($0.key)" }, with: ", ")
    return others + [hasTag("t.key IN (\(keys)) AND (\(SQL.joining(tags.map(condition), with: " OR ")))")]
  }

  private func condition(_ key: String, _ test: Audience.TagTest) -> SQL { "(t.key = \(key) AND \(condition(test)))" }

  private func hasTag(_ test: SQL) -> SQL {
    "EXISTS (SELECT 1 FROM tags t WHERE t.user_id = s.user_id AND \(test)\(pace))"
  }

  private func condition(_ listing: Audience.Listing) -> SQL {
    switch listing {
    case .subscriptions(let ids): "s.uuid \(oneOf: ids)"
    case .users(let ids): "s.user_id IN (SELECT id FROM users WHERE app_id = \(app) AND uuid \(oneOf: ids))"
    case .aliases(let label, let values): hasAlias("a.label = \(label) AND a.value \(oneOf: values)")
    case .tokens(let tokens): known("s.token", "\(oneOf: tokens)")
    }
  }

  private func condition(_ tag: Audience.TagTest) -> SQL {
    switch tag {
    case .exists: "1 = 1"
    case .oneOf(let values): "t.value \(oneOf: values)"
    case .greater(let number): "t.number > \(number)"
    case .less(let number): "t.number < \(number)"
    case .age(let age): "t.number \(test(age))"
    }
  }

  private func test(_ comparison: Audience.Comparison<Double>) -> SQL {
    switch comparison {
    case .oneOf(let numbers): "\(oneOf: numbers.compactMap { Int64(exactly: $0) })"
    case .greater(let number): "> \(number)"
    case .less(let number): "< \(number)"
    }
  }

  /// For a time in Unix seconds.
  private func test(_ age: Audience.Age) -> SQL {
    switch age {
    case .olderThan(let seconds): "< \(Double(now) / 1_000 - seconds)"
    case .newerThan(let seconds): "> \(Double(now) / 1_000 - seconds)"
    }
  }

  private func known(_ column: SQL, _ test: SQL) -> SQL { "(\(column) IS NOT NULL AND \(column) \(test))" }
  private func ofUser(_ test: SQL) -> SQL { "EXISTS (SELECT 1 FROM users u WHERE u.id = s.user_id AND \(test)\(pace))" }

  private func hasAlias(_ test: SQL) -> SQL {
    "s.user_id IN (SELECT user_id FROM aliases a WHERE a.app_id = \(app) AND \(test))"
  }

  /// Treats the earth as flat around the centre, which is close for the radius of a city or a region.
  private func within(_ metres: Double, of latitude: Double, _ longitude: Double) -> SQL {
    let degrees = metres / Self.metresInADegree
    // The tiny addition keeps a square from underflowing, which PostgreSQL treats as an error.
    let north: SQL = "(abs(u.latitude - \(latitude)) + 1e-9)"
    let east: SQL = "((180 - abs(180 - abs(u.longitude - \(longitude)))) * \(cos(latitude * .pi / 180)) + 1e-9)"
    return "\(north) * \(north) + \(east) * \(east) <= \(degrees * degrees)"
  }
}
