import Model
@_spi(Server) import PushwireCore
import Support
import Testing

@testable import Delivery
@testable import Services
@testable import Storage

/// One user may have any number of devices, and whatever concerns them all goes in slices.
@Suite struct ManyDevicesTests {
  private let path = "/users/by/external_id/kiosk"
  private let invited = "activity_tokens WHERE start_message IS NOT NULL"

  private func patch(_ body: PushJSON, in world: World) async throws {
    try await world.call("PATCH", "/apps/\(world.app.uuid)\(path)", body)
  }

  @Test(arguments: Database.allCases) func everyDeviceFollowsItsUserOnce(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addKiosks(0..<1_100)
      try await world.addDevices(2_000..<2_001)
      let properties: PushJSON = ["language": "fr", "timezone_id": "Europe/Paris", "first_active": 1_000]
      try await patch(["properties": properties, "deltas": ["session_count": 2, "session_time": 30]], in: world)
      let changed = """
        language = 'fr' AND time_zone = 'Europe/Paris' AND created_at = 1000000 AND session_count = 2
        AND session_seconds = 30
        """
      #expect(try await world.count("subscriptions WHERE \(changed)") == 1_100)
      #expect(try await world.count("chores") == 0)
    }
  }

  @Test(arguments: Database.allCases) func changesThatWereCutShortAreFinishedLaterAndTheNewestWins(database: Database)
    async throws
  {
    try await database.withFailingWorld { world, store in
      try await world.addKiosks(0..<1_100)
      for language in ["fr", "de"] {
        try await store.failing(afterWrites: 1) {
          try await patch(["properties": ["language": language.json], "deltas": ["session_count": 1]], in: world)
        }
      }
      #expect(try await world.count("subscriptions WHERE language = 'de'") == 500)
      try await Chores(store: store).finish()
      #expect(try await world.count("subscriptions WHERE language = 'de' AND session_count = 2") == 1_100)
    }
  }

  @Test(arguments: Database.allCases) func aSendReachesTheFewWhoMatchAmongThem(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addKiosks(0..<600)
      try await world.store.write {
        _ = try $0.db.run("UPDATE subscriptions SET is_reachable = 0 WHERE token <> \(World.token(599))")
      }
      let body: PushJSON = ["include_external_user_ids": ["kiosk", "absent"], "contents": ["en": "Hi"]]
      let answer = try await world.call("POST", "/notifications", body)
      #expect(answer["errors"] == ["invalid_external_user_ids": ["absent"]])
      #expect(try await world.sendAll() == [599])
    }
  }

  @Test(arguments: Database.allCases) func aPrivateUpdateListsNoneOfManyOutsiders(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addKiosks(1..<601)
      try await world.addDevices(0..<1)
      try await world.call("POST", "live_activities", .startForKiosk)
      try await world.store.write { _ = try $0.db.run("UPDATE activity_tokens SET start_message = NULL") }
      try await world.call("DELETE", "live_activities/order")
      try await world.call("POST", "live_activities", PushJSON.startForKiosk.merging(["to": ["users": ["u0"]]]))
      let update = try await world.call("PATCH", "live_activities/order", ["state": ["driver": "Bo"]])
      #expect(update["recipients"] == 1)

      let withState = "messages WHERE content LIKE '%driver%'"
      #expect(try await world.count(withState) == 1)
      try await world.call("DELETE", "users/u0")
      #expect(try await world.count(withState) == 0)
    }
  }

  @Test(arguments: Database.allCases) func aViewHoldsOnlySomeOfThemAtATime(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addKiosks(0..<450)
      func tokens(_ list: PushJSON?) -> [String?]? { list?.array?.map { $0["token"]?.string } }
      let all = (0..<450).map(World.token)

      let user = try await world.call("GET", "users/kiosk")
      #expect(tokens(user["subscriptions"]) == Array(all.prefix(200)) && user["has_more_subscriptions"] == true)
      let found = try await world.call("GET", "subscriptions?limit=2&q=\(#require(user["id"]?.string))")
      #expect(tokens(found["items"]) == Array(all.prefix(2)))

      let viewed = try await world.call("GET", "/apps/\(world.app.uuid)\(path)")
      #expect(tokens(viewed["subscriptions"]) == all && viewed["identity"]?["external_id"] == "kiosk")
      let again = try await world.request(
        "POST", "/apps/\(world.app.uuid)/users", ["identity": ["external_id": "kiosk"]])
      #expect(again.status == 202 && again.json == viewed)

      // With 50 entries each, these make the timeline a long list too.
      for _ in 0..<11 { try await world.submit(to: .externalIDs(["kiosk"])) }
      let export = try await world.call("GET", "users/kiosk/export")
      #expect(tokens(export["subscriptions"]) == all && export["timeline"]?.array?.count == 550)
    }
  }

  @Test(arguments: Database.allCases) func anErasureComesToThemAllThoughItIsCutShort(database: Database) async throws {
    try await database.withFailingWorld { world, store in
      try await world.addKiosks(0..<520)
      try await world.addDevices(900..<901)
      try await world.setTags(["kind": "kiosk", "site": "mall"], of: "kiosk")
      try await world.setTags(["site": "mall"], of: "u900")
      let theirs = [
        try await world.submit(to: .listed(.tokens([1, 519].map(World.token)))),
        try await world.submit(to: .tag("kind", .exists)),
      ]
      let shared = [
        try await world.submit(to: .listed(.tokens([1, 519, 900].map(World.token)))),
        try await world.submit(to: .tag("site", .exists)),
      ]
      try await world.sendAll()
      let first = try await store.failing(afterWrites: 40) { try await world.request("DELETE", "users/kiosk") }
      #expect(first.status == 503)
      #expect(try await (21..<521).contains(world.count("subscriptions")))
      try await world.call("DELETE", "users/kiosk")

      for message in theirs { #expect(try await world.report(message).message.content == .wiped) }
      for message in shared { #expect(try await world.report(message).message.content == message.content) }
      #expect(try await world.report(shared[0]).message.audience == .listed(.tokens([World.token(900)])))
      #expect(try await world.count("subscriptions") == 1)
      #expect(try await world.count("outcomes") == 2)
      #expect(try await world.count("tombstones") >= 2 * 520)
    }
  }

  @Test(arguments: Database.allCases) func aStartInvitesThemAllBeforeItIsAnswered(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addKiosks(0..<1_100, canStartActivities: true)
      try await world.call("POST", "live_activities", .startForKiosk)
      #expect(try await world.count(invited) == 1_100)
      #expect(try await world.sendAll() == Array(0..<1_100))
    }
  }

  @Test(arguments: Database.allCases) func aStartThatWasCutShortGoesOnlyToThoseInvited(database: Database) async throws
  {
    try await database.withFailingWorld { world, store in
      try await world.addKiosks(0..<1_100, canStartActivities: true)
      try await world.addDevices(2_000..<2_001)
      _ = try await store.failing(afterWrites: 1) { try await world.call("POST", "live_activities", .startForKiosk) }
      #expect(try await world.sendAll() == Array(0..<500))

      let newOwner = UserName(label: User.externalIDLabel, value: "u2000")
      _ = try await world.services.subscriptions.move("kiosk-\(World.token(1_099))", to: [newOwner], in: world.app)
      try await Chores(store: store).finish()
      #expect(try await world.count(invited) == 1_099)
      #expect(try await world.sendAll() == Array(500..<1_099))
    }
  }

  @Test(arguments: Database.allCases) func anUpdateComesAfterTheStartsLastInvitation(database: Database) async throws {
    try await database.withFailingWorld { world, store in
      try await world.addKiosks(0..<1_100, canStartActivities: true)
      _ = try await store.failing(afterWrites: 1) { try await world.call("POST", "live_activities", .startForKiosk) }
      let id = try #require(await world.call("PATCH", "live_activities/order", ["state": ["step": 1]])["id"]?.string)
      #expect(try await world.call("GET", "messages/\(id)")["counts"]?["targeted"] == 1_100)
      try await Chores(store: store).finish()
      #expect(try await world.count("chores") == 0)
    }
  }

  @Test(arguments: Database.allCases) func aStartInvitesThemThoughAnotherNodesClockIsAhead(database: Database)
    async throws
  {
    try await database.withWorld { world in
      try await world.addKiosks(0..<2, canStartActivities: true)
      try await world.call("PATCH", "live_activities/order", ["state": ["step": 1]])
      world.clock.advance(seconds: -1)
      try await world.call("POST", "live_activities", .startForKiosk)
      #expect(try await world.count(invited) == 2)
    }
  }

  @Test func aListThatComesToVeryManyIsGoneThroughAsACampaign() async throws {
    try await Database.sqlite.withWorld { world in
      try await world.addDevices(900_000..<900_001)
      try await world.addKiosks(0..<100_001)
      let message = try await world.submit(to: .externalIDs(["kiosk"]))
      #expect(try await world.report(message).progress.targeted == 100_001)
      #expect(try await world.count("chunks") == 1)
      let lease = try #require(await world.claim().first)
      #expect(try await world.complete(lease).devices == Array(0..<lease.chunk.size - 1))

      let start = try await world.request("POST", "live_activities", .startForKiosk)
      #expect(start.status == 400 && start.json.description.contains("at most 100000 devices"))
    }
  }
}
