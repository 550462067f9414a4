import Model
@_spi(Server) import PushwireCore
import Services
import Support
import Testing

@testable import Delivery
@testable import Storage
@testable import pushwire

@Suite struct MigrationTests {
  private let steps = [
    Migration.script("CREATE TABLE one (x BIGINT); INSERT INTO one VALUES (7)"),
    Migration { connection in
      let stored: [Int] = try connection.values("SELECT x FROM one")
      try connection.run("CREATE TABLE two (x BIGINT)")
      try connection.run("INSERT INTO two VALUES (\(stored.reduce(1, +)))")
    },
  ]

  private func tables(_ connection: any Connection) throws -> [String] {
    try connection.values("SELECT name FROM TABLE_NAMES ORDER BY name")
  }

  @Test(arguments: Database.allCases) func onlyTheMissingStepsRun(database: Database) async throws {
    try await database.withEmpty { connection, _ in
      for count in [1, 2, 2] { try Schema(steps: Array(steps.prefix(count))).migrate(connection, named: "db") }
      #expect(try connection.values("SELECT x FROM one UNION ALL SELECT x FROM two") == [7, 8])
      #expect(try tables(connection) == ["one", "pushwire_migrations", "two"])
    }
  }

  @Test(arguments: Database.allCases) func aStepThatFailsLeavesNothingBehind(database: Database) async throws {
    try await database.withEmpty { connection, _ in
      #expect(throws: DatabaseError.self) {
        try Schema(steps: steps + [.script("NONSENSE")]).migrate(connection, named: "db")
      }
      let left = try tables(connection)
      #expect(left == [])
    }
  }

  @Test(arguments: Database.allCases) func aNewerDatabaseIsRefusedByName(database: Database) async throws {
    try await database.withEmpty { connection, _ in
      try Schema(steps: steps).migrate(connection, named: "db")
      let problem = #expect(throws: Problem.self) { try Schema(steps: [steps[0]]).migrate(connection, named: "my.db") }
      #expect(problem?.description.hasPrefix("my.db has schema version 2, from Pushwire \(pushwireVersion)") == true)
    }
  }

  @Test(arguments: Database.allCases) func aDatabaseOfVersionOneStillOpensWhole(database: Database) async throws {
    try await Database.sqlite.withEmpty { _, path in
      try Files.writeSecret(fixture("schema-v1.db"), to: path)
      guard database == .postgres else { return try await checkSmallFixture(at: path) }
      try await database.withEmpty { _, url in
        _ = try Node.databases().copy(path, to: url)
        try await checkSmallFixture(at: url)
        #expect(try SQLiteConnection(path: path).value("SELECT max(version) FROM pushwire_migrations") == 1)
      }
    }
  }

  @Test(arguments: Database.allCases) func aDatabaseOfVersionTwoGivesTheAnswersThatItGave(database: Database)
    async throws
  {
    try await withFixture("in-use-v2.db", in: database, checkSecondFixture)
  }

  @Test(arguments: Database.allCases) func aDatabaseOfVersionThreeGoesOnWithItsLiveActivity(database: Database)
    async throws
  {
    try await withFixture("in-use-v3.db", in: database, checkThirdFixture)
  }

  @Test(arguments: Database.allCases) func aDatabaseOfVersionFourFinishesItsChores(database: Database) async throws {
    try await withFixture("in-use-v4.db", in: database, checkFourthFixture)
  }

  /// PostgreSQL gets a copy of the SQLite file.
  private func withFixture(_ name: String, in database: Database, _ check: (_ location: String) async throws -> Void)
    async throws
  {
    try await Database.sqlite.withEmpty { _, path in
      try Files.writeSecret(fixture(name), to: path)
      guard database == .postgres else { return try await check(path) }
      try await database.withEmpty { _, url in
        _ = try Node.databases().copy(path, to: url)
        try await check(url)
      }
    }
  }

  private func checkFourthFixture(at location: String) async throws {
    let world = try await world(at: location, answeringAs: PushJSON(parsing: fixture("in-use-v4.json")))
    #expect(try await world.sendAll() == [])
    try await Chores(store: world.store).finish()
    #expect(try await world.sendAll() == [0, 1])
    let changed = """
      language = 'fr' AND time_zone = 'Europe/Paris' AND session_count = 2 AND session_seconds = 30
      AND created_at = 1000 AND last_active = 2000
      """
    #expect(try await world.count("subscriptions WHERE \(changed)") == 2)
    await world.store.close()
  }

  private func checkThirdFixture(at location: String) async throws {
    let world = try await world(at: location, answeringAs: PushJSON(parsing: fixture("in-use-v3.json")))
    try await world.call("PATCH", "live_activities/order", ["state": ["step": 1]])
    #expect(try await world.sendAll() == [7])
    await world.store.close()
  }

  private func world(at location: String, answeringAs recorded: PushJSON) async throws -> World {
    let world = try await World(at: location, time: #require(recorded["time"]?.int64))
    for (path, before) in try #require(recorded["answers"]?.object) {
      #expect(before["items"]?.array?.isEmpty == false, "\(path)")
      #expect(try await world.call("GET", path) == before, "\(path)")
    }
    return world
  }

  private func checkSecondFixture(at location: String) async throws {
    let recorded = try PushJSON(parsing: fixture("in-use-v2.json"))
    let world = try await world(at: location, answeringAs: recorded)
    #expect(try await world.request("GET", "users/ann", key: recorded["read_key"]?.string).status == 200)
    #expect(try await world.request("DELETE", "users/ann", key: recorded["read_key"]?.string).status == 403)
    try await world.submit(to: .externalIDs(["ann"])) { $0.topic = "promos" }
    #expect(try await world.roster(of: world.onlyLease()).skipped.keys.map(\.reason) == ["frequency_cap"])
    let imports = try await Imports(into: world.app.uuid, store: world.store)
    var erased = Device(subscription: Subscription(platform: .iOS, at: 0), user: User(at: 0))
    erased.user.externalID = "bo"
    #expect(try await imports.check([.init(erased, hasUserID: false)]) == [.erased])
    await world.store.close()
  }

  private func checkSmallFixture(at location: String) async throws {
    let world = try await World(at: location)
    let app = world.app
    let services = world.services
    #expect(try await services.apps.checkCredentials() == [])
    let profile = try await services.users.profile(of: .externalID("ann"), in: app)
    #expect(
      app.settings.reservedTags == ["plan"] && app.sealedLoginSecret != nil && profile.user.tags == ["level": "3"])
    #expect(try await services.apps.overview(of: app).credentials.count == 3)
    #expect(try await services.keys.all(in: app).count == 1)
    #expect(profile.subscriptions.map(\.platform) == [.iOS, .chrome])
    #expect(try await services.segments.list(Page(limit: 9), in: app).items.map(\.name) == ["Levelled"])
    #expect(try await services.templates.list(Page(limit: 9), in: app).items.map(\.name) == ["Greeting"])
    let reports = try await services.reports.list(MessageFilter(), page: Page(limit: 2), in: app).items
    #expect(reports.map(\.total.opened) == [0, 1] && reports[0].message.schedule.localTime == .timeOfDay(32_400))
    let preview = try await services.messages.preview(nil, to: reports[0].message.audience, in: app)
    #expect(preview.recipients == [.apns: 1, .webPush: 1])
    let push = try Renderer(reports[1].message, in: app, transport: .apns, at: world.clock.now).push(in: "fr")
    #expect(push.alert?.body == "Bonjour" && push.alert?.buttons.map(\.id) == ["ok"] && push.data == ["n": .int(.max)])
    #expect(try await services.health.status().queue.messages == 1)
    await world.store.close()
  }
}
