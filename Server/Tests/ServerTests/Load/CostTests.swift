import Model
@_spi(Server) import PushwireCore
import Support
import Testing

@testable import Delivery
@testable import Services
@testable import Storage

/// Each operation is run on a database and on one that holds four times as much, and their steps are compared.
@Suite struct CostTests {
  private typealias Operation = (name: String, run: (World) async throws -> Void)

  private static let size = 1_100

  /// An app with `size` devices, as many finished messages to its first, and as many that are scheduled.
  private func fill(_ app: App, size: Int, in world: World) async throws {
    try await world.addDevices(0..<size, to: app) { $1.user.tags["n"] = "\($0)" }
    let sent = try await world.submit(to: .externalIDs(["u0"]), in: app) { $0.content.shared.tag = "old" }
    try await world.sendAll()
    let later = try await world.submit(in: app) { $0.schedule.sendAfter = world.clock.now + .days(99) }
    try await world.store.write { records in
      for original in [sent, later] {
        let progress = try #require(try records.messages.progress(of: original.id))
        let outcome =
          try records.db.value("SELECT subscription_id FROM outcomes WHERE message_id = \(original.id)") as RowID?
        for _ in 0..<size {
          var copy = original
          copy.uuid = .newUUID(at: records.now)
          copy.idempotencyKey = copy.uuid
          copy.id = try records.messages.insert(Packed(copy), progress: progress)
          guard let outcome else {
            try records.chunks.insert([.placeholder(for: copy)])
            continue
          }
          try records.outcomes.record(Outcome(), for: [outcome], of: copy.id, progress: progress)
          try records.replacements.add(copy, members: [outcome])
        }
      }
    }
    try await MessageIndex(store: world.store).catchUp()
  }

  private func usages(of operations: [Operation], own: Int, neighbour: Int) async throws -> [MeteredStore.Usage] {
    var usages: [MeteredStore.Usage] = []
    try await Database.sqlite.withEmpty { connection, _ in
      let clock = TestClock(at: TestClock.start)
      let store = try MeteredStore(on: connection, clock: clock)
      let world = try await World(on: store, clock: clock)
      try await fill(World.makeApp(in: world.services).app, size: neighbour, in: world)
      try await fill(world.app, size: own, in: world)
      for operation in operations { usages.append(try await store.measure { try await operation.run(world) }) }
    }
    return usages
  }

  private func get(_ path: String) -> Operation {
    (path, { try await $0.call("GET", path.replacing("APP", with: $0.app.uuid)) })
  }

  private var reads: [Operation] {
    let paths = [
      "/players", "/notifications", "/notifications?kind=0", "/templates", "/apps/APP", "/apps/APP/segments",
      "/apps/APP/subscriptions?q=u1", "/apps/APP/users/by/external_id/u0", "/v1/installations?reachability=optIn",
    ]
    let history: Operation = (
      "a history",
      { world in
        let device = try await world.services.users.profile(of: .externalID("u0"), in: world.app).subscriptions[0]
        try await world.call("GET", "/apps/\(world.app.uuid)/subscriptions/\(device.uuid)/traces")
      }
    )
    let count: Operation = (
      "a count", { _ = try await $0.services.messages.preview(nil, to: .tag("n", .exists), in: $0.app) }
    )
    return paths.map(get) + [history, count]
  }

  private func sending(_ name: String, to audience: Audience, _ edit: @escaping (inout Message) -> Void = { _ in })
    -> Operation
  {
    (
      name,
      { world in
        let message = try await world.submit(to: audience, edit)
        try await world.sendAll()
        try await world.call("GET", "/notifications/\(message.uuid)/report")
        try await world.call("GET", "/notifications/\(message.uuid)/traces")
      }
    )
  }

  private var changes: [Operation] {
    [
      sending("a tagged send", to: .externalIDs(["u0"])) { $0.content.shared.tag = "old" },
      sending("a campaign", to: .tag("n", .exists)),
      sending("a throttled campaign", to: .tag("n", .greater(1e9))) { $0.schedule.throttle = 600 },
      ("a device", { try await Phone(in: $0).tell(.token(1), .tags(["a": "b"]), .login("u2"), .session, .logout) }),
      ("a change of the app", { try await $0.call("POST", "/apps/\($0.app.uuid)/resume") }),
      ("a deletion", { _ = try await $0.services.users.delete(.externalID("u0"), in: $0.app) }),
      (
        "pruning",
        { world in
          world.clock.advance(seconds: 31 * 86_400)
          try await world.prune()
        }
      ),
      (
        "a claim when all that was scheduled is due",
        { world in
          world.clock.advance(seconds: 70 * 86_400)
          _ = try await world.store.write {
            try Claim.run(on: $0, budget: Budget(), prepared: [], cache: MessageCache(), leaseSeconds: 30)
          }
        }
      ),
    ]
  }

  @Test func noWriteOrLookUpGrowsWithTheDatabaseAndNothingFasterThanIt() async throws {
    let operations = reads + changes
    let small = try await usages(of: operations, own: Self.size, neighbour: Self.size)
    let large = try await usages(of: operations, own: 4 * Self.size, neighbour: 4 * Self.size)
    for (operation, (small, large)) in zip(operations, zip(small, large)) {
      #expect(small.quick + small.scanned > 0, "\(operation.name)")
      #expect(large.quick <= small.quick * 5 / 4 + 100, "\(operation.name)")
      #expect(large.scanned <= small.scanned * 5 && large.writes <= small.writes * 5, "\(operation.name)")
    }
  }

  @Test func aPageOrAnErasureCostsTheSameHoweverManyMessagesAreStored() async throws {
    let sending: Operation = (
      "sending",
      { world in
        try await world.submit(to: .externalIDs(["u1"])) {
          $0.content.shared.body = Translations("Hi, your rare parcel")
        }
        try await world.sendAll()
      }
    )
    let queries = [
      "", "?q=hi", "?q=hi+rare", "?q=absent", "?user=u0", "?user=u1", "?topic=none", "?status=canceled",
      "?until=2029-01-01T00:00:00Z",
    ]
    let paths =
      queries.map { "messages" + $0 } + [
        "users/u0/timeline", "users/u1/timeline", "users/u1/export", "users", "events", "audit",
      ]
    let erasure: Operation = ("an erasure", { try await $0.call("DELETE", "users/u1") })
    let operations = [sending] + paths.map(get) + [erasure]
    // Messages to over 1,000 devices are few, and are looked into one by one. At these sizes there are none.
    let small = try await usages(of: operations, own: 240, neighbour: 240)
    let large = try await usages(of: operations, own: 960, neighbour: 960)
    for (operation, (small, large)) in zip(operations, zip(small, large)) {
      #expect(small.quick + small.scanned > 0, "\(operation.name)")
      #expect(large.quick + large.scanned <= (small.quick + small.scanned) * 5 / 4 + 100, "\(operation.name)")
    }
  }

  @Test func aSmallAppsScansCostTheSameWhateverItsNeighbourHolds() async throws {
    let operations = reads + changes.prefix(6)
    let alone = try await usages(of: operations, own: 5, neighbour: 5)
    let beside = try await usages(of: operations, own: 5, neighbour: Self.size)
    for (operation, (alone, beside)) in zip(operations, zip(alone, beside)) {
      #expect(beside.scanned + beside.quick <= (alone.scanned + alone.quick) * 5 / 4 + 100, "\(operation.name)")
    }
  }

  @Test func aDevicesManyChangesAndReceiptsCostAboutWhatOneDoes() async throws {
    let tags = Dictionary(uniqueKeysWithValues: (0..<999).map { ("t\($0)", String?("x")) })
    let phone = Locked<Phone?>(nil)
    let message = Locked<Message?>(nil)
    let operations: [Operation] = [
      (
        "setting up",
        { world in
          phone.exchange(Phone(in: world))
          try await phone.current?.tell(.token(99_999), .tags(tags))
          message.exchange(try await world.submit(to: .externalIDs((0..<2_000).map { "u\($0)" })))
        }
      ),
      ("one change", { _ in try await phone.current?.tell(.tags(["n": "first"])) }),
      (
        "fifty", { _ in try await phone.current?.tell((0..<50).map { $0 % 2 == 0 ? .session : .tags(["n": "\($0)"]) }) }
      ),
      ("one receipt", { _ in try await phone.current?.report([.opened], of: #require(message.current)) }),
      (
        "five hundred",
        { _ in try await phone.current?.report(Array(repeating: .opened, count: 500), of: #require(message.current)) }
      ),
      ("a session", { _ in try await phone.current?.tell(.session) }),
      (
        "its tags are still there",
        { _ in
          let user = try await phone.current?.device.user
          #expect(user?.tags.count == 1_000)
        }
      ),
    ]
    let usages = try await usages(of: operations, own: 5, neighbour: 5)
    #expect(usages[2].quick <= usages[1].quick * 5 / 4 && usages[2].writes == 1)
    #expect(usages[4].quick == usages[3].quick && usages[4].scanned == usages[3].scanned && usages[4].quick < 500)
    #expect(usages[5].quick < 1_000)
  }

  @Test func nothingThatConcernsAllOfAUsersDevicesIsOneLongWriteOrLookUp() async throws {
    func operations(onDevices count: Int) -> [Operation] {
      [
        ("adding", { try await $0.addKiosks(100..<100 + count, canStartActivities: true) }),
        (
          "a send",
          { world in
            let message = try await world.submit(to: .externalIDs(["kiosk"]))
            #expect(try await world.report(message).progress.targeted == count)
          }
        ),
        ("a start", { try await $0.call("POST", "live_activities", .startForKiosk) }),
        ("an update", { try await $0.call("PATCH", "live_activities/order", ["state": ["step": 1]]) }),
        ("a language", { try await $0.call("PATCH", "users/kiosk", ["language": "fr", "timezone": "Europe/Paris"]) }),
        (
          "a session",
          {
            try await $0.call(
              "PATCH", "/apps/\($0.app.uuid)/users/by/external_id/kiosk", ["deltas": ["session_count": 1]])
          }
        ),
        get("/apps/APP/users/by/external_id/kiosk"),
        (
          "a send that is for none of them",
          { world in
            let audience: PushJSON = ["include_aliases": ["external_id": ["kiosk"]], "isAndroid": true]
            let body = audience.merging(["contents": ["en": "Hi"], "target_channel": "push"])
            for path in ["/notifications", "/notifications/preview"] { try await world.call("POST", path, body) }
          }
        ),
      ]
    }
    let small = try await usages(of: operations(onDevices: 600), own: 5, neighbour: 5)
    let large = try await usages(of: operations(onDevices: 2_400), own: 5, neighbour: 5)
    for (operation, (small, large)) in zip(operations(onDevices: 0), zip(small, large)).dropFirst() {
      #expect(large.quick <= small.quick * 5 / 4 + 100, "\(operation.name)")
    }
  }

  @Test func anUpdateDoesNotGoThroughAllWhoJoinedAnEarlierActivityWithItsID() async throws {
    func operations(withJoiners count: Int) -> [Operation] {
      let restarting: (World) async throws -> Void = { world in
        try await world.addKiosks(100..<100 + count)
        try await world.call("POST", "live_activities", .startForKiosk)
        try await world.store.write { _ = try $0.db.run("UPDATE activity_tokens SET start_message = NULL") }
        try await world.call("DELETE", "live_activities/order")
        try await world.call("POST", "live_activities", PushJSON.startForKiosk.merging(["to": ["users": ["u0"]]]))
      }
      return [
        ("restarting", restarting),
        ("an update", { try await $0.call("PATCH", "live_activities/order", ["state": ["step": 1]]) }),
      ]
    }
    let small = try await usages(of: operations(withJoiners: 600), own: 5, neighbour: 5)
    let large = try await usages(of: operations(withJoiners: 2_400), own: 5, neighbour: 5)
    #expect(large[1].quick <= small[1].quick * 5 / 4 + 100)
  }

  @Test func aLongerBatchMakesNoLongerWrite() async throws {
    func posting(_ batch: PushJSON) -> Operation { ("a batch", { try await $0.call("POST", "messages/batch", batch) }) }
    let operations = [
      ("adding", { try await $0.addKiosks(100..<700) }), posting(.batch(of: 100)), posting(.batch(of: 400)),
      posting(.batch(of: 3, to: "kiosk")),
    ]
    let usages = try await usages(of: operations, own: 5, neighbour: 5)
    #expect(usages[2].quick <= usages[1].quick * 5 / 4 && usages.dropFirst().map(\.writes) == [1, 4, 3])
  }
}
