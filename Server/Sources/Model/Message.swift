import Support

/// The part of a message that, but for an erasure, never changes once it is accepted.
package struct Message: Sendable, Equatable {
  /// What its sender says set it off.
  package enum Trigger: Sendable, CaseIterable {
    case dashboard, api, automation, other
  }

  package var id: RowID = 0
  package var uuid = ""
  package var appID: RowID = 0
  /// For the sender's own eyes.
  package var name: String?
  package var content: Content
  package var audience: Audience
  package var schedule = Schedule()
  /// With nil it is transactional, and no consent, cap or quiet hours apply.
  package var topic: String?
  package var idempotencyKey: String?
  /// Of the request that brought it, where a repeat must be the same.
  package var requestDigest: String?
  package var trigger = Trigger.api
  package var source = Source()
  package var createdAt: Timestamp = 0
  /// How long its row is; 0 until it is stored.
  package var storedBytes = 0

  package init(content: Content, audience: Audience) {
    self.content = content
    self.audience = audience
  }

  package var startTime: Timestamp { max(createdAt, schedule.sendAfter ?? 0) }

  /// Not by its start time, which another node's clock may have put a moment ahead.
  package func isScheduled(after now: Timestamp) -> Bool { schedule.sendAfter ?? 0 > now }
}

/// The part of a message that changes as it is sent.
package struct MessageProgress: Sendable, Equatable {
  /// How many devices its audience had when sending began.
  package var targeted = 0
  /// The newest subscription that a campaign by local time has looked at.
  package var plannedThrough: RowID?
  package var isCanceled = false
  /// Why its APNs deliveries wait for the operator.
  package var haltReason: String?
  /// When they go on without the operator. It stays set, so that its rejections then neither halt nor retire.
  package var haltEndsAt: Timestamp?
  /// How many of its pushes APNs has answered with `BadDeviceToken`.
  package var rejections = 0
  /// Whether the operator has said that its rejected tokens really are dead.
  package var trustsRejections = false
  /// Its throttle holds it until then.
  package var pacedUntil: Timestamp = 0
  package var completedAt: Timestamp?
  /// How many parts of it have passed their lifetime, of which its traces are the first.
  package var losses = 0

  package init() {}

  package var isPruned: Bool { losses > 0 }
}

/// What a sender is told of a message that has been stored.
package struct AcceptedMessage: Sendable, Equatable {
  package var uuid = ""
  package var idempotencyKey: String?
  package var requestDigest: String?
  package var createdAt: Timestamp = 0
  package var recipients = 0

  package init() {}

  package init(_ message: Message, recipients: Int) {
    uuid = message.uuid
    idempotencyKey = message.idempotencyKey
    requestDigest = message.requestDigest
    createdAt = message.createdAt
    self.recipients = recipients
  }
}

/// Which of an app's messages to list.
package struct MessageFilter: Sendable {
  /// Nil for any.
  package var triggers: [Message.Trigger]?
  package var templateID: String?
  package var createdFrom: Timestamp?

  package init() {}
}
