import Gateways
import Model
@_spi(Server) import PushwireCore

/// The reachable subscriptions of one lane.
package protocol RecipientRecords {
  /// The last id and the number of the first `limit` in a range.
  func measure(_ range: ClosedRange<RowID>, in audience: Audience, limit: Int) throws -> (last: RowID, count: Int)
  func within(_ range: ClosedRange<RowID>, in audience: Audience) throws -> [Recipient]
  func among(_ ids: [RowID], in audience: Audience) throws -> [Recipient]
}

struct RecipientSearch: RecipientRecords {
  let db: Transaction
  let lane: Lane

  func measure(_ range: ClosedRange<RowID>, in audience: Audience, limit: Int) throws -> (last: RowID, count: Int) {
    // The index alone tells who is reachable.
    let extent: AudienceQuery.Extent = audience == .everyone && limit <= 1_000 ? .few : .chunk
    let piece: SQL = "SELECT id FROM subscriptions \(try rows(range, in: audience, testing: extent)) LIMIT \(limit)"
    let found = try db.all("SELECT coalesce(max(id), 0) AS last, count(*) AS n FROM (\(piece)) AS piece") { row in
      (last: try row.get("last") as RowID, count: try row.get("n") as Int)
    }
    return found.first ?? (0, 0)
  }

  func within(_ range: ClosedRange<RowID>, in audience: Audience) throws -> [Recipient] {
    try select(rows(range, in: audience, testing: .chunk))
  }

  func among(_ ids: [RowID], in audience: Audience) throws -> [Recipient] {
    let condition = try reachable(audience, testing: ids.count <= 100 ? .few : .chunk)
    return try select("s WHERE id \(oneOf: ids) AND \(checkedFor: lane.app) AND \(condition)")
  }

  /// A broadcast reads a million of these, so they go through no `Table`, and only a browser's keys are asked for.
  private func select(_ rest: SQL) throws -> [Recipient] {
    let hasKeys = lane.transport == .webPush
    let keys: SQL = hasKeys ? ", web_key, web_auth, web_server_key" : ""
    let columns: SQL = "id, user_id, device_type, token, environment, is_plain, mark, language\(keys)"
    return try db.all("SELECT \(columns) FROM subscriptions \(rest)") { row in
      var recipient = Recipient()
      recipient.id = try row.get(0)
      recipient.userID = try row.get(1)
      recipient.platform = try row.get(2)
      recipient.address.token = try row.get(3)
      recipient.address.environment = (try row.get(4) as StoredEnvironment).environment
      recipient.usesPlainFCM = try row.get(5)
      recipient.mark = try row.get(6)
      recipient.language = try row.get(7)
      guard hasKeys, let key: String = try row.get(8) else { return recipient }
      recipient.address.webKeys = WebKeys(publicKey: key, auth: try row.get(9) as String? ?? "")
      recipient.address.webKeys?.serverKeyID = try row.get(10)
      return recipient
    }
  }

  private func rows(_ range: ClosedRange<RowID>, in audience: Audience, testing extent: AudienceQuery.Extent) throws
    -> SQL
  {
    """
    s WHERE app_id = \(lane.app) AND id >= \(range.lowerBound) AND id <= \(range.upperBound)
      AND \(try reachable(audience, testing: extent)) ORDER BY id
    """
  }

  private func reachable(_ audience: Audience, testing extent: AudienceQuery.Extent) throws -> SQL {
    let condition = try AudienceQuery.condition(for: audience, of: lane.app, testing: extent, on: db)
    return "is_reachable = 1 AND transport = \(lane.transport) AND \(condition)"
  }
}
