import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// How much callers with no key may ask for. Anybody who has a copy of an app can be one.
final class DeviceAllowances: Sendable {
  /// It fills at a steady rate, up to its size. A request takes one from it, and one more for each KiB of its body.
  private struct Bucket {
    let size: Double
    let perSecond: Double
  }

  private struct Level {
    var taken: Double
    var at: Timestamp
  }

  private struct Levels {
    var new: [Int: Level] = [:]
    var old: [Int: Level] = [:]
  }

  private static let installation = Bucket(size: 1_000, perSecond: 5)
  /// A caller who has not been heard from while this many others were is forgotten.
  private static let generationSize = 50_000
  /// An address has this part of what an app's strangers may add in a day, and so has a user who is logged in.
  private static let addressPart = 20
  /// In kilobytes a day. An address has this much even once others have used up the app's day.
  private static let householdGrowth = 16

  private let settings: Installations.Settings
  /// Each node counts requests by itself, since a write for each would cost more than the request.
  private let levels = Locked(Levels())

  init(settings: Installations.Settings) { self.settings = settings }

  func chargeRequest(of bodyBytes: Int, to proof: InstallationProof, in app: App, at now: Timestamp) throws {
    guard let perMinute = settings.requestsPerMinute else { return }
    let cost = Double(1 + bodyBytes / 1_024)
    // The secret is part of the name, so that nobody can use up another's allowance.
    try take(cost, from: Self.installation, of: [app.uuid, proof.uuid, proof.secret], "installation", at: now)
    let address = Bucket(size: Double(perMinute), perSecond: Double(perMinute) / 60)
    try take(min(cost, address.size), from: address, of: [app.uuid, proof.address], "address", at: now)
  }

  func chargeRegistration(to proof: InstallationProof, in directory: Directory) throws {
    guard let limit = settings.registrationsPerMinute else { return }
    let name = "register \(directory.app) \(proof.address)"
    guard try directory.records.counters.add(1, to: name, upTo: limit, window: .seconds(60)) != nil else {
      throw Problem(
        .rateLimited, "More than \(limit) installations registered from this address in a minute.", retryAfter: 60)
    }
  }

  /// Counts what has been stored for nobody whom the backend has vouched for.
  func chargeGrowth(kilobytes: Int, to proof: InstallationProof, in directory: Directory) throws {
    guard kilobytes > 0, let most = kilobytesPerDay else { return }
    // Where registrations are not limited, addresses cannot be told apart.
    if settings.registrationsPerMinute != nil {
      let own = try charge(
        kilobytes, to: "growth \(directory.app) \(proof.address)", upTo: most / Self.addressPart,
        who: "Anonymous devices at this address", in: directory)
      if own <= Self.householdGrowth { return }
    }
    try charge(
      kilobytes, to: "growth \(directory.app)", upTo: most, who: "Anonymous devices of this app", in: directory)
  }

  /// Counts what a user's devices have added to the feed and the timeline. Anybody can sign up to most apps.
  func chargeHistory(kilobytes: Int, toUser user: RowID, in directory: Directory) throws {
    guard kilobytes > 0, let most = kilobytesPerDay else { return }
    try charge(
      kilobytes, to: "history \(user)", upTo: most / Self.addressPart, who: "This user's devices", in: directory)
  }

  private var kilobytesPerDay: Int? { settings.anonymousMegabytesPerDay.map { $0 * 1_000 } }

  /// Returns the day's count.
  @discardableResult
  private func charge(_ kilobytes: Int, to name: String, upTo most: Int, who: String, in directory: Directory) throws
    -> Int
  {
    try directory.records.counters.add(kilobytes, to: name, upTo: most, window: .days(1)).orThrow(
      Problem(.rateLimited, "\(who) have stored their limit of \(most) KB for a day.", retryAfter: 3_600))
  }

  private func take(_ cost: Double, from bucket: Bucket, of caller: [String], _ kind: String, at now: Timestamp) throws
  {
    let key = caller.hashValue
    let lack = levels.withLock { levels in
      let last = levels.new[key] ?? levels.old[key] ?? Level(taken: 0, at: now)
      let taken = max(0, last.taken - Double(max(0, now - last.at)) / 1_000 * bucket.perSecond)
      let lack = taken + cost - bucket.size
      if levels.new.count >= Self.generationSize { levels = Levels(old: levels.new) }
      levels.new[key] = Level(taken: lack > 0 ? taken : taken + cost, at: now)
      return lack
    }
    guard lack > 0 else { return }
    throw Problem(
      .rateLimited, "This \(kind) has made too many requests.", retryAfter: Int((lack / bucket.perSecond).rounded(.up)))
  }
}
