/// Whose work something is. Threads and the database take turns among shares, so that none can keep another waiting.
package struct Share: Sendable, Hashable {
  package enum Kind: Sendable {
    case server
    /// The server's work that nobody waits for.
    case upkeep
    /// Callers who have not yet shown a key.
    case strangers
    /// A backend's write that takes in one small message.
    case accepting
    case backend, devices, sending, planning, webhooks, indexing
  }

  package static let longestRest = Duration.seconds(1)

  @TaskLocal package static var current = Share(.server)

  package let kind: Kind
  package let app: Int64?

  package init(_ kind: Kind, of app: Int64? = nil) {
    self.kind = kind
    self.app = app
  }

  /// Whether a backend waits for it.
  package var isForBackend: Bool { kind == .backend || kind == .accepting }
  /// Taking pushes in and sending them is what the server is for, and its own claims and checks serve every app.
  package var canRest: Bool { kind != .accepting && kind != .sending && kind != .server }
  /// Whether its work counts as an app's, or as the server's own. Anybody can make the rest.
  package var hasOwner: Bool { app != nil || kind == .server || kind == .upkeep }

  /// Counts the work against this share.
  package func run<Value>(isolation: isolated (any Actor)? = #isolation, _ work: () async throws -> Value)
    async rethrows
    -> Value
  {
    try await Self.$current.withValue(self, operation: work, isolation: isolation)
  }
}
