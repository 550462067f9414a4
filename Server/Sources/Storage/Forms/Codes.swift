import Model
@_spi(Server) import PushwireCore

// The numbers that stand for cases in the database. They are a stored format: none is ever changed or used again.

extension PushTransport: StoredAsCode {
  var code: Int64 {
    switch self {
    case .apns: 0
    case .fcm: 1
    case .webPush: 2
    }
  }
}

extension Platform: StoredAsCode {
  var code: Int64 {
    switch self {
    case .iOS: 0
    case .android: 1
    case .chrome: 5
    case .firefox: 8
    case .macOS: 9
    case .safari: 17
    }
  }
}

extension Consent.Status: StoredAsCode {
  var code: Int64 {
    switch self {
    case .subscribed: 1
    case .optedOut: -2
    case .unsubscribedByBackend: -31
    }
  }
}

extension Message.Trigger: StoredAsCode {
  var code: Int64 {
    switch self {
    case .dashboard: 0
    case .api: 1
    case .other: 2
    case .automation: 3
    }
  }
}

extension Outcome.Status: StoredAsCode {
  var code: Int64 {
    switch self {
    case .queued: 0
    case .retrying: 1
    case .accepted: 2
    case .retired: 3
    case .failed: 4
    case .skipped: 5
    }
  }
}

extension Chunk.State: StoredAsCode {
  var code: Int64 {
    switch self {
    case .waiting: 0
    case .leased: 1
    case .parked: 2
    case .withheld: 3
    }
  }
}

extension Chunk.Rank: StoredAsCode {
  var code: Int64 {
    switch self {
    case .campaign: 0
    case .urgent: 1
    case .unplanned: 2
    case .unplannedList: 3
    }
  }
}

extension Chore.Kind: StoredAsCode {
  var code: Int64 {
    switch self {
    case .eraseTraces: 0
    case .dropChunks: 1
    case .unparkChunks: 2
    case .reviveBrowsers: 3
    case .eraseActivity: 4
    case .inviteDevices: 5
    case .shareChange: 6
    }
  }
}

extension LiveActivity.Stage: StoredAsCode {
  var code: Int64 {
    switch self {
    case .started: 0
    case .updated: 1
    case .ended: 2
    }
  }
}

extension ActivityToken.Status: StoredAsCode {
  var code: Int64 {
    switch self {
    case .awaited: 0
    case .live: 1
    case .closing: 2
    case .gone: 3
    case .orphaned: 4
    }
  }
}

/// An APNs environment that may be unknown. It is never null, since it is part of a token's unique key.
enum StoredEnvironment: Int64, StoredAsCode {
  case unknown = 0
  case production = 1
  case development = 2

  init(_ environment: APNsEnvironment?) {
    self =
      switch environment {
      case nil: .unknown
      case .production: .production
      case .development: .development
      }
  }

  var code: Int64 { rawValue }

  var environment: APNsEnvironment? {
    switch self {
    case .unknown: nil
    case .production: .production
    case .development: .development
    }
  }
}
