import Foundation
import Model
@_spi(Server) import PushwireCore
import Services
import Support
import Testing

@testable import Delivery
@testable import Storage
@testable import Transfer

@Suite struct BoundsTests {
  private let fullTags = Dictionary(
    uniqueKeysWithValues: (0..<64).map { ("t\($0)", String(repeating: "x", count: 1_000)) })

  @Test(arguments: Database.allCases) func aPageOfLargeUsersIsReadInSmallPiecesAndSentWhole(database: Database)
    async throws
  {
    try await database.withWorld { world in
      let devices = try await world.addDevices(0..<50) { $1.user.tags = fullTags }
      let first = try await world.services.subscriptions.list(.everyone, page: Page(limit: 300), in: world.app)
      #expect(first.items.count == User.readingStep && first.next != nil)
      let page = try await world.call("GET", "/players")
      #expect(page["players"]?.array?.map { $0["id"]?.string } == devices.map(\.uuid) && page["total_count"] == 50)
    }
  }

  @Test(arguments: Database.allCases) func aPersonalisedCampaignHoldsFewLargeUsersAtATimeAndReachesAll(
    database: Database
  ) async throws {
    try await database.withWorld { world in
      try await world.addDevices(0..<50) { $1.user.tags = fullTags }
      try await world.submit { $0.content.personalisation = .init() }
      let first = try await world.complete(world.onlyLease()).devices
      #expect(first.count == User.readingStep)
      #expect(try await first + world.sendAll() == Array(0..<50))
    }
  }

  @Test func theCacheOfMessagesIsBoundedInBytes() {
    let cache = MessageCache()
    for id in 1...100 {
      var message = Message(content: Content(), audience: .everyone)
      message.id = RowID(id)
      message.storedBytes = 1 << 20
      cache.remember(message)
    }
    #expect((1 << 20...8 << 20).contains(cache.storedBytes))
  }

  @Test(arguments: Database.allCases) func aLargeMessageIsSentThoughNoNodeRemembersIt(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addDevices(0..<600)
      let everybody = Audience.externalIDs((0..<5_000).map { "u\($0)" })
      try await world.submit(to: everybody) { $0.content.shared.tag = "news" }
      try await world.submit(to: everybody) { $0.content.shared.tag = "news" }
      var devices = try await world.sendAll()
      world.clock.advance(seconds: 1)
      devices += try await world.sendAll()
      #expect(devices.sorted() == Array(0..<600))
    }
  }

  @Test(arguments: Database.allCases) func segmentsAndTheirFiltersHaveALimitTogether(database: Database) async throws {
    try await database.withWorld { world in
      var segments: [Audience] = []
      for number in 0..<6 {
        var change = Segments.Change()
        change.name = "S\(number)"
        change.definition = (.any((0..<200).map { .tag("t\($0)", .exists) }), Source())
        segments.append(.segment(try await world.services.segments.create(change, in: world.app).uuid))
      }
      let refusal = await #expect(throws: Problem.self) { try await world.submit(to: .any(segments)) }
      #expect(refusal?.description == "The segments of one request may have at most 1000 filters together.")
    }
  }

  @Test(arguments: Database.allCases) func alternativesKeepTwoSpellingsOfATagsKeyApart(database: Database) async throws
  {
    try await database.withWorld { world in
      let keys = ["caf\u{e9}", "cafe\u{301}"]
      try await world.addDevices(0..<2) { $1.user.tags = [keys[$0]: "yes"] }
      let either = Audience.any(keys.map { .tag($0, .exists) })
      let preview = try await world.services.messages.preview(nil, to: either, in: world.app)
      #expect(preview.recipients.total == 2)
    }
  }

  @Test(arguments: Database.allCases) func whatACrashLeavesOfADeletionIsFinishedLater(database: Database) async throws {
    try await database.withWorld { world in
      let device = try await world.addDevices(0..<1)[0]
      for _ in 0..<150 { try await world.submit(to: .externalIDs(["u0"])) }
      try await world.sendAll()
      let id = try await world.services.subscriptions.device(device.uuid, in: world.app).subscription.id
      let chore = Chore(.eraseTraces, of: id, in: world.app.id)
      try await world.store.write { try $0.chores.save(chore) }
      try await Chores(store: world.store).finish()
      #expect(try await world.store.read { try $0.db.count("outcomes") + $0.db.count("chores") } == 0)
    }
  }

  @Test(arguments: Database.allCases) func resumingAnAppLetsAllItsParkedMessagesGo(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addDevices(0..<1)
      try await world.call("POST", "/apps/\(world.app.uuid)/pause")
      for _ in 0..<130 { try await world.submit(to: .externalIDs(["u0"])) }
      #expect(try await world.sendAll() == [])
      try await world.call("POST", "/apps/\(world.app.uuid)/resume")
      #expect(try await world.sendAll().count == 130)
    }
  }

  @Test(arguments: Database.allCases) func aUserWithVeryManyDevicesIsDeletedWithAllOfThem(database: Database)
    async throws
  {
    try await database.withWorld { world in
      try await world.addDevices(0..<120) { $1.user.externalID = "kiosk" }
      #expect(
        try await world.services.users.profile(of: .externalID("kiosk"), in: world.app).subscriptions.count == 120)
      _ = try await world.services.users.delete(.externalID("kiosk"), in: world.app)
      #expect(try await world.store.read { try $0.db.count("subscriptions") + $0.db.count("users") } == 0)
    }
  }

  @Test(arguments: Database.allCases) func anInstallationIsToldHowLongToWaitAndNobodyElseIs(database: Database)
    async throws
  {
    try await database.withWorld {
      $0.installations.requestsPerMinute = 60_000
    } _: { world in
      func admit(secret: String = "own") async throws {
        let proof = InstallationProof(uuid: "one", secret: secret, address: "an office")
        try await world.services.installations.admit(proof, bodyBytes: 99 << 10, in: world.app)
      }
      for _ in 0..<10 { try await admit() }
      let refusal = await #expect(throws: Problem.self) { try await admit() }
      #expect(refusal?.kind == .rateLimited && refusal?.retryAfter == 20)
      try await admit(secret: "another's")
      world.clock.advance(seconds: 20)
      try await admit()
    }
  }

  @Test(arguments: Database.allCases) func strangersStoreOnlySoMuchInADayButUsersWhoLogInAreNotCounted(
    database: Database
  ) async throws {
    try await database.withWorld {
      $0.installations.anonymousMegabytesPerDay = 1
    } _: { world in
      let tags = DeviceChange.Kind.tags(fullTags)
      for _ in 0..<15 { try await Phone(in: world).tell(tags) }
      let refusal = await #expect(throws: Problem.self) { try await Phone(in: world).tell(tags) }
      #expect(refusal?.kind == .rateLimited)
      #expect(try await world.services.apps.overview(of: world.app).subscriptions == 15)
      try await Phone(in: world).tell(.login("ann"), tags)
      world.clock.advance(seconds: 86_400)
      try await Phone(in: world).tell(tags)
    }
  }

  @Test func aLoginThatIsPastItsLimitWritesNothing() async throws {
    try await Database.sqlite.withWorld { world in
      func attempt() async -> Problem.Kind? {
        await #expect(throws: Problem.self) { try await world.services.operators.logIn(with: "wrong", from: "here") }?
          .kind
      }
      for _ in 0..<10 { #expect(await attempt() == .unauthorized) }
      #expect(await attempt() == .rateLimited)
      let counted = try await world.store.read { try $0.counters.count(of: "login here") }
      #expect(counted == 10)
    }
  }

  @Test(arguments: Database.allCases) func aRequestThatChangesTokensOverAndOverIsTakenInParts(database: Database)
    async throws
  {
    try await database.withWorld { world in
      let result = try await Phone(in: world).tell((0..<50).map(DeviceChange.Kind.token))
      #expect(result.subscription.installation?.lastSequence == 20)
      #expect(result.subscription.address?.token == World.token(19))
    }
  }

  @Test(arguments: Database.allCases) func aUsersDevicesMayAddOnlySoMuchHistoryInADay(database: Database) async throws {
    try await database.withWorld {
      $0.installations.anonymousMegabytesPerDay = 1
    } _: { world in
      try await world.call("PUT", "topics/news", [:])
      let phone = Phone(in: world)
      try await phone.tell(.token(1), .login("ann"))
      var flips = 0
      let refusal = await #expect(throws: Problem.self) {
        while flips < 100 {
          try await phone.tell(.topics(["news": flips % 2 == 1]))
          flips += 1
        }
      }
      #expect(flips == 50 && refusal?.description == "This user's devices have stored their limit of 50 KB for a day.")
      try await phone.tell(.session, .tags(["level": "2"]))
      try await Phone(in: world).tell(.token(2), .login("bo"))
      world.clock.advance(seconds: 86_400)
      try await phone.tell(.topics(["news": false]))
    }
  }

  @Test func anImportsBatchEndsByItsBytes() async throws {
    try await Database.sqlite.withEmpty { _, location in
      let world = try await World(at: location)
      let tags = fullTags.json.description.replacing("\"", with: "\"\"")
      let rows = (0..<200).map { "\(World.token($0)),0,\"\(tags)\"\n" }
      let path = location + ".csv"
      try Files.writeSecret(Array(("identifier,device_type,tags\n" + rows.joined()).utf8), to: path)
      defer { unlink(path) }
      let importer = Importer(path: path, imports: try await Imports(into: world.app.uuid, store: world.store))
      var stored: [Int] = []
      importer.onProgress = { stored.append($1) }
      #expect(try await importer.run().added == 200)
      #expect(stored == [62, 124, 186])
      await world.store.close()
    }
  }

  @Test func aTurnstileLetsThroughWhatFitsAndRefusesWhatWouldOverfillItsLine() async {
    let turnstile = Turnstile(capacity: 2, mostWaiting: 0)
    let inner = await turnstile.pass(weight: 1) {
      [await turnstile.pass(weight: 1) { 1 }, await turnstile.pass(weight: 2) { 2 }]
    }
    #expect(inner == [1, nil])
    #expect(await turnstile.pass(weight: 9) { 9 } == 9)
  }
}
