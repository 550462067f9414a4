import Model
@_spi(Server) import PushwireCore
import Support

/// Who, of one app's subscriptions, is in an audience.
package protocol AudienceRecords {
  func count(_ audience: Audience) throws -> [PushTransport: Int]
  func ids(in audience: Audience, page: Page) throws -> [RowID]
  /// Its reachable members, in the order of their ids. Nil if there are more than `most`.
  func members(of audience: Audience, most: Int) throws -> [PushTransport: [Member]]?
  /// - Parameter time: What "ago" is counted from.
  func contains(_ subscription: RowID, in audience: Audience, at time: Timestamp) throws -> Bool
  /// Those of the names that lead to a reachable subscription.
  func reachableNames(in listing: Audience.Listing) throws -> Set<String>
  /// No subscription has a higher id.
  func highestID() throws -> RowID
}

struct AudienceSearch: AudienceRecords {
  let db: Transaction
  let app: RowID

  func count(_ audience: Audience) throws -> [PushTransport: Int] {
    try db.beginScan()
    var counts: [PushTransport: Int] = [:]
    try db.query("SELECT transport, count(*) AS n FROM subscriptions \(rows(in: audience)) GROUP BY transport") { row in
      counts[try row.get("transport")] = try row.get("n") as Int
    }
    return counts
  }

  func ids(in audience: Audience, page: Page) throws -> [RowID] {
    try db.beginScan()
    return try db.values(
      "SELECT id FROM subscriptions \(rows(in: audience)) AND s.id > \(page.after) ORDER BY s.id \(page)")
  }

  func members(of audience: Audience, most: Int) throws -> [PushTransport: [Member]]? {
    var members: [PushTransport: [Member]] = [:]
    try select("id, user_id, transport", ofReachable: audience, limit: most + 1) { row in
      let member = try Member(subscription: row.get(0), user: row.get(1))
      members[try row.get(2), default: []].append(member)
    }
    guard members.values.reduce(0, { $0 + $1.count }) <= most else { return nil }
    return members.mapValues { $0.sorted { $0.subscription < $1.subscription } }
  }

  func contains(_ subscription: RowID, in audience: Audience, at time: Timestamp) throws -> Bool {
    let condition = try AudienceQuery.condition(for: audience, of: app, testing: .few, at: time, on: db)
    return try db.exists("subscriptions s WHERE s.id = \(subscription) AND \(checkedFor: app) AND \(condition)")
  }

  func reachableNames(in listing: Audience.Listing) throws -> Set<String> {
    let name: SQL =
      switch listing {
      case .subscriptions: "s.uuid"
      case .tokens: "s.token"
      case .users: "(SELECT uuid FROM users WHERE id = s.user_id)"
      case .aliases(let label, _): "(SELECT value FROM aliases WHERE user_id = s.user_id AND label = \(label))"
      }
    var names: Set<String> = []
    try select(name, ofReachable: .listed(listing), limit: listing.names.count) { names.insert(try $0.get(0)) }
    return names
  }

  func highestID() throws -> RowID { try db.value("SELECT max(id) FROM subscriptions") ?? 0 }

  /// One user may have any number of devices, reachable or not. Going through more than a slice of them is a scan.
  private func select(_ columns: SQL, ofReachable audience: Audience, limit: Int, each: (any Row) throws -> Void) throws
  {
    let reachable = Audience.all([audience, .reachable])
    if db.isScan {
      return try db.query(
        "SELECT DISTINCT \(columns) FROM subscriptions \(rows(in: reachable)) LIMIT \(limit)", each: each)
    }
    let candidates = audience.candidates
    let test = try AudienceQuery.condition(
      for: candidates == audience ? .reachable : reachable, of: app, testing: .few, on: db)
    var seen = 0
    try db.query(
      """
      SELECT \(columns), CASE WHEN \(test) THEN 1 ELSE 0 END FROM subscriptions \(rows(in: candidates))
      LIMIT \(constant: Int64(Transaction.slice) + 1)
      """
    ) { row in
      seen += 1
      try db.beginScan(if: seen > Transaction.slice)
      if try row.get(row.width - 1) { try each(row) }
    }
  }

  private func rows(in audience: Audience) throws -> SQL {
    let scope: SQL = audience.isListed ? "\(checkedFor: app)" : "app_id = \(app)"
    let condition = try AudienceQuery.condition(
      for: audience, of: app, testing: audience.isListed ? .few : .all, on: db)
    return "s WHERE \(scope) AND \(condition)"
  }
}
