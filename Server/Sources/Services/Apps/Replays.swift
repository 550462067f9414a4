import Crypto
import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// A request's idempotency key, and what the request said. Neither is stored as it is, since either may name a person.
package struct Idempotency: Sendable {
  package static let misuse = Problem(
    .keyReused, "This Idempotency-Key was first used with another request. Use a new key.")

  package let name: String
  package let digest: String

  package init(key: String, request: [UInt8], in app: App?) {
    name = Digest.sha256(Array("\(app?.id ?? 0) \(key)".utf8)).prefix(16).hexString
    digest = Digest.sha256(request).prefix(16).hexString
  }

  private init(name: String, digest: String) {
    self.name = name
    self.digest = digest
  }

  /// For a request that is done in steps: the key of the step after the one that gave this answer.
  func following(_ answer: PushJSON) -> Idempotency {
    Idempotency(name: Digest.sha256(Array((name + digest).utf8) + answer.bytes).prefix(16).hexString, digest: digest)
  }
}

/// The first answers to requests with an idempotency key. They are sealed, since some hold a secret.
package struct Replays: Sendable {
  private static let lifetime = Timestamp.days(1)
  /// A request that has not been answered by then was cut short, and may be made again.
  private static let longestWork = Timestamp.seconds(60)

  let store: any Store
  let vault: Vault

  /// Does the work, unless it has been done under this key. Work that fails leaves the key free.
  package func once(_ request: Idempotency, _ work: () async throws -> PushJSON) async throws -> (
    answer: PushJSON, isRepeat: Bool
  ) {
    if let earlier = try await store.write({ try begin(request, in: $0) }) { return (earlier, true) }
    let answer: PushJSON
    do {
      answer = try await work()
    } catch {
      try? await store.write { try $0.replays.release(Self.replay(of: request)) }
      throw error
    }
    try await store.write { try finish(request, with: answer, in: $0) }
    return (answer, false)
  }

  /// Takes the key, or else returns the answer that was given under it.
  func begin(_ request: Idempotency, in records: Records) throws -> PushJSON? {
    var replay = Self.replay(of: request)
    replay.expiresAt = records.now + Self.longestWork
    guard let known = try records.replays.claim(replay) else { return nil }
    guard known.digest == request.digest else { throw Idempotency.misuse }
    guard let sealed = known.sealedAnswer else {
      throw Problem(.conflict, "A request with this Idempotency-Key is still being worked on.", retryAfter: 1)
    }
    guard let text = try? vault.box.open(sealed, for: Self.purpose(of: request)) else {
      throw Problem(.conflict, "This request has been done, but its answer was lost when the secret key was changed.")
    }
    return try PushJSON(parsing: text)
  }

  func finish(_ request: Idempotency, with answer: PushJSON, in records: Records) throws {
    var replay = Self.replay(of: request)
    replay.sealedAnswer = try vault.box.seal(answer.description, for: Self.purpose(of: request))
    replay.expiresAt = records.now + Self.lifetime
    try records.replays.save(replay)
  }

  private static func replay(of request: Idempotency) -> Replay {
    var replay = Replay()
    replay.name = request.name
    replay.digest = request.digest
    return replay
  }

  private static func purpose(of request: Idempotency) -> String { "replay \(request.name)" }
}
