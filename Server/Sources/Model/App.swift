import Support

package struct App: Sendable, Equatable {
  package struct Settings: Sendable, Equatable {
    package var putsDataAtRoot = false
    package var shortensText = false
    /// The title of a web push that has none.
    package var siteName: String?
    /// The sites whose pages may subscribe browsers.
    package var allowedOrigins: [String] = []
    /// The tags that only the backend may set. A trailing `*` reserves a prefix.
    package var reservedTags: [String] = []
    /// Messages a minute; nil for Google's default.
    package var fcmQuota: Int?
    /// Only shown again, since each token carries its own environment.
    package var apnsEnvironment: String?

    package init() {}
  }

  package var id: RowID = 0
  package var uuid = ""
  package var name = ""
  package var settings = Settings()
  package var isPaused = false
  package var sealedLoginSecret: String?
  package var createdAt: Timestamp = 0
  package var updatedAt: Timestamp = 0

  package init() {}

  package init(at now: Timestamp) {
    uuid = .newUUID(at: now)
    createdAt = now
    updatedAt = now
  }
}

package struct APIKey: Sendable, Equatable {
  package var uuid = ""
  package var name = ""
  package var digest = ""
  /// Nil for a key that was made without scopes.
  package var grants: [Scope]?
  package var createdAt: Timestamp = 0

  package init() {}

  package init(name: String, grants: [Scope]?, at now: Timestamp) {
    self.grants = grants
    self.name = name
    uuid = .newUUID(at: now)
    createdAt = now
  }
}
