import Crypto
import Foundation
import Model
@_spi(Server) import PushwireCore
import Support

/// Checks the proof, signed by an app's backend, that a device may log in as a user.
struct LoginTokens: Sendable {
  /// An hour, and a minute for a clock that is ahead.
  private static let longestSeconds = 3_660.0
  /// It is parsed before its signature is known to be good.
  private static let mostBytes = 8 << 10

  let app: App
  let vault: Vault

  func verify(_ text: String?, for externalID: String, at now: Timestamp) throws {
    guard let text else { throw Problem("Login needs a token that the app's backend has signed.") }
    guard text.utf8.count <= Self.mostBytes else {
      throw Problem("A login token may have at most \(Self.mostBytes) bytes.")
    }
    let secret = try vault.loginSecret(of: app).orThrow(Problem("The app has no login secret yet."))
    guard let token = JWT(text), token.isSigned(by: .shared(secret)) else {
      throw Problem("The login token is not signed with this app's login secret, using HS256.")
    }
    let audience = token.claims["aud"]?.array ?? [token.claims["aud"] ?? .null]
    guard audience.contains(.string(app.uuid)) else { throw Problem("The login token's aud is not this app's id.") }
    guard token.claims["sub"]?.string?.utf8.elementsEqual(externalID.utf8) == true else {
      throw Problem("The login token's sub is not this user's id.")
    }
    let lifetime = (token.claims["exp"]?.double ?? 0) - now.date.timeIntervalSince1970
    guard lifetime > 0 else { throw Problem("The login token has expired, or has no exp.") }
    guard lifetime <= Self.longestSeconds else { throw Problem("The login token's exp is more than an hour away.") }
  }
}
