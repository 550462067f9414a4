import Foundation
@_spi(Server) import PushwireCore
import Support

/// Headers in the order they came, with lower-case names.
package struct HTTPHeaders: Sendable, ExpressibleByDictionaryLiteral {
  package var fields: [(name: String, value: String)] = []

  package init(dictionaryLiteral elements: (String, String)...) { fields = elements }

  package subscript(name: String) -> String? {
    get { fields.first { $0.name == name }?.value }
    set {
      fields.removeAll { $0.name == name }
      if let newValue { fields.append((name, newValue)) }
    }
  }

  package func all(_ name: String) -> [String] { fields.filter { $0.name == name }.map(\.value) }

  /// The value of `Authorization` after its scheme, if that is one of these.
  package func authorization(_ schemes: String...) -> String? {
    guard let (scheme, rest) = self["authorization"]?.cut(at: " "), schemes.contains(scheme.lowercased()) else {
      return nil
    }
    return rest.first == " " ? rest.trimmed : rest
  }

  /// `Retry-After` in seconds from now, whether it gives seconds or a date.
  package var retryAfter: Double? {
    guard let value = self["retry-after"] else { return nil }
    if let seconds = Int(value) { return Double(max(0, seconds)) }
    return (try? Date(value, strategy: Self.httpDate)).map { max(0, $0.timeIntervalSinceNow) }
  }

  /// The time by the other side's clock.
  package var date: Timestamp? {
    self["date"].flatMap { try? Date($0, strategy: Self.httpDate) }.map { .seconds($0.timeIntervalSince1970) }
  }

  package static func text(of time: Timestamp) -> String {
    let style = Date.VerbatimFormatStyle(
      format: httpDateFormat, locale: httpDate.locale, timeZone: .gmt, calendar: Calendar(identifier: .gregorian))
    return time.date.formatted(style)
  }

  private static let httpDateFormat: Date.FormatString = """
    \(weekday: .abbreviated), \(day: .twoDigits) \(month: .abbreviated) \(year: .defaultDigits) \
    \(hour: .twoDigits(clock: .twentyFourHour, hourCycle: .zeroBased)):\(minute: .twoDigits):\(second: .twoDigits) GMT
    """
  private static let httpDate = Date.ParseStrategy(
    format: httpDateFormat, locale: Locale(identifier: "en_US_POSIX"), timeZone: .gmt)
}

/// A request that one of our servers has received whole.
package struct HTTPRequest: Sendable {
  package var method = ""
  /// The path and query, still percent-encoded.
  package var target = ""
  package var headers: HTTPHeaders = [:]
  package var body: [UInt8] = []
  /// The address at the other end of the connection.
  package var peer = ""
  package let work = RequestWork()

  package var path: String { target.cut(at: "?")?.before ?? target }
}

package struct HTTPResponse: Sendable {
  package var status: Int
  package var headers: HTTPHeaders
  package var body: [UInt8]
  /// Gives the body piece by piece, as fast as the client reads, and nil at the end.
  package var stream: (@Sendable () async throws -> [UInt8]?)?
  /// Closes the connection without an answer, which the sandbox does on demand.
  package var dropsConnection = false

  package init(status: Int = 200, headers: HTTPHeaders = [:], body: [UInt8] = []) {
    self.status = status
    self.headers = headers
    self.body = body
  }

  package static func json(_ value: PushJSON, status: Int = 200) -> HTTPResponse {
    HTTPResponse(status: status, headers: ["content-type": "application/json; charset=utf-8"], body: value.bytes)
  }
}

/// What became of a request that we sent.
package enum HTTPOutcome: Sendable {
  case answered(HTTPResponse)
  /// The server never processed it, so sending it again repeats nothing.
  case notSent(String)
  /// It was sent, but no answer came.
  case unanswered(String)
  /// Its address is one that we may not contact.
  case forbidden(String)

  /// The most of a reply's body that is kept.
  static let bodyLimit = 64 * 1_024
  static let tooLate = HTTPOutcome.notSent("it waited too long for a connection")
}

/// A POST. Requests that differ only in path and body share their headers, which are prepared once.
package struct OutgoingRequest: Sendable {
  /// The path for ``HTTP2Client``; the whole URL for ``CurlClient``.
  package var target: String
  package var headers: HeaderBlock
  package var body: [UInt8]

  package init(target: String, headers: HeaderBlock, body: [UInt8]) {
    self.target = target
    self.headers = headers
    self.body = body
  }
}

package struct SendOptions: Sendable {
  /// Urgent requests go ahead of those that are waiting.
  package var isUrgent: Bool
  /// A request that has not started by then is not sent.
  package var startBy: Timestamp

  package init(isUrgent: Bool = false, startBy: Timestamp = .max) {
    self.isUrgent = isUrgent
    self.startBy = startBy
  }
}

/// Requests that are awaited together, since a task for each would cost more than sending it.
final class RequestBatch: @unchecked Sendable {
  let requests: [OutgoingRequest]
  let options: SendOptions
  var method = "POST"
  /// Otherwise a success comes without its headers.
  var wantsEveryHeader = false
  private var outcomes: [HTTPOutcome]
  private var remaining: Int
  private let continuation: CheckedContinuation<[HTTPOutcome], Never>

  private init(
    _ requests: [OutgoingRequest], _ options: SendOptions, _ continuation: CheckedContinuation<[HTTPOutcome], Never>
  ) {
    self.requests = requests
    self.options = options
    self.continuation = continuation
    remaining = requests.count
    outcomes = Array(repeating: .tooLate, count: requests.count)
  }

  static func run(
    _ requests: [OutgoingRequest], options: SendOptions, on loop: EventLoop,
    start: @escaping @Sendable (RequestBatch) -> Void
  ) async -> [HTTPOutcome] {
    guard !requests.isEmpty else { return [] }
    return await withCheckedContinuation { continuation in
      let batch = RequestBatch(requests, options, continuation)
      loop.execute { start(batch) }
    }
  }

  func finish(_ index: Int, _ outcome: HTTPOutcome) {
    outcomes[index] = outcome
    remaining -= 1
    if remaining == 0 { continuation.resume(returning: outcomes) }
  }
}
