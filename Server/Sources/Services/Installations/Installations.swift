import Crypto
import Model
import Storage
import Support

/// A copy of the SDK, which makes up its own id and secret.
package struct InstallationProof: Sendable {
  static let refusal = Problem(.unauthorized, "This installation is not known, or its secret is wrong.")

  package let uuid: String
  package let secret: String
  /// Who limits count its requests against.
  package let address: String

  package init(uuid: String, secret: String, address: String) {
    self.uuid = uuid
    self.secret = secret
    self.address = address
  }

  /// Nil if it has not registered.
  func subscription(in directory: Directory) throws -> Subscription? {
    guard let known = try directory.subscriptions.find(.installation(uuid)).first else { return nil }
    guard known.installation?.secretDigest == Digest.ofSecret(secret) else { throw Self.refusal }
    return known
  }

  func requireSubscription(in directory: Directory) throws -> Subscription {
    try subscription(in: directory).orThrow(Self.refusal)
  }
}

/// What the SDK on a device may do: register, and change its own subscription and user.
package struct Installations: Sendable {
  package struct Settings: Sendable {
    /// Whether `login` needs the backend's signed token.
    package var requiresLoginToken = true
    /// New installations a minute from one address; nil for no limit.
    package var registrationsPerMinute: Int? = 60
    /// From one address, with each KiB of a body counted as one more. Nil lifts each installation's limit too.
    package var requestsPerMinute: Int? = 60_000
    /// What one app's anonymous devices may add to the database; nil for no limit.
    package var anonymousMegabytesPerDay: Int? = 1_000

    /// For a server that only its developer can reach.
    package static let unguarded = Settings(
      requiresLoginToken: false, registrationsPerMinute: nil, requestsPerMinute: nil, anonymousMegabytesPerDay: nil)
  }

  /// The rest are left for the next request, so that no device can keep the database to itself.
  private static let mostChangesAtOnce = 50

  /// A body up to this long costs less to parse than its sender does to look up.
  private static let smallBody = 4 << 10

  private let store: any Store
  private let vault: Vault
  private let settings: Settings
  private let allowances: DeviceAllowances

  init(store: any Store, vault: Vault, settings: Settings) {
    self.store = store
    self.vault = vault
    self.settings = settings
    allowances = DeviceAllowances(settings: settings)
  }

  /// Checks a caller before their request is parsed.
  package func admit(_ proof: InstallationProof, bodyBytes: Int, in app: App) async throws {
    try allowances.chargeRequest(of: bodyBytes, to: proof, in: app, at: store.clock.now)
    if bodyBytes > Self.smallBody { _ = try await store.lookUp(in: app, proof.subscription) }
  }

  /// Applies a device's changes in order. Those that were applied before are ignored.
  ///
  /// - Parameter platform: The kind of device, if this may be the installation's first request.
  package func sync(
    _ changes: [DeviceChange], from proof: InstallationProof, registeringAs platform: Platform?, in app: App
  )
    async throws -> SyncResult
  {
    let logins = settings.requiresLoginToken ? LoginTokens(app: app, vault: vault) : nil
    let reserved = ReservedTags(app.settings)
    let screened = changes.map { ScreenedChange($0, reserved: reserved) }
    return try await store.edit(in: app) { given in
      var directory = given
      directory.speaksForDevice = true
      let known = try proof.subscription(in: directory)
      let subscription = try known ?? register(proof, as: platform, in: directory)
      let applied = subscription.installation?.lastSequence ?? 0
      let due = Array(screened.filter { $0.sequence > applied }.prefix(Self.mostChangesAtOnce))
      var sync = try DeviceSync(due, to: subscription, reservedTags: reserved, logins: logins, directory: directory)
      // A new installation counts as one kilobyte.
      let before = known == nil ? -1 : sync.anonymousKilobytes
      try sync.apply()
      // Before the tags are stored, which a refusal would only undo.
      try allowances.chargeGrowth(kilobytes: sync.anonymousKilobytes - before, to: proof, in: directory)
      let result = try sync.finish()
      // What it adds to the feed counts too. A new installation's kilobyte covers its first rows.
      let history = (directory.records.historyRows + (known == nil ? 0 : 9)) / 10
      if let user = sync.knownUser {
        try allowances.chargeHistory(kilobytes: history, toUser: user, in: directory)
      } else {
        try allowances.chargeGrowth(kilobytes: history, to: proof, in: directory)
      }
      return result
    }
  }

  private func register(_ proof: InstallationProof, as platform: Platform?, in directory: Directory) throws
    -> Subscription
  {
    var subscription = Subscription(platform: try platform.orThrow(InstallationProof.refusal), at: directory.now)
    try allowances.chargeRegistration(to: proof, in: directory)
    subscription.installation = .init(uuid: proof.uuid, secretDigest: Digest.ofSecret(proof.secret))
    try directory.save(&subscription, for: directory.makeAnonymousUser())
    return subscription
  }
}
