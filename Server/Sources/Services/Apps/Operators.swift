import Crypto
import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// The operator's key, which acts for the whole installation, and the dashboard's logins with that or an app's key.
package struct Operators: Sendable {
  /// A dashboard login. It is kept in the database, so that it holds on every node, and is tied to the operator's
  /// key, so that changing the key ends it.
  package struct Session: Sendable {
    /// In seconds.
    package static let lifetime = 12 * 3_600

    package let token: String
    fileprivate let key: String
    /// Nil for the operator.
    package fileprivate(set) var holder: KeyHolder?

    /// Another site can make a browser send its cookie, but cannot make it send this.
    package var csrfToken: String { derive("csrf") }
    fileprivate var storedName: String { "session " + derive("name") }

    private func derive(_ purpose: String) -> String {
      Digest.hmacSHA256(Array("\(purpose) \(token)".utf8), key: Array(key.utf8)).hexString
    }
  }

  private static let mostAttempts = 10
  private static let attemptSeconds = 15 * 60

  private let store: any Store
  private let key: String
  private let keyDigest: [UInt8]
  private let keys: Keys

  init(store: any Store, key: String, keys: Keys) {
    self.keys = keys
    self.store = store
    self.key = key
    keyDigest = Digest.sha256(Array(key.utf8))
  }

  /// Compares digests, so that the time taken gives away neither the key nor its length.
  package func isKey(_ given: String) -> Bool { Digest.areEqual(Digest.sha256(Array(given.utf8)), keyDigest) }

  /// - Parameter address: Who the limit on attempts counts against.
  package func logIn(with given: String, from address: String) async throws -> Session {
    let holder = try await keys.holder(of: given.trimmed)
    // The token names an app's key, so that the login ends with it.
    let token = [UInt8].random(count: 32).hexString + (holder.map { "." + $0.key.digest } ?? "")
    let session = Session(token: token, key: key, holder: holder)
    let attempts = "login " + address
    // A refusal is returned and not thrown, so that the attempt stays counted.
    let refusal = try await store.write { records -> Problem? in
      let window = Timestamp.seconds(Self.attemptSeconds)
      guard try records.counters.add(1, to: attempts, upTo: Self.mostAttempts, window: window) != nil else {
        return Problem(.rateLimited, "Too many attempts. Try again in 15 minutes.", retryAfter: Self.attemptSeconds)
      }
      if holder != nil {
        // Or whoever has an app's key could guess at the operator's without end.
        try records.counters.add(-1, to: attempts, window: window)
      } else if isKey(given.trimmed) {
        try records.counters.forget(attempts)
      } else {
        return Problem(.unauthorized, "That is not the operator's key, nor an app's.")
      }
      try records.counters.add(1, to: session.storedName, window: .seconds(Session.lifetime))
      return nil
    }
    if let refusal { throw refusal }
    return session
  }

  /// Nil unless it is live.
  package func session(token: String) async throws -> Session? {
    var session = Session(token: token, key: key)
    guard try await store.read({ [session] in try $0.counters.count(of: session.storedName) > 0 }) else { return nil }
    guard let digest = token.cut(at: ".")?.after else { return session }
    session.holder = try await keys.holder(ofDigest: digest)
    return session.holder == nil ? nil : session
  }

  package func logOut(_ session: Session) async throws {
    try await store.write { try $0.counters.forget(session.storedName) }
  }
}
