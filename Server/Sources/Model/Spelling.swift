import Crypto
import Foundation
import Gateways
@_spi(Server) import PushwireCore
import Support

/// The one stored spelling of a token, a language or a zone, however it was given. What has none is refused.
package enum Spelling {
  private static let longestToken = 2_048

  /// Android still reports some codes that were withdrawn in 1989, and Norwegian is nearly always Bokmål.
  private static let renamedLanguages: [Substring: String] = ["in": "id", "iw": "he", "ji": "yi", "no": "nb"]

  package static func token(_ given: String, on platform: Platform) throws -> String {
    let token = given.trimmed
    guard !token.isEmpty, token.utf8.count <= longestToken else {
      throw Problem("A push token must have 1 to \(longestToken) characters.")
    }
    switch platform.transport(for: token) {
    case .apns: return try hexDigits(of: token)
    case .fcm: return try visibleASCII(token)
    case .webPush: return try endpoint(visibleASCII(token))
    }
  }

  package static func webKeys(publicKey: String?, auth: String?) throws -> WebKeys {
    guard let point = [UInt8](base64: publicKey ?? ""), (try? AsymmetricKey(p256Point: point)) != nil else {
      throw Problem("A web subscription's p256dh key must be a P-256 point in base64.")
    }
    guard let secret = [UInt8](base64: auth ?? ""), secret.count == 16 else {
      throw Problem("A web subscription's auth secret must be 16 bytes in base64.")
    }
    return WebKeys(publicKey: point.base64URL, auth: secret.base64URL)
  }

  package static func timeZone(_ text: String) throws -> String {
    guard TimeZone(nameOrOffset: text) != nil else {
      throw Problem("\"\(text.abbreviated())\" is not a time zone. Use an IANA name such as Europe/Paris.")
    }
    return text
  }

  /// A language as filters compare it: `pt` for `pt_BR`, but `zh-Hant` for `zh-TW`.
  package static func language(_ text: String) throws -> String {
    let parts = text.abbreviated().lowercased().split { $0 == "-" || $0 == "_" }
    guard let base = parts.first, (2...3).contains(base.utf8.count), base.allSatisfy(\.isLetter) else {
      throw Problem("\"\(text.abbreviated())\" is not a language code such as en or zh-Hans.")
    }
    guard base == "zh" else { return renamedLanguages[base] ?? String(base) }
    let isTraditionalRegion = parts.contains { $0 == "tw" || $0 == "hk" || $0 == "mo" }
    let isTraditional = parts.contains("hant") || (!parts.contains("hans") && isTraditionalRegion)
    return isTraditional ? "zh-Hant" : "zh-Hans"
  }

  /// Every code that a language may be stored under, since older rows have the one that their device gave.
  package static func storedCodes(ofLanguage code: String) -> [String] {
    [code] + renamedLanguages.filter { $0.value == code }.map { String($0.key) }
  }

  package static func origin(_ text: String) throws -> String {
    guard let match = text.trimmed.lowercased().wholeMatch(of: /(https?:\/\/[^\/\s@?#*]+)\/?/) else {
      throw Problem("\"\(text.abbreviated())\" is not an origin such as https://example.com.")
    }
    return String(match.1)
  }

  /// Tag edits from JSON. Numbers and flags become text; null removes.
  package static func tagEdits(_ json: PushJSON) throws -> [String: String?] {
    var edits: [String: String?] = [:]
    for (key, value) in try json.object.orThrow(Problem("Tags must be an object, not \(json.kindName).")) {
      guard value.object == nil, value.array == nil else {
        throw Problem("The tag \"\(key.abbreviated())\" is \(value.kindName). A tag's value must be text.")
      }
      edits.updateValue(value.isNull ? nil : value.string ?? value.description, forKey: key)
    }
    return edits
  }

  private static func hexDigits(of token: String) throws -> String {
    // Old apps send the token as `NSData` used to print it.
    let digits = token.isHex ? token : token.utf8.filter { !"<> ".utf8.contains($0) }.text
    guard digits.isHex, !digits.isEmpty, digits.utf8.count.isMultiple(of: 2) else {
      throw Problem("An iOS push token must be an even number of hex digits, or an FCM token.")
    }
    return Array(digits.utf8).map { $0 | 0x20 }.text
  }

  private static func visibleASCII(_ token: String) throws -> String {
    guard token.utf8.allSatisfy({ (0x21...0x7E).contains($0) }) else {
      throw Problem("A push token must be ASCII, with no spaces.")
    }
    return token
  }

  private static func endpoint(_ token: String) throws -> String {
    guard let url = URL(string: token), ["https", "http"].contains(url.scheme), url.host() != nil, url.user() == nil
    else { throw Problem("A web push token must be the subscription's endpoint URL.") }
    return token
  }
}

/// An address as a caller gave it.
package struct GivenAddress: Sendable, Equatable {
  /// Nil to keep the token that is known, and only say more about it.
  package var token: String?
  package var environment: APNsEnvironment?
  package var webPublicKey: String?
  package var webAuth: String?

  package init(token: String? = nil) { self.token = token }

  /// Nil if it says nothing, or has no token to say it about.
  package func spelled(on platform: Platform, over known: DeviceAddress? = nil) throws -> DeviceAddress? {
    let saysMore = environment != nil || webPublicKey != nil
    guard let token = token ?? (saysMore ? known?.token : nil) else { return nil }
    var address = DeviceAddress(token: try Spelling.token(token, on: platform))
    switch platform.transport(for: address.token) {
    case .apns: address.environment = environment
    case .fcm: break
    case .webPush:
      guard webPublicKey != nil || webAuth != nil else { break }
      address.webKeys = try Spelling.webKeys(publicKey: webPublicKey, auth: webAuth)
    }
    return address
  }
}

extension TimeZone {
  package init?(nameOrOffset text: String) {
    // Foundation traps on an offset that is far out of range.
    guard text.utf8.count <= 64, Int(text).map((-64_800...64_800).contains) ?? true else { return nil }
    guard let zone = Int(text).map({ TimeZone(secondsFromGMT: $0) }) ?? TimeZone(identifier: text) else { return nil }
    self = zone
  }
}
