import Gateways
import Model
@_spi(Server) import PushwireCore
import Services
import Support
import Testing

@testable import Delivery
@testable import Storage

/// A device's own token is its number, its start token that plus 100, and its activity's any other.
@Suite struct LiveActivityTests {
  private func iPhone(_ number: Int, of user: String, in world: World) async throws -> Phone {
    let phone = Phone(in: world)
    try await phone.tell(.token(number), .login(user), .activities(start: 100 + number))
    return phone
  }

  @discardableResult private func start(for users: [String], in world: World, _ more: PushJSON = [:]) async throws
    -> String
  {
    let body: PushJSON = [
      "activity_id": "order", "to": ["users": users.json], "attributes_type": "Order", "attributes": [:],
      "state": ["step": 0], "alert": ["title": "Order", "body": "Placed"],
    ]
    return try #require(await world.call("POST", "live_activities", body.merging(more))["id"]?.string)
  }

  @discardableResult private func update(to step: Int, in world: World) async throws -> String {
    try #require(await world.call("PATCH", "live_activities/order", ["state": ["step": step.json]])["id"]?.string)
  }

  private func trace(of message: String, to phone: Phone, in world: World) async throws -> String {
    let trace = try await world.services.traces.trace(of: message, to: phone.device.subscription.uuid, in: world.app)
    return [trace.status.rawValue, trace.reason].compactMap(\.self).joined(separator: ": ")
  }

  @Test(arguments: Database.allCases) func onlyTheNewestStateWaitsForTheToken(database: Database) async throws {
    try await database.withWorld { world in
      let phone = try await iPhone(1, of: "ann", in: world)
      try await start(for: ["ann"], in: world)
      #expect(try await world.sendAll() == [101])
      let first = try await update(to: 1, in: world)
      #expect(try await world.sendAll() == [])
      #expect(try await trace(of: first, to: phone, in: world) == "queued: waiting for the activity's token")
      let second = try await update(to: 2, in: world)
      #expect(try await world.sendAll() == [])
      #expect(try await trace(of: first, to: phone, in: world) == "skipped: replaced by a newer message")

      try await phone.tell(.activities(start: 101, order: 7))
      #expect(try await world.sendAll() == [7])
      let counts = try await world.call("GET", "messages/\(second)")["counts"]
      #expect(counts?["targeted"] == 1 && counts?["accepted"] == 1 && counts?["remaining"] == 0)
    }
  }

  @Test(arguments: Database.allCases) func aDeviceIsAwaitedOnlyForItsLatestStarts(database: Database) async throws {
    try await database.withWorld { world in
      let phone = try await iPhone(1, of: "ann", in: world)
      try await start(for: ["ann"], in: world)
      try await phone.tell(.activities(start: 101, order: 7))
      for number in 0..<32 { try await start(for: ["ann"], in: world, ["activity_id": "other-\(number)".json]) }
      var recipients: [Int?] = []
      for id in ["order", "other-1", "other-2"] {
        let update = try await world.call("PATCH", "live_activities/\(id)", ["state": ["step": 1]])
        recipients.append(update["recipients"]?.int)
      }
      #expect(recipients == [1, 0, 1])
    }
  }

  @Test(arguments: Database.allCases) func aTokenThatNeverComesEndsTheWait(database: Database) async throws {
    try await database.withWorld { world in
      let phone = try await iPhone(1, of: "ann", in: world)
      let old = Phone(in: world)
      try await old.tell(.token(2), .login("ann"))
      let started = try await start(for: ["ann"], in: world)
      #expect(try await world.sendAll() == [101])
      #expect(try await trace(of: started, to: old, in: world).hasSuffix("no push-to-start token for Order"))
      let id = try await update(to: 1, in: world)
      try await world.sendAll()
      #expect(try await trace(of: id, to: old, in: world) == "skipped: the activity was not started on this device")
      world.clock.advance(seconds: 8 * 3_600)
      #expect(try await world.sendAll() == [])
      #expect(try await trace(of: id, to: phone, in: world) == "skipped: the activity's token never came")
    }
  }

  @Test(arguments: Database.allCases) func anActivityThatTheAppStartsGetsTheStateItMissed(database: Database)
    async throws
  {
    try await database.withWorld { world in
      let phone = try await iPhone(1, of: "ann", in: world)
      let id = try await update(to: 1, in: world)
      try await phone.tell(.activities(order: 7))
      #expect(try await world.sendAll() == [7])
      try await phone.tell(.activities(order: 8))
      #expect(try await world.sendAll() == [])
      #expect(try await world.call("GET", "users/ann/timeline")["items"]?[0]?["message_id"]?.string == id)
      try await update(to: 2, in: world)
      #expect(try await world.sendAll() == [8])
    }
  }

  @Test(arguments: Database.allCases, [false, true])
  func aStrangerWhoKnowsTheIDGetsOnlyAJoinableActivity(database: Database, isJoinable: Bool) async throws {
    try await database.withWorld { world in
      let early = try await iPhone(2, of: "eve", in: world)
      try await early.tell(.activities(order: 8))
      let phone = try await iPhone(1, of: "ann", in: world)
      try await start(for: ["ann"], in: world, ["joinable": isJoinable.json])
      try await world.sendAll()
      try await phone.tell(.activities(order: 7))
      try await update(to: 1, in: world)
      try await iPhone(3, of: "mal", in: world).tell(.activities(order: 9))
      #expect(try await world.sendAll() == (isJoinable ? [7, 8, 9] : [7]))
    }
  }

  @Test(arguments: Database.allCases) func anEndIsNeverOvertaken(database: Database) async throws {
    try await database.withWorld { world in
      try await iPhone(1, of: "ann", in: world).tell(.activities(order: 7))
      try await update(to: 1, in: world)
      let inFlight = try await world.onlyLease()
      let end = try await world.call("DELETE", "live_activities/order")
      #expect(try await world.sendAll() == [])
      #expect(try await world.request("PATCH", "live_activities/order", ["state": [:]]).status == 409)
      #expect(try await world.call("DELETE", "live_activities/order") == end)

      try await world.complete(inFlight) { _ in .retry("ServiceUnavailable") }
      world.clock.advance(seconds: 5)
      let lease = try await world.onlyLease()
      let push = try #require(lease.message.content.liveActivity)
      #expect(push.stage == .ended && push.state == ["step": 1])
      #expect(try push.timestamp > #require(inFlight.message.content.liveActivity).timestamp)
      try await world.complete(lease)
      #expect(try await world.sendAll() == [])
    }
  }

  /// What each token was sent, in order.
  private func pushes(in world: World) async throws -> [Int: [String]] {
    var sent: [Int: [String]] = [:]
    while let leases = try await world.claim().nonEmpty {
      for lease in leases {
        let push = try #require(lease.message.content.liveActivity)
        let text = "\(push.event.name) \(push.state?["step"] ?? .null)"
        for token in try await world.complete(lease).devices { sent[token, default: []].append(text) }
      }
    }
    return sent
  }

  @Test(arguments: Database.allCases, [false, true])
  func anIDThatIsUsedAgainLeavesTheEarlierDevicesTheirEndAndNothingElse(database: Database, isJoinable: Bool)
    async throws
  {
    try await database.withWorld { world in
      let ann = try await iPhone(1, of: "ann", in: world)
      let bo = try await iPhone(2, of: "bo", in: world)
      _ = try await iPhone(3, of: "cy", in: world)
      let joiner = try await iPhone(4, of: "di", in: world)
      try await start(for: ["ann", "bo", "cy"], in: world, ["joinable": isJoinable.json])
      try await world.complete(world.onlyLease()) { $0 == 103 ? .retry("Busy", after: 60) : .accepted() }
      try await ann.tell(.activities(start: 101, order: 7))
      try await bo.tell(.activities(start: 102, order: 8))
      try await joiner.tell(.activities(order: 6))
      try await world.call("DELETE", "live_activities/order")
      try await world.complete(world.onlyLease()) { _ in .retry("Busy", after: 60) }

      world.clock.advance(seconds: 1)
      try await start(for: ["bo"], in: world, ["joinable": isJoinable.json])
      #expect(try await pushes(in: world) == [102: ["start 0"]])
      try await bo.tell(.activities(start: 102, order: 9))
      try await update(to: 5, in: world)
      #expect(try await pushes(in: world) == [9: ["update 5"]])
      world.clock.advance(seconds: 600)
      #expect(try await pushes(in: world) == (isJoinable ? [6: ["end 0"], 7: ["end 0"]] : [7: ["end 0"]]))
    }
  }

  @Test(arguments: Database.allCases) func aTokenThatComesAfterTheBackendMovedItsDeviceGetsOnlyAnEnd(database: Database)
    async throws
  {
    try await database.withWorld { world in
      let phone = try await iPhone(1, of: "ann", in: world)
      try await world.call("PUT", "users/bo", [:])
      try await start(for: ["ann"], in: world, ["joinable": true])
      try await world.sendAll()
      _ = try await world.services.subscriptions.move(
        phone.device.subscription.uuid, to: [UserName(label: User.externalIDLabel, value: "bo")], in: world.app)
      try await update(to: 1, in: world)
      for token in [7, 8] {
        try await phone.tell(.activities(start: 101, order: token))
        try await update(to: 2, in: world)
        #expect(try await pushes(in: world) == [token: ["end 0"]])
      }
      // Once it has gone, the new user may follow the same id.
      try await phone.tell(.activities(start: 101), .activities(start: 101, order: 9))
      #expect(try await pushes(in: world) == [9: ["update 2"]])
    }
  }

  @Test func aPrivateActivitysEndReachesNoStrangerAfterARestart() {
    var activity = LiveActivity(slot: "")
    var end = Message(content: Content(), audience: .showing("order"))
    end.id = 1
    var stranger = ActivityToken()
    stranger.expiresAt = LiveActivity.longestStay
    for isPrivate in [false, true] {
      activity.isPrivate = isPrivate
      activity.restart(with: 2)
      activity.isPrivate = false
      #expect(activity.admits(stranger, to: end) == !isPrivate)
    }
  }

  @Test(arguments: Database.allCases) func anEndThatHasRunOutCanBeSentAgain(database: Database) async throws {
    try await database.withWorld { world in
      let phone = try await iPhone(1, of: "ann", in: world)
      try await start(for: ["ann"], in: world)
      try await world.call("DELETE", "live_activities/order", ["ttl": 60])
      world.clock.advance(seconds: 600)
      try await world.sendAll()
      try await phone.tell(.activities(order: 7))
      try await world.call("DELETE", "live_activities/order")
      #expect(try await pushes(in: world) == [7: ["end 0"]])
    }
  }

  @Test func timestampsRiseButStayNearTheClock() {
    var activity = LiveActivity(slot: "")
    let stamps = (0..<100).map { _ in
      activity.timestamp = activity.nextTimestamp(at: 1_000_000)
      return activity.timestamp
    }
    #expect(stamps == (0..<100).map { 1_000 + min(60, $0) })
  }

  @Test(arguments: Database.allCases, [Verdict.retire("ExpiredToken"), .suspect("BadDeviceToken")])
  func aDeadTokenRetiresNothingElse(database: Database, verdict: Verdict) async throws {
    try await database.withWorld { world in
      let phone = try await iPhone(1, of: "ann", in: world)
      try await phone.tell(.activities(start: 101, order: 7))
      try await update(to: 1, in: world)
      try await world.complete(world.onlyLease()) { _ in verdict }
      try await update(to: 2, in: world)
      try await world.submit()
      try await start(for: ["ann"], in: world, ["activity_id": "other"])
      #expect(try await world.sendAll() == [1, 101])
      try await phone.tell(.activities(start: 101, order: 8))
      #expect(try await world.sendAll() == [8])
    }
  }

  @Test(arguments: Database.allCases) func aStateThatMeetsARotationGoesToTheNewToken(database: Database) async throws {
    try await database.withWorld { world in
      let phone = try await iPhone(1, of: "ann", in: world)
      try await phone.tell(.activities(order: 7))
      try await update(to: 1, in: world)
      let lease = try await world.onlyLease()
      try await phone.tell(.activities(order: 8))
      try await world.complete(lease) { _ in .retire("ExpiredToken") }
      world.clock.advance(seconds: 2)
      #expect(try await world.sendAll() == [8])
    }
  }

  @Test(arguments: Database.allCases) func aLogoutEndsItAndALoginDoesNot(database: Database) async throws {
    try await database.withWorld { world in
      try await world.call("PUT", "users/ann", [:])
      let phone = Phone(in: world)
      try await phone.tell(.token(1), .activities(order: 7), .login("ann"))
      try await update(to: 1, in: world)
      #expect(try await world.sendAll() == [7])

      try await update(to: 2, in: world)
      try await phone.tell(.logout)
      try await update(to: 3, in: world)
      let lease = try await world.onlyLease()
      #expect(lease.message.content.liveActivity?.stage == .ended)
      #expect(try await world.complete(lease).devices == [7])
      #expect(try await world.sendAll() == [])
    }
  }

  @Test(arguments: Database.allCases) func aCrowdIsSentToAsACampaignAndEachDeviceOnce(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addDevices(500..<510)
      for number in 1...101 { try await Phone(in: world).tell(.token(number), .activities(order: 1_000 + number)) }
      let id = try await update(to: 1, in: world)
      #expect(try await world.call("GET", "messages/\(id)")["to"] == ["filter": ["live_activity": "order"]])
      #expect(try await world.sendAll() == Array(1_001...1_101))
    }
  }

  @Test(arguments: Database.allCases) func tokensGoWithTheirDeviceAndWithTime(database: Database) async throws {
    try await database.withWorld { world in
      func rows(_ table: SQL) async throws -> Int { try await world.store.read { try $0.db.count(table) } }
      try await iPhone(1, of: "ann", in: world).tell(.activities(start: 101, order: 7))
      try await iPhone(2, of: "bo", in: world).tell(.activities(start: 102, order: 8))
      try await update(to: 1, in: world)
      try await world.call("DELETE", "users/ann")
      #expect(try await rows("activity_tokens") == 2)
      world.clock.advance(seconds: 31 * 86_400)
      try await world.prune()
      #expect(try await [rows("activity_tokens"), rows("live_activities")] == [1, 0])
    }
  }
}

extension DeviceChange.Kind {
  fileprivate static func activities(start: Int? = nil, order: Int? = nil) -> Self {
    .liveActivities(
      ReportedActivities(
        startTokens: start.map { ["Order": World.token($0)] } ?? [:],
        tokens: order.map { ["order": World.token($0)] } ?? [:]))
  }
}
