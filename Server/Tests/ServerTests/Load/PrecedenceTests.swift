import Testing

@testable import Storage

@Suite struct PrecedenceTests {
  private let start = ContinuousClock.now
  private let busy: Int64 = 1
  private let quiet: Int64 = 2
  private let strain = Array(repeating: Duration.milliseconds(2), count: 10)

  /// The busy app has had some threads at work for two seconds, and the quiet one's transaction has just begun.
  private func scene(delays: [Duration], threads: Int = 3, isRequest: Bool = true) -> (
    Precedence, now: Precedence.Instant
  ) {
    var precedence = Precedence(leastLoad: 1.5)
    precedence.addTransactions(threads, of: busy, at: start)
    let now = start + .seconds(2)
    for delay in delays { precedence.note(delay: delay, at: now) }
    if isRequest { precedence.addRequests(1, of: quiet, at: now) }
    precedence.addTransactions(1, of: quiet, at: now)
    return (precedence, now)
  }

  private func makesWay(_ app: Int64?, in precedence: Precedence, at now: Precedence.Instant) -> [Bool] {
    [precedence.holds(app, at: now), precedence.narrows(app), precedence.restFactor(of: app) > 0]
  }

  @Test func aBusyAppIsHeldForARequestAndNarrowedForAWhileAfter() {
    var (precedence, now) = scene(delays: strain)
    #expect(makesWay(busy, in: precedence, at: now) == [true, true, true])
    #expect(makesWay(nil, in: precedence, at: now) == [true, true, true])
    #expect(makesWay(quiet, in: precedence, at: now) == [false, false, false])

    precedence.addTransactions(-1, of: quiet, at: now)
    precedence.addRequests(-1, of: quiet, at: now)
    #expect(precedence.holds(busy, at: now + Precedence.grace / 2))
    now += .seconds(1)
    precedence.addTransactions(1, of: busy, at: now)
    #expect(makesWay(busy, in: precedence, at: now) == [false, true, true])

    now += Precedence.memory
    for delay in strain { precedence.note(delay: delay, at: now) }
    precedence.addTransactions(1, of: busy, at: now)
    #expect(makesWay(busy, in: precedence, at: now) == [false, false, false])
  }

  @Test func restsShrinkAsTheDatabaseRecovers() {
    var (precedence, now) = scene(delays: strain)
    #expect(precedence.restFactor(of: busy) == Precedence.longestRestFactor)
    for _ in 0..<500 { precedence.note(delay: .microseconds(200), at: now) }
    #expect(abs(precedence.restFactor(of: busy) - 1) < 0.01)
    for _ in 0..<500 { precedence.note(delay: .microseconds(50), at: now) }
    #expect(precedence.restFactor(of: busy) == 0)
  }

  @Test(arguments: [[], [Duration.seconds(1)], Array(repeating: .microseconds(300), count: 1_000)])
  func nobodyMakesWayAtADatabaseThatKeepsUp(delays: [Duration]) {
    let (precedence, now) = scene(delays: delays)
    #expect(makesWay(busy, in: precedence, at: now) == [false, false, false])
  }

  @Test func anAppWithLittleAtWorkMakesWayForNobody() {
    let (precedence, now) = scene(delays: strain, threads: 1)
    #expect(makesWay(busy, in: precedence, at: now) == [false, false, false])
  }

  @Test func twoAppsWithTheSameWorkLeaveEachOtherAlone() {
    var (precedence, now) = scene(delays: strain)
    precedence.addRequests(1, of: busy, at: now)
    precedence.addTransactions(2, of: quiet, at: now)
    now += .seconds(3)
    for delay in strain { precedence.note(delay: delay, at: now) }
    precedence.addTransactions(1, of: quiet, at: now)
    #expect(!precedence.narrows(busy) && !precedence.narrows(quiet) && !precedence.narrows(nil))
  }

  @Test func anAppWhoseRequestsOnlyWaitDoesNotCountAsBusy() {
    var (precedence, now) = scene(delays: strain)
    precedence.addRequests(100, of: quiet, at: now)
    precedence.addRequests(1, of: 3, at: now)
    now += .seconds(1)
    precedence.addTransactions(1, of: busy, at: now)
    #expect(precedence.narrows(busy) && !precedence.narrows(quiet))
  }

  @Test func nobodyMakesWayForWorkThatNoBackendWaitsFor() {
    let (precedence, now) = scene(delays: strain, isRequest: false)
    #expect(makesWay(busy, in: precedence, at: now) == [false, false, false])
  }

  @Test func aConnectionThatIsAlwaysHeldStillHasAThirdOfTheTime() {
    var now = start
    var patience = RightOfWay.Patience(at: now)
    for _ in 0..<1_000 {
      now = patience.beginHold(at: now)
      patience.endHold(at: now)
      now += .milliseconds(1)
    }
    #expect(now - start == .milliseconds(3 * 1_000 - 2) + RightOfWay.Patience.most)
  }
}
