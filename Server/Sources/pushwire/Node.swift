import API
import Crypto
import Delivery
import Gateways
import Net
import OneSignalAPI
@_spi(Server) import PushwireCore
import Routing
import Services
import Storage
import Support
import Transfer
import WonderPushAPI

/// One running server: the one place where its parts are wired together.
struct Node: Sendable {
  struct Settings {
    var services: ServiceSet.Settings
    var router = Router.Settings()
    var gateways = GatewaySettings()
    var dispatcher = Dispatcher.Settings()
    /// Serves the web files from here, not from the binary.
    var webDirectory: String?

    init(operatorKey: String) { services = ServiceSet.Settings(operatorKey: operatorKey) }
  }

  let services: ServiceSet
  let dispatcher: Dispatcher
  private let watch = Locked<Task<Void, Never>?>(nil)
  private let metrics: Metrics
  private let settings: Settings
  private let log: Log

  /// Checks that the secret key fits the database. Nothing is sent until it starts.
  ///
  /// - Parameter shared: Gateways that outlast it, in place of those of its settings.
  init(
    store: any Store, vault: Vault, settings: Settings, gateways shared: NetworkGateways? = nil, log: Log,
    observe: @escaping @Sendable (DeliveryEvent) -> Void = { _ in }
  ) async throws {
    try await vault.checkKey(against: store)
    let metrics = Metrics(clock: store.clock)
    let intake = Intake { event in
      metrics.record(event)
      observe(event)
    }
    let gateways = try shared ?? NetworkGateways(settings: settings.gateways)
    let courier = Courier(vault: vault, gateways: gateways)
    let scale = EncodingScale(clock: store.clock)
    services = ServiceSet(
      store: store, vault: vault, queue: intake, scale: scale, gateways: gateways, settings: settings.services, log: log
    )
    let webhooks = WebhookSender(store: store, vault: vault, client: gateways.webhooks, log: log)
    dispatcher = Dispatcher(
      store: store, intake: intake, courier: courier, webhooks: webhooks, settings: settings.dispatcher, log: log)
    self.metrics = metrics
    self.settings = settings
    self.log = log
  }

  func start() async throws {
    try await dispatcher.start()
    watch.exchange(Task.detached { await services.health.watch() })
  }

  /// Waits until the pushes that are on their way have been answered and stored.
  func drain() async {
    watch.current?.cancel()
    await dispatcher.drain()
  }

  func router(adding extraRoutes: [Route] = []) -> Router {
    let isDevelopment = settings.router.isDevelopment
    let oneSignal = OneSignal(services: services)
    let files = WebFiles(directory: settings.webDirectory)
    let admission = Admission()
    let routes = [
      NativeAPI(services: services).routes,
      oneSignal.routes,
      WonderPush(services: services).routes,
      ExportRoutes(services: services, admission: admission).routes,
      TraceRoutes(services: services, shapes: oneSignal).routes,
      ControlRoutes(services: services, shapes: oneSignal).routes,
      DeviceRoutes(services: services, admission: admission, allowsLoopbackOrigins: isDevelopment).routes,
      DashboardRoutes(operators: services.operators, files: files, isDevelopment: isDevelopment).routes,
      OperationsRoutes(health: services.health, metrics: metrics).routes,
      extraRoutes,
    ]
    let gatekeeper = Gatekeeper(
      services: services, session: SessionCookie(operators: services.operators).actingSession)
    return Router(
      routes.flatMap(\.self), alsoUnder: OneSignal.basePath, gatekeeper: gatekeeper, admission: admission,
      settings: settings.router,
      log: log,
      onAnswer: metrics.countRequest)
  }

  static func databases(clock: any WallClock = SystemClock()) -> Databases {
    Databases(schema: Schema(reading: OneSignalDocuments()), clock: clock)
  }

  /// The key from the environment or, for SQLite, from a file beside the database, which is made the first time.
  static func vault(forDatabase database: String, makesKey: Bool = true) throws -> Vault {
    if let key = try Arguments.secret("PUSHWIRE_SECRET_KEY") { return try Vault(hexKey: key) }
    guard !Databases.isPostgres(database) else {
      throw Problem(
        "With PostgreSQL, every node needs the same PUSHWIRE_SECRET_KEY. Make one with: openssl rand -hex 32")
    }
    guard makesKey || Files.exists(keyFile(forDatabase: database)) else {
      throw Problem(
        "PUSHWIRE_SECRET_KEY is not set, and there is no \(keyFile(forDatabase: database)). Set it as the server has it."
      )
    }
    return try Vault(hexKey: Files.secretText(at: keyFile(forDatabase: database), making: SecretBox.randomHexKey))
  }

  static func keyFile(forDatabase database: String) -> String { database + ".key" }

  static func listen(host: String, port: Int, limits: HTTPServer.Limits = HTTPServer.Limits()) async throws
    -> HTTPServer
  {
    returnLargeBlocksToSystem()
    var limits = limits
    // The rest are for the database and the gateways.
    limits.connections = min(limits.connections, raiseOpenFileLimit() / 2)
    do {
      return try await HTTPServer(host: host, port: port, limits: limits, loop: EventLoop(name: "http"))
    } catch let problem as Problem where problem.kind == .conflict {
      throw Problem("\(problem) Stop what is using it, or choose another with --port.")
    }
  }
}

extension OneSignalDocuments: DocumentReader {}
