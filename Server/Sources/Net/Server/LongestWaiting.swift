/// Finds the connections that have waited longest. A crowd asks once for each newcomer, so one sorting serves many.
struct LongestWaiting {
  private struct Entry {
    weak var connection: HTTPConnection?
    let since: ContinuousClock.Instant
  }

  private static let mostKept = 128

  private var entries: ArraySlice<Entry> = []

  /// Closes one, unless all are being worked on.
  mutating func closeOne(of connections: @autoclosure () -> [HTTPConnection], because reason: String) {
    if closeOneKept(because: reason) { return }
    let waiting = connections().filter(\.canGiveWay).map { (connection: $0, since: $0.waitingSince) }
    let longest = waiting.sorted { $0.since < $1.since }.prefix(Self.mostKept)
    entries = longest.map { Entry(connection: $0.connection, since: $0.since) }[...]
    _ = closeOneKept(because: reason)
  }

  private mutating func closeOneKept(because reason: String) -> Bool {
    while let entry = entries.popFirst() {
      guard let connection = entry.connection, connection.waitingSince == entry.since else { continue }
      if connection.giveWay(because: reason) { return true }
    }
    return false
  }
}
