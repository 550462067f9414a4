import Crypto
@_spi(Server) import PushwireCore
import Support

/// What the backend last did to the Live Activities that have one id.
package struct LiveActivity: Sendable, Equatable {
  package enum Stage: Sendable, CaseIterable {
    case started, updated, ended
  }

  /// How long one can be on a Lock Screen.
  package static let longestStay = Timestamp.seconds(LiveActivityPush.longestLife + LiveActivityPush.longestAfterlife)
  /// How far its pushes' timestamps may run ahead of the clock, in seconds.
  private static let longestLead: Int64 = 60

  package var slot = ""
  package var stage = Stage.updated
  /// Whether only the devices that it was started on get its pushes.
  package var isPrivate = false
  package var latestMessage: RowID = 0
  package var updatedAt: Timestamp = 0
  /// When the latest message's time to live ends.
  package var sendBy: Timestamp = 0
  /// The latest message's `aps.timestamp`.
  package var timestamp: Int64 = 0
  /// The latest start that followed an end. What is older belongs to an earlier activity with the same id.
  package var restartMessage: RowID = 0
  /// When that earlier one was ended, and whether it was private.
  package var earlierEnd: Timestamp = 0
  package var wasPrivate = false

  package init(slot: String) { self.slot = slot }

  package func hasEnded(at now: Timestamp) -> Bool { stage == .ended && now < updatedAt + Self.longestStay }

  package mutating func restart(with start: RowID) {
    restartMessage = start
    earlierEnd = updatedAt
    wasPrivate = isPrivate
  }

  /// Until when a device that the latest message has started it on may show it.
  package var invitationsEnd: Timestamp { sendBy + Self.longestStay }

  /// The token of a device that joined by itself runs out later than this, unless it is an earlier activity's.
  package var joinersExpireAfter: Timestamp { earlierEnd + Self.longestStay }

  /// Whether a token is this activity's, and may have its states.
  package func admits(_ token: ActivityToken) -> Bool {
    token.startMessage.map { $0 >= restartMessage } ?? (!isPrivate && token.expiresAt ?? 0 > joinersExpireAfter)
  }

  /// The same for one message, which may be the end of an earlier activity, or of a user's who has left the device.
  package func admits(_ token: ActivityToken, to message: Message) -> Bool {
    if token.isEnding { return message.content.liveActivity?.stage == .ended }
    guard message.id < restartMessage else { return admits(token) }
    return token.startMessage.map { $0 < message.id } ?? (!wasPrivate && token.expiresAt ?? 0 <= joinersExpireAfter)
  }

  /// A phone orders states by whole seconds, so of two within a second the later gets the next one.
  package func nextTimestamp(at now: Timestamp) -> Int64 {
    max(now.unixSeconds, timestamp, min(timestamp + 1, now.unixSeconds + Self.longestLead))
  }
}

/// One device's token for starting a type of Live Activity, or for updating one activity.
package struct ActivityToken: Sendable, Equatable {
  package enum Status: Sendable, CaseIterable {
    /// A start is on its way, or has arrived, and the device has yet to report the token.
    case awaited
    case live
    /// Its user has left the device. It gets an end, and nothing more.
    case closing
    /// The same, by the backend's doing. The SDK knows nothing of that, and may go on reporting the activity.
    case orphaned
    case gone
  }

  package var subscription: RowID = 0
  /// What it is the token of.
  package var slot = ""
  package var status = Status.live
  package var token: String?
  /// The start that named this device, if one did.
  package var startMessage: RowID?
  /// Nil for a start token, which does not run out.
  package var expiresAt: Timestamp?

  package init() {}

  package var isEnding: Bool { status == .closing || status == .orphaned }

  /// A hash, since an id may say whose the activity is, and must not outlast an erasure.
  package static func slot(ofActivity id: String) -> String { Digest.sha256(Array(id.utf8)).prefix(16).hexString }

  package static func slot(starting attributesType: String) -> String { "start " + attributesType }
}

/// All the tokens that a device has for Live Activities.
package struct ReportedActivities: Sendable {
  /// By attributes type.
  package let startTokens: [String: String]
  /// By the activity's id.
  package let tokens: [String: String]

  package init(startTokens: [String: String], tokens: [String: String]) {
    self.startTokens = startTokens
    self.tokens = tokens
  }
}

extension LiveActivityPush {
  package var slot: String { ActivityToken.slot(ofActivity: activityID) }

  package var stage: LiveActivity.Stage {
    switch event {
    case .start: .started
    case .update: .updated
    case .end: .ended
    }
  }
}

extension Content {
  /// An activity's push, with no alert.
  package init(_ push: LiveActivityPush) {
    self.init()
    liveActivity = push
    shared.isSilent = true
    shared.timeToLive = LiveActivityPush.longestLife
  }

  package mutating func setAlert(title: Translations?, body: Translations?, sound: Sound?) {
    guard title != nil || body != nil else { return }
    shared.isSilent = nil
    shared.title = title
    shared.body = body
    shared.sound = sound
  }
}
