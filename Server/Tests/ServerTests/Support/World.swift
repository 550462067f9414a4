import Crypto
import Gateways
import Model
@_spi(Server) import PushwireCore
import Routing
import Storage
import Support
import Testing

@testable import Delivery
@testable import Net
@testable import Services
@testable import pushwire

/// It moves only when it is told to.
final class TestClock: WallClock {
  /// Midnight, UTC, on 1 January 2030.
  static let start: Timestamp = 1_893_456_000_000

  private let time: Locked<Timestamp>

  init(at time: Timestamp) { self.time = Locked(time) }

  var now: Timestamp { time.current }

  func advance(seconds: Double) { time.withLock { $0 += .seconds(seconds) } }
  func advance(to later: Timestamp) { time.exchange(later) }
}

/// A whole node in memory, with one app, and a queue that the test turns by hand.
struct World {
  typealias Configure = (inout ServiceSet.Settings) -> Void

  static let operatorKey = "the operator's key"

  let clock: TestClock
  let store: any Store
  let services: ServiceSet
  let app: App
  private let router: Router

  /// It takes the first app that the database has, or makes one.
  init(at location: String, time: Timestamp = TestClock.start, _ configure: Configure = { _ in }) async throws {
    let clock = TestClock(at: time)
    try await self.init(on: Node.databases(clock: clock).open(location, isServer: true), clock: clock, configure)
  }

  init(on store: any Store, clock: TestClock, _ configure: Configure = { _ in }) async throws {
    self.clock = clock
    self.store = store
    var settings = Node.Settings(operatorKey: Self.operatorKey)
    settings.services.installations = .unguarded
    configure(&settings.services)
    let vault = try Vault(hexKey: String(repeating: "5e", count: 32))
    let node = try await Node(store: store, vault: vault, settings: settings, log: Log { Issue.record("\($1)") })
    services = node.services
    router = node.router()
    app = if let known = try await services.apps.all().first { known } else { try await Self.makeApp(in: services).app }
  }

  static func makeApp(in services: ServiceSet) async throws -> (app: App, key: IssuedKey) {
    var change = AppChange()
    change.name = "Test"
    change.apnsKey = [
      .pem: try AsymmetricKey.generateP256().pem, .keyID: "KEYKEYKEY1", .teamID: "TEAMTEAM01", .topic: "a.b",
    ]
    return try await services.apps.create(change, keyName: "Test")
  }

  /// The token of the device with this number.
  static func token(_ number: Int) -> String { String(format: "%08d", number) }

  /// iPhones of the users `u0`, `u1` and so on.
  @discardableResult
  func addDevices(_ numbers: Range<Int>, to app: App? = nil, _ edit: (Int, inout Device) -> Void = { _, _ in })
    async throws
    -> [Subscription]
  {
    let devices = numbers.map { number in
      var device = Device(subscription: Subscription(platform: .iOS, at: clock.now), user: User(at: clock.now))
      device.user.externalID = "u\(number)"
      device.subscription.address = DeviceAddress(token: Self.token(number))
      edit(number, &device)
      return device
    }
    let imports = try await Imports(into: (app ?? self.app).uuid, store: store)
    try #require(try await imports.add(devices.map { .init($0, hasUserID: false) }).allSatisfy { $0 == .added })
    return devices.map(\.subscription)
  }

  func setTags(_ tags: [String: String?], of externalID: String) async throws {
    var change = UserChange()
    change.tags = tags
    _ = try await services.users.change(.externalID(externalID), change, in: app)
  }

  @discardableResult
  func submit(to audience: Audience = .everyone, in app: App? = nil, _ edit: (inout Message) -> Void = { _ in })
    async throws
    -> Message
  {
    var submission = Submission(Message(content: Content(), audience: audience))
    submission.message.content.shared.body = Translations("Hi")
    submission.keepsEmpty = true
    edit(&submission.message)
    switch try await services.messages.submit(submission, in: app ?? self.app) {
    case .stored(let stored), .repeated(let stored):
      return try await services.reports.report(stored.uuid, in: app ?? self.app).message
    case .nobody: throw Problem("It was not stored.")
    }
  }

  func report(_ message: Message) async throws -> Report { try await services.reports.report(message.uuid, in: app) }

  func trace(_ message: Message, to device: Subscription) async throws -> Trace {
    try await services.traces.trace(of: message.uuid, to: device.uuid, in: app)
  }

  /// The app's id goes in the query, so that the operator's key can be used on every route. A path with no slash in
  /// front is one of the native API's.
  func request(
    _ method: String, _ path: String, _ body: PushJSON? = nil, key: String? = operatorKey, idempotencyKey: String? = nil
  ) async throws -> (
    status: Int, json: PushJSON
  ) {
    var request = HTTPRequest(method: method, body: body?.bytes ?? [])
    let query = "\(path.contains("?") ? "&" : "?")app_id=\(app.uuid)&applicationId=\(app.uuid)"
    request.target = path.hasPrefix("/") ? path + query : "/pushwire/v1/apps/\(app.uuid)/\(path)"
    request.headers["authorization"] = key.map { "Key \($0)" }
    request.headers["idempotency-key"] = idempotencyKey
    let response = await router.respond(to: request)
    var bytes = response.body
    while let piece = try await response.stream?() { bytes += piece }
    return (response.status, try PushJSON(parsing: bytes))
  }

  /// A request that must succeed.
  @discardableResult func call(_ method: String, _ path: String, _ body: PushJSON? = nil) async throws -> PushJSON {
    let (status, json) = try await request(method, path, body)
    try #require((200..<300).contains(status), "\(method) \(path): \(json)")
    return json
  }
}
