import Gateways
import Model
import Storage

/// Finishes, slice by slice, the changes that were too large for one transaction.
package struct Chores: Sendable {
  private let store: any Store

  package init(store: any Store) { self.store = store }

  /// - Parameter app: Nil for every app's, which takes up what a crash has left.
  package func finish(in app: RowID? = nil) async throws {
    guard try await store.read({ try $0.chores.next(in: app) }) != nil else { return }
    while !Task.isCancelled, try await store.write({ try Self.doSlice(in: app, records: $0) }) {}
  }

  /// Says whether there was one to do.
  private static func doSlice(in app: RowID?, records: Records) throws -> Bool {
    guard var chore = try records.chores.next(in: app) else { return false }
    if try chore.doSlice(in: records) {
      try records.chores.save(chore)
      return true
    }
    try records.chores.delete(chore)
    if chore.kind == .dropChunks, var progress = try records.messages.lockedProgress(of: chore.subject) {
      try progress.finishIfDone(chore.subject, of: chore.app, in: records)
      try records.messages.save(progress, of: chore.subject)
    }
    return true
  }
}

extension Chore {
  /// Does the first slice, and stores what is left.
  func begin(in records: Records) throws {
    var chore = self
    if try chore.doSlice(in: records) { try records.chores.save(chore) }
  }

  /// Says whether there is more.
  fileprivate mutating func doSlice(in records: Records) throws -> Bool {
    let next: RowID? =
      switch kind {
      case .eraseTraces: try records.outcomes.erase(for: subject, in: app, after: position)
      case .unparkChunks: try records.queue.unpark(in: app, after: position)
      case .reviveBrowsers:
        try records.subscriptions(of: app).reviveBrowsers(retiredFor: Verdict.otherVAPIDKey, after: position)
      case .eraseActivity: try records.activity.erase(of: subject) ? position : nil
      case .inviteDevices: try Invitations(start: subject, app: app, records: records).doSlice() ? position : nil
      case .shareChange:
        try change.flatMap { try records.subscriptions(of: app).update(of: subject, $0, after: position) }
      case .dropChunks: try records.queue.dropUnleased(of: subject) ? position : nil
      }
    position = next ?? position
    return next != nil
  }
}
