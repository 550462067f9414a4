import Model
@_spi(Server) import PushwireCore
import Storage

/// Whom a message reaches at one moment.
package struct Reach: Sendable {
  /// Their ids are stored in one write. A list that comes to more is gone through as a campaign's audience is.
  static let mostMembers = 100_000

  /// Only the transports on which there is somebody.
  package private(set) var counts: [PushTransport: Int]
  /// Nil unless it names them, and is sent to them all at once.
  package private(set) var members: [PushTransport: [Member]]?
  /// Subscriptions that are newer than this one are not part of it.
  package private(set) var highestID: RowID = 0

  package init(of message: Message, in records: Records) throws {
    let audiences = records.audiences(of: message.appID)
    let transports = message.content.transports
    if message.audience.isListed, let listed = try audiences.members(of: message.audience, most: Self.mostMembers) {
      let found = listed.filter { transports.contains($0.key) }
      counts = found.mapValues { $0.count }
      // A throttle cuts its own pieces, second by second.
      if message.schedule.throttle == nil { members = found }
    } else {
      counts = try audiences.count(.all([message.audience, .reachable])).filter { transports.contains($0.key) }
    }
    if members == nil { highestID = try audiences.highestID() }
  }
}

extension MessageProgress {
  package mutating func begin(_ message: Message, reaching reach: Reach) {
    targeted = reach.counts.total
    if message.schedule.followsLocalTime, reach.members == nil { plannedThrough = reach.highestID }
  }

  /// Stops what has not yet been sent. The progress must be locked, and the caller finishes the chores afterwards.
  mutating func cancel(_ message: RowID, of app: RowID, in records: Records) throws {
    isCanceled = true
    try Chore(.dropChunks, of: message, in: app).begin(in: records)
    try finishIfDone(message, of: app, in: records)
  }

  /// Marks a message complete if nobody is waiting for it. The progress must be locked.
  package mutating func finishIfDone(_ message: RowID, of app: RowID, in records: Records) throws {
    guard completedAt == nil, try !records.queue.hasWork(for: message) else { return }
    // A campaign by local time has a last look at those outside its audience, in case the audience has changed.
    if plannedThrough != nil, try records.queue.hastenTentative(of: message) { return }
    completedAt = records.now
    records.feed.add(Happening(.messageCompleted, in: app, of: message))
    // Only now, since until its last answer it must keep newer messages behind it.
    if isCanceled { try records.replacements.withdraw(message) }
  }
}
