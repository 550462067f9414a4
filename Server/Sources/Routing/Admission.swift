import Net
@_spi(Server) import PushwireCore
import Support

/// Lets requests in so that no share of the callers can fill the memory, or take the threads that others need.
package final class Admission: Sendable {
  /// For a route that needs no key, unless it says otherwise.
  static let smallBody = 4 << 10
  /// Parsing takes time and memory by the value, not by the byte. Twenty thousand aliases fit six times over.
  private static let mostValues = 120_000

  private struct Lines {
    /// 256 requests at once, or fewer of the largest small ones.
    let small = Turnstile(capacity: 256 << 10, mostWaiting: 512 << 10)
    /// Sixteen at once, since each may hold a piece of a list.
    let reads = Turnstile(capacity: 16, mostWaiting: 1_024)
    /// The next pieces of answers that are under way. The server's own limits bound how many wait.
    let pieces = Turnstile(capacity: 2, mostWaiting: .max)
    /// One at a time.
    let large = Turnstile(capacity: 0, mostWaiting: 16 << 20)
  }

  private let lines = Locked<[Share: Lines]>([:])
  /// The large bodies that are being worked on, whoever sent them.
  private let allLarge = Turnstile(capacity: 6 << 20, mostWaiting: .max)

  package init() {}

  package static func check(_ body: [UInt8], limit: Int) throws {
    guard body.count <= limit else {
      throw Problem(.tooLarge, "The body is \(body.count) bytes, over the limit of \(limit).")
    }
  }

  /// From here on its connection is kept, and it may have an effect.
  static func begin(_ request: HTTPRequest) throws {
    guard request.work.begin() else { throw Problem(.unavailable, "The request gave way to another.") }
  }

  /// Runs a request's handler as a share, once it is its turn.
  ///
  /// Large bodies, and reading in general, give way to other work.
  package func run(_ request: HTTPRequest, as share: Share, _ handler: () async throws -> HTTPResponse) async throws
    -> HTTPResponse
  {
    func work() async throws -> HTTPResponse {
      try Self.begin(request)
      return try await handler()
    }
    let answer = try await share.run {
      let lines = lines(of: share)
      if request.body.count > Self.smallBody { return try await runLarge(request, in: lines, work) }
      if request.method == "GET" { return try await lines.reads.pass(weight: 1) { try await Background.run(work) } }
      return try await lines.small.pass(weight: max(1 << 10, request.body.count), work)
    }
    let refusal = Problem(.rateLimited, "Too many of this app's requests are waiting for their turn.", retryAfter: 1)
    return try answer.orThrow(refusal)
  }

  /// Has the rest of a streamed answer made in the background, in its turn, unless its client has left by then.
  package func pace(_ given: HTTPResponse, as share: Share) -> HTTPResponse {
    guard let stream = given.stream else { return given }
    let turnstile = lines(of: share).pieces
    var response = given
    response.stream = {
      try await turnstile.pass(weight: 1) {
        try Task.checkCancellation()
        return try await share.run { try await Background.run(stream) }
      } ?? nil
    }
    return response
  }

  private func lines(of share: Share) -> Lines {
    lines.withLock { all in
      let found = all[share] ?? Lines()
      all[share] = found
      return found
    }
  }

  private func runLarge(_ request: HTTPRequest, in lines: Lines, _ handler: () async throws -> HTTPResponse)
    async throws
    -> HTTPResponse?
  {
    let bytes = request.body.count
    return try await lines.large.pass(weight: max(32 << 10, bytes)) {
      try await allLarge.pass(weight: bytes) {
        try await Background.run {
          try Self.checkValueCount(request.body)
          return try await handler()
        }
      }
    } ?? nil
  }

  /// It counts what ends a value or a field, also in a form's encoding, without caring whether that is inside a text.
  private static func checkValueCount(_ body: [UInt8]) throws {
    guard body.count > mostValues else { return }
    var count = 0
    for (index, byte) in body.enumerated() {
      switch byte {
      case UInt8(ascii: ","), UInt8(ascii: "]"), UInt8(ascii: "}"), UInt8(ascii: "&"): count += 1
      case UInt8(ascii: "%") where ["2C", "5D", "7D"].contains(body[index...].dropFirst().prefix(2).text.uppercased()):
        count += 1
      default: break
      }
    }
    guard count <= mostValues else { throw Problem("The body has more than \(mostValues) values.") }
  }
}
