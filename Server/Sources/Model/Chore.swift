/// The rest of a change that is too large for one transaction. It is stored, so that a crash does not lose it.
package struct Chore: Sendable, Equatable {
  package enum Kind: Sendable, CaseIterable {
    /// Of the deleted subscription that is its subject.
    case eraseTraces
    /// Of the message that is its subject.
    case dropChunks
    case unparkChunks
    /// Those that were retired for want of their VAPID key.
    case reviveBrowsers
    /// Of the deleted user who is its subject.
    case eraseActivity
    /// Those that the Live Activity's start, which is its subject, lists.
    case inviteDevices
    /// With the devices of the user who is its subject.
    case shareChange
  }

  package var id: RowID = 0
  package var kind: Kind
  package var app: RowID
  package var subject: RowID
  /// What there is to share.
  package var change: SharedChange?
  /// How far it has got.
  package var position: RowID = 0

  package init(_ kind: Kind, of subject: RowID = 0, in app: RowID) {
    self.kind = kind
    self.subject = subject
    self.app = app
  }
}
