import Gateways
import Model
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

// An installation's custom properties are its user's tags, and its `custom.tags` are labels.

extension DeviceDescription {
  init(installation id: String, in fields: Fields, overwrites: Bool) throws {
    let body = try fields.child("body").orThrow(.missing("body"))
    body.tolerate("id", "userId", "applicationId", "creationDate", "updateDate")
    let push = try body.child("pushToken")
    let device = try body.child("device")
    let token = try push?.string("data")?.nonEmpty
    self.init(.id(id, try Self.platform(of: device, token: token)))
    subscription.address.token = token
    if token != nil {
      push?.tolerate("applicationServerKey")
      subscription.address.webPublicKey = try push?.string("p256dh")
      subscription.address.webAuth = try push?.string("auth")
    }
    if let application = try body.child("application") { try read(application: application) }
    if let device { try read(device: device) }
    subscription.consent = try body.child("preferences")?.choice(
      "subscriptionStatus", ["optIn": Consent(.subscribed), "optOut": Consent(.optedOut)])
    // WonderPush's clients send an empty user id whenever they have none at hand, so a patch takes it for "as it is".
    let externalID = try (fields.text("userId") ?? body.text("userId"))?.nonEmpty
    owner = externalID.map(Owner.externalID) ?? (overwrites ? .anonymous : .unchanged)
    replacesTags = overwrites
    try read(custom: body.object("custom") ?? [:])
  }

  private static func platform(of device: Fields?, token: String?) throws -> Platform? {
    let browser = Platform(endpoint: token ?? "")
    if let named = try device?.choice("platform", ["iOS": Platform.iOS, "Android": .android, "Web": browser]) {
      return named
    }
    // WonderPush's own import gives no platform, so the token has to tell.
    guard let token else { return nil }
    if token.hasPrefix("http") { return browser }
    return [UInt8](hex: token) == nil ? .android : .iOS
  }

  private mutating func read(application: Fields) throws {
    subscription.environment = try application.child("apple")?.choice(
      "apsEnvironment", ["production": APNsEnvironment.production, "development": .development])
    // It helps to tell a new token from its namesake.
    if subscription.address.token != nil { subscription.address.environment = subscription.environment }
    subscription.appVersion = try application.text("version")
  }

  private mutating func read(device: Fields) throws {
    let configuration = try device.child("configuration")
    subscription.language = try configuration?.string("locale")
    subscription.timeZone = try configuration?.string("timeZone")
    user.country = try configuration?.string("country")
    subscription.info.model = try device.text("model")?.abbreviated()
    subscription.info.systemVersion = try device.text("osVersion")?.abbreviated()
  }

  private mutating func read(custom: PushJSON) throws {
    for (key, value) in custom.object ?? [:] where key != "tags" {
      user.tags.updateValue(value.isNull ? nil : value.string ?? value.description, forKey: key)
    }
    let labels = try Fields(custom, path: "body.custom.").strings("tags", most: TagLimits.mostTags)
    // Without repeats, the limit on the user's tags bounds them too.
    var seen: Set<String> = []
    subscription.info.labels = labels?.filter { seen.insert($0).inserted }
  }
}

extension Device {
  /// A key's prefix names its type, and all but text is stored as JSON.
  private static let typedPrefixes = [
    "int_", "long_", "short_", "byte_", "float_", "double_", "bool_", "date_", "geoloc_", "object_",
  ]

  var installationJSON: PushJSON {
    let address = subscription.address
    let token = PushJSON.members([
      "data": address?.token, "p256dh": address?.webKeys?.publicKey, "auth": address?.webKeys?.auth,
    ])
    let application = PushJSON.members([
      "version": subscription.appVersion, "apple": address?.environment.map { ["apsEnvironment": $0.rawValue] },
    ])
    return .members([
      "id": subscription.uuid, "userId": user.externalID?.json ?? .null, "creationDate": subscription.createdAt,
      "updateDate": max(subscription.registeredAt, subscription.lastActive), "custom": customJSON, "pushToken": token,
      "device": hardwareJSON, "application": application,
      "preferences": ["subscriptionStatus": subscription.isOptedOut ? "optOut" : "optIn"],
    ])
  }

  private var hardwareJSON: PushJSON {
    let platform =
      switch subscription.platform.nativeTransport {
      case .apns: "iOS"
      case .fcm: "Android"
      case .webPush: "Web"
      }
    let configuration = PushJSON.members([
      "timeZone": subscription.timeZone, "locale": subscription.language, "country": user.country,
    ])
    return .members([
      "platform": platform, "model": subscription.info.model, "osVersion": subscription.info.systemVersion,
      "configuration": configuration,
    ])
  }

  private var customJSON: PushJSON {
    let labels = subscription.info.labels
    var custom = PushJSON.members(["tags": labels])
    let labelled = Set(labels ?? [])
    for (key, value) in user.tags where !labelled.contains(key) {
      let isTyped = Self.typedPrefixes.contains(where: key.hasPrefix) || value.hasPrefix("[")
      custom[key] = (isTyped ? try? PushJSON(parsing: value) : nil) ?? .string(value)
    }
    return custom
  }
}
