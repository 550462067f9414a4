import Foundation
@_spi(Server) import PushwireCore
import Testing

@testable import Delivery
@testable import Storage
@testable import Support

@Suite struct FairnessTests {
  @Test func theShareThatHasHadLeastGoesNextAndIdlingSavesNothingUp() {
    var queue = FairQueue<String>(mostRunning: 1)
    let heavy = Share(.devices, of: 1)
    let light = Share(.backend, of: 2)
    func run(_ count: Int) -> String {
      (0..<count).compactMap { _ in
        guard let turn = queue.next() else { return nil }
        queue.finish(turn.share, cost: turn.share == heavy ? .milliseconds(30) : .milliseconds(10))
        return turn.job
      }.joined()
    }
    for _ in 0..<20 { queue.add("H", for: heavy) }
    #expect(run(10) == "HHHHHHHHHH")
    for _ in 0..<20 { queue.add("l", for: light) }
    #expect(run(11) == "lllHlllHlll")
  }

  @Test func anAppAtItsLimitLeavesTheThreadsToOthersUntilOneOfItsJobsEnds() {
    var queue = FairQueue<String>(mostRunning: 3) { $0 == 1 ? 0 : 2 }
    queue.add("devices", for: Share(.devices, of: 1))
    queue.add("sending", for: Share(.sending, of: 1))
    for _ in 0..<3 { queue.add("other", for: Share(.backend, of: 2)) }
    #expect((0..<5).compactMap { _ in queue.next()?.job } == ["devices", "other", "other"])
    queue.finish(Share(.devices, of: 1), cost: .zero)
    #expect((0..<5).compactMap { _ in queue.next()?.job } == ["sending"])
  }

  @Test(.timeLimit(.minutes(1))) func aWaitingJobStartsOnceItsAppsLimitHasRisen() async {
    let limit = Locked(1)
    var settings = Workers<Int>.Settings(name: "test", count: 2, mostPerShare: 2)
    let (refusals, refuse) = AsyncStream.makeStream(of: Void.self)
    settings.mostForApp = { _ in
      defer { refuse.yield() }
      return limit.current
    }
    let (started, start) = AsyncStream.makeStream(of: Int.self)
    let release = DispatchSemaphore(value: 0)
    let workers = Workers(settings) {
      { job, _ in
        start.yield(job)
        release.wait()
      }
    }
    for job in 0..<2 { _ = workers.submit(job, for: Share(.backend, of: 1)) }
    _ = await refusals.first { _ in true }
    limit.exchange(2)
    #expect(workers.removeOverdue(after: .seconds(3_600)).isEmpty)
    #expect(await started.prefix(2).reduce(into: []) { $0.append($1) }.sorted() == [0, 1])
    for _ in 0..<2 { release.signal() }
    await workers.close()
  }

  @Test func inARestOnlyTheAppsThatAreNotRestingStartJobs() {
    var queue = FairQueue<String>(mostRunning: 1, isResting: { $0.app == 1 })
    queue.add("busy", for: Share(.devices, of: 1))
    queue.add("quiet", for: Share(.backend, of: 2))
    queue.isRestTime = true
    #expect((0..<2).compactMap { _ in queue.next()?.job } == ["quiet"])
    queue.isRestTime = false
    #expect(queue.next()?.job == "busy")
  }

  @Test(.timeLimit(.minutes(1))) func aRestEndsByItselfAndAnotherAppGoesFirstMeanwhile() async {
    var settings = Workers<Int>.Settings(name: "test", count: 1, mostPerShare: 1)
    settings.restFactor = { $0.app == 1 ? 1e9 : 0 }
    let (started, start) = AsyncStream.makeStream(of: Int.self)
    let release = DispatchSemaphore(value: 0)
    let workers = Workers(settings) {
      { job, _ in
        start.yield(job)
        if job == 0 { release.wait() }
      }
    }
    var jobs = started.makeAsyncIterator()
    _ = workers.submit(0, for: Share(.backend, of: 1))
    _ = await jobs.next()
    // It has used no time and is first in line, so only the rest holds it back.
    _ = workers.submit(1, for: Share(.devices, of: 1))
    _ = workers.submit(2, for: Share(.backend, of: 2))
    release.signal()
    #expect(await [jobs.next(), jobs.next()] == [2, 1])
    await workers.close()
  }

  @Test(arguments: Database.allCases) func oneAppsScansHoldUpNoKeyHealthCheckSendOrOtherAppsScan(database: Database)
    async throws
  {
    try await database.withWorld { world in
      try await world.addDevices(0..<1)
      let key = try await world.services.keys.issue(named: "Key", grants: nil, in: world.app).secret
      let (started, start) = AsyncStream.makeStream(of: Void.self)
      let release = DispatchSemaphore(value: 0)
      try await withThrowingTaskGroup(of: Void.self) { group in
        for _ in 0..<8 {
          group.addTask {
            try await Share(.backend, of: 999).run {
              try await world.store.read { records in
                try records.beginScan()
                start.yield()
                release.wait()
              }
            }
          }
        }
        defer { for _ in 0..<8 { release.signal() } }
        _ = await started.first { _ in true }
        try await world.call("GET", "/healthz")
        let campaign: PushJSON = ["included_segments": ["All"], "contents": ["en": "Hi"]]
        #expect(try await world.request("POST", "/notifications", campaign, key: key).json["recipients"] == 1)
      }
    }
  }

  @Test(arguments: Database.allCases) func aCampaignGoesOnWhileEveryScanThreadIsTaken(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addDevices(0..<3)
      try await world.submit()
      let (started, start) = AsyncStream.makeStream(of: Void.self)
      let release = DispatchSemaphore(value: 0)
      try await withThrowingTaskGroup(of: Void.self) { group in
        for app: Int64 in 900..<904 {
          group.addTask {
            try await Share(.backend, of: app).run {
              try await world.store.read { records in
                try records.beginScan()
                start.yield()
                release.wait()
              }
            }
          }
        }
        defer { for _ in 0..<4 { release.signal() } }
        for await _ in started.prefix(4) {}
        let sent = try await Share(.sending, of: world.app.id).run { try await world.sendAll() }
        #expect(sent == [0, 1, 2])
      }
    }
  }

  @Test(arguments: Database.allCases) func aWriteCannotScan(database: Database) async throws {
    try await database.withWorld { world in
      let large = try await world.submit(to: .externalIDs((0..<5_000).map { "u\($0)" }))
      let app = world.app.id
      let scans: [@Sendable (Records) throws -> Void] = [
        { _ = try $0.audiences(of: app).count(.everyone) },
        { _ = try $0.audiences(of: app).members(of: large.audience, most: 100_000) },
        { _ = try $0.messages.message(id: large.id) }, { _ = try $0.queue.backlogs() },
      ]
      for scan in scans {
        await #expect(throws: NeedsScan.self) { try await world.store.write(scan) }
        try await world.store.read(scan)
      }
    }
  }

  @Test(arguments: Database.allCases, [true, false])
  func manyMessagesThatFallDueAtOnceAllGoOutAndHideNoOtherApps(database: Database, areListed: Bool) async throws {
    try await database.withWorld { world in
      let other = try await World.makeApp(in: world.services).app
      try await world.addDevices(0..<1)
      try await world.addDevices(1..<2, to: other)
      let due = world.clock.now + .days(1)
      for _ in 0..<150 {
        try await world.submit(to: areListed ? .externalIDs(["u0"]) : .everyone) { $0.schedule.sendAfter = due }
      }
      let scheduled = try await world.submit(to: .externalIDs(["u1"]), in: other) { $0.schedule.sendAfter = due + 1 }
      world.clock.advance(to: due + 2)
      var devices: [Int] = []
      for lease in try await world.claim() + world.claim() { devices += try await world.complete(lease).devices }
      #expect(try await world.services.reports.report(scheduled.uuid, in: other).total.accepted == 1)
      devices += try await world.sendAll()
      #expect(devices.count(where: { $0 == 0 }) == 150)
    }
  }

  @Test(arguments: Database.allCases) func aClaimLeavesOnlyTheScheduledMessagesOfAnAppThatRests(database: Database)
    async throws
  {
    try await database.withWorld { world in
      try await world.addDevices(0..<1)
      let due = world.clock.now + .days(1)
      let scheduled = try await world.submit(to: .externalIDs(["u0"])) { $0.schedule.sendAfter = due }
      world.clock.advance(to: due)
      let immediate = try await world.submit(to: .externalIDs(["u0"]))
      let resting = Budget(resting: [world.app.id])
      #expect(
        try await (world.claim(budget: resting) + world.claim(budget: resting)).map(\.message.id) == [immediate.id])
      #expect(try await (world.claim() + world.claim()).map(\.message.id) == [scheduled.id])
    }
  }

  @Test func aClaimOnPostgresReadsFewOfACrowdThatItsStatisticsDoNotKnow() async throws {
    try await Database.postgres.withWorld { world in
      let due = world.clock.now + .days(1)
      let message = try await world.submit(to: .externalIDs(["u0"])) { $0.schedule.sendAfter = due }
      let (found, read) = try await world.store.write { records in
        try records.chunks.insert(Array(repeating: .placeholder(for: message), count: 3_000))
        try records.db.run("ANALYZE chunks")
        try records.db.run("UPDATE chunks SET due_at = \(records.now)")
        func rowsRead() throws -> Int {
          try records.db.value(
            "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relid = 'chunks'::regclass") ?? 0
        }
        let before = try rowsRead()
        let found = try records.chunks.due(.unplannedList, excluding: [], limit: 8).chunks.count
        return (found, try rowsRead() - before)
      }
      #expect(found == 8 && (8..<100).contains(read))
    }
  }

  @Test(arguments: Database.allCases) func aScheduledPushToOneUserWaitsForNoCampaignsCount(database: Database)
    async throws
  {
    try await database.withWorld { world in
      try await world.addDevices(0..<1)
      let due = world.clock.now + .days(1)
      try await world.submit { $0.schedule.sendAfter = due }
      let single = try await world.submit(to: .externalIDs(["u0"])) { $0.schedule.sendAfter = due }
      world.clock.advance(to: due)
      let counting = Budget(preparing: [Share(.planning, of: world.app.id): .max])
      #expect(
        try await (world.claim(budget: counting) + world.claim(budget: counting)).map(\.message.id) == [single.id])
    }
  }

  @Test(arguments: Database.allCases) func aLaneWithABacklogHidesNoOtherLanesUrgentPush(database: Database) async throws
  {
    try await database.withWorld { world in
      let other = try await World.makeApp(in: world.services).app
      try await world.addDevices(0..<1)
      try await world.addDevices(1..<2, to: other)
      for _ in 0..<120 { try await world.submit(to: .externalIDs(["u0"])) }
      world.clock.advance(seconds: 1)
      let last = try await world.submit(to: .externalIDs(["u1"]), in: other)
      #expect(try await world.claim().contains { $0.message.id == last.id })
    }
  }
}
