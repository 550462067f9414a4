import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// Removes a user, and all that messages hold of them. The user goes last, so one that is cut short can be asked for again.
package struct Erasure: Sendable {
  /// A message without them.
  private struct Rewrite: Sendable {
    let message: Packed<Message>
    let audienceLength: Int
    let lostTerms: Set<Term>
    /// Whether it was for nobody else.
    let isWiped: Bool
  }

  private static let mostAtOnce = 20
  private static let mostBytes = 1 << 20

  let store: any Store
  let users: Users

  package func erase(externalID: String, in app: App) async throws {
    while true {
      try await MessageIndex(store: store).catchUp(in: app.id)
      let subject = try await store.lookUp(in: app) { try ErasureSubject(externalID: externalID, in: $0) }
      try await erase(subject, named: externalID, in: app)
      guard subject.devicesLeftOut > 0 else { return }
    }
  }

  /// The user stays while they have more devices than the subject has room for.
  private func erase(_ subject: ErasureSubject, named externalID: String, in app: App) async throws {
    guard try await rewriteMessages(of: subject, in: app) || subject.isKnown else { throw Problem.noSuchUser }
    for names in Array(subject.names).batches(of: 200) {
      try await store.edit(in: app) { try Tombstones.made(in: $0).add(names) }
    }
    let name = Term.alias(label: User.externalIDLabel, value: externalID)
    let note: @Sendable (Directory) throws -> Void = { directory in
      try directory.records.audit(of: app.id).note(.userErased, of: Tombstones.made(in: directory).digest(of: name))
    }
    guard subject.isKnown else { return try await store.edit(in: app, note) }
    if subject.devicesLeftOut > 0 {
      try await users.remove(subject.currentDevices, of: .externalID(externalID), in: app)
    } else {
      _ = try await users.remove(.externalID(externalID), in: app) { directory, _ in try note(directory) }
    }
    // For those that were accepted meanwhile.
    try await MessageIndex(store: store).catchUp(in: app.id)
    _ = try await rewriteMessages(of: subject, in: app)
  }

  /// Says whether there were any.
  private func rewriteMessages(of subject: ErasureSubject, in app: App) async throws -> Bool {
    var hasFoundAny = false
    var bound: RowID? = .max
    while let start = bound {
      let slice = try await store.read { try Self.rewrites(for: subject, from: start, in: app, records: $0) }
      hasFoundAny = hasFoundAny || !slice.items.isEmpty
      let isStored = try await store.write { records in
        try slice.items.reversed().allSatisfy { try Self.store($0, in: records) }
      }
      // Otherwise another erasure has changed one of them, and they are read again.
      if isStored { bound = slice.next }
    }
    try await Chores(store: store).finish(in: app.id)
    return hasFoundAny
  }

  private static func rewrites(for subject: ErasureSubject, from start: RowID, in app: App, records: Records) throws
    -> Slice<
      Rewrite, RowID
    >
  {
    try records.beginScan()
    let sets = records.messageSets(of: app.id)
    let found = MessageSet.union(subject.allTerms.map(sets.having) + subject.subscriptions.map(sets.sent))
    var slice = Slice<Rewrite, RowID>(next: try found.newest(start))
    var bytes = 0
    while let id = slice.next, slice.items.count < mostAtOnce, bytes < mostBytes {
      if let message = try records.messages.message(id: id) {
        bytes += message.storedBytes
        slice.items += try [rewrite(message, without: subject, records: records)].compactMap(\.self)
      }
      slice.next = try found.newest(id - 1)
    }
    return slice
  }

  /// Nil for one that holds nothing of theirs.
  private static func rewrite(_ old: Message, without subject: ErasureSubject, records: Records) throws -> Rewrite? {
    var message = old
    let terms = subject.terms(in: old)
    message.audience = old.audience.removing(terms)
    let isWiped = try subject.isOnlyRecipient(of: old, records: records)
    guard isWiped || message.audience != old.audience else { return nil }
    if isWiped {
      message.wipe()
    } else {
      message.source.fields = old.source.fields.removing(Set(terms.map { $0.text.lowercased() }))
    }
    return Rewrite(
      message: try Packed(message), audienceLength: try records.messages.audienceLength(of: old.id),
      lostTerms: old.terms.subtracting(message.terms), isWiped: isWiped)
  }

  private static func store(_ rewrite: Rewrite, in records: Records) throws -> Bool {
    let message = rewrite.message.record
    guard var progress = try records.messages.lockedProgress(of: message.id) else { return true }
    guard try records.messages.rewrite(rewrite.message, ifAudienceHasLength: rewrite.audienceLength) else {
      return false
    }
    try records.index.remove(rewrite.lostTerms, of: message)
    guard rewrite.isWiped else { return true }
    try records.replacements.forget(message.id)
    try records.feed.forgetButtons(of: message.id)
    guard progress.completedAt == nil else { return true }
    try progress.cancel(message.id, of: message.appID, in: records)
    try records.messages.save(progress, of: message.id)
    return true
  }
}

extension Message {
  /// Leaves its id, times and topic, so that counts still add up.
  fileprivate mutating func wipe() {
    name = nil
    content = .wiped
    audience = .nobody
    source = Source()
    // A key that comes with a digest is itself a hash, and keeps a late repeat from storing it all again.
    if requestDigest == nil { idempotencyKey = nil }
  }
}

extension PushJSON {
  /// Without these names in any of its lists or filters, however they were spelled.
  fileprivate func removing(_ names: Set<String>) -> PushJSON {
    if var members = object {
      if let value = members["value"], names.contains((value.string ?? value.description).lowercased()) {
        members["value"] = ""
      }
      return .object(members.mapValues { $0.removing(names) })
    }
    guard let elements = array else { return self }
    return .array(
      elements.filter { !names.contains(($0.string ?? $0.description).lowercased()) }.map { $0.removing(names) })
  }
}
