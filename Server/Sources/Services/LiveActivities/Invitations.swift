import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// Notes which devices a start lists, a chunk at a time. Each chunk is withheld until then, so that no device can
/// report a token before it is known to be invited.
struct Invitations {
  let start: RowID
  let app: RowID
  let records: Records

  /// For a start that has just been stored as its activity's latest message.
  func begin(for activity: LiveActivity) throws {
    try records.queue.withhold(start, until: activity.invitationsEnd)
    try Chore(.inviteDevices, of: start, in: app).begin(in: records)
  }

  /// Says whether there is more.
  func doSlice() throws -> Bool {
    guard let slot = try records.messages.content(of: start)?.liveActivity?.slot else { return false }
    let table = records.liveActivities(of: app)
    try table.lock(slot, alone: true)
    guard let activity = try table.activity(in: slot), activity.latestMessage == start else { return false }
    return try invite(to: activity) && records.queue.isWithholding(start)
  }

  /// Invites one chunk's devices and lets it go. It says whether there was one. The activity must be locked.
  func invite(to activity: LiveActivity) throws -> Bool {
    guard let chunk = try records.chunks.firstWithheld(of: start) else { return false }
    if case .list(let members) = chunk.target { try records.liveActivities(of: app).invite(members, to: activity) }
    try records.chunks.postpone(chunk, as: .waiting, until: records.now)
    return true
  }
}
