import Model
@_spi(Server) import PushwireCore
import Support

@testable import Storage

extension World {
  /// Gives the user `kiosk` many iPhones, far sooner than an import would. Each has its number as its own token and
  /// as its push-to-start token.
  func addKiosks(_ numbers: Range<Int>, canStartActivities: Bool = false) async throws {
    let first = try await addDevices(numbers.prefix(1)) { $1.user.externalID = "kiosk" }[0].uuid
    try await store.write { records in
      let same: SQL = """
        app_id, user_id, transport, is_reachable, device_type, environment, is_plain, consent, registered_at,
        created_at, last_active, session_count, session_seconds, details, last_sequence
        """
      let token: SQL = "substr(CAST(100000000 + value AS TEXT), 2)"
      try records.db.run(
        """
        INSERT INTO subscriptions (token, uuid, \(same)) SELECT \(token), 'kiosk-' || \(token), \(same)
        FROM (SELECT \(same) FROM subscriptions WHERE uuid = \(first)) AS first,
          \(rows: numbers.dropFirst().map(Int64.init)) ORDER BY value
        """)
      guard canStartActivities else { return }
      try records.db.run(
        """
        INSERT INTO activity_tokens (subscription_id, slot, app_id, status, token)
        SELECT id, \(ActivityToken.slot(starting: "Order")), app_id, \(ActivityToken.Status.live), token
        FROM subscriptions WHERE token >= \(Self.token(numbers.lowerBound))
        """)
    }
  }

  /// How many rows there are in a table, or in a part of it.
  func count(_ rows: String) async throws -> Int { try await store.read { try $0.db.count(SQL(stringLiteral: rows)) } }
}

extension PushJSON {
  static let startForKiosk: PushJSON = [
    "activity_id": "order", "to": ["users": ["kiosk"]], "attributes_type": "Order", "attributes": [:],
    "state": ["step": 0], "alert": ["title": "Order", "body": "Placed"],
  ]

  /// Each message's body is its number.
  static func batch(of count: Int, to user: String = "u0") -> PushJSON {
    ["messages": .array((0..<count).map { ["to": ["users": [user.json]], "body": "\($0)".json] })]
  }
}
