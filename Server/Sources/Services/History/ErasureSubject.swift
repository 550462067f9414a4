import Model
@_spi(Server) import PushwireCore
import Storage
import Support

/// All by which a message can be one person's. Of very many devices it has only the oldest.
struct ErasureSubject: Sendable {
  private static let mostDevices = 500
  private static let mostLogouts = 200

  /// Nil if only messages may name them.
  private let id: RowID?
  /// Their own, and those of the devices that they have.
  private(set) var names: Set<Term>
  private let ownNames: Set<Term>
  /// The tags that a filter has asked for, and that nobody else has.
  private var tags: Set<Term> = []
  private var stays: [UserHistory.Stay] = []
  /// How many more devices they have.
  private(set) var devicesLeftOut = 0

  init(externalID: String, in directory: Directory) throws {
    let user = try directory.users.user(label: User.externalIDLabel, value: externalID)
    id = user?.id
    ownNames = Set(user?.names ?? [.alias(label: User.externalIDLabel, value: externalID)])
    names = ownNames
    guard let user else { return }
    stays = try UserHistory.stays(of: user, mostDevices: Self.mostDevices, mostLogouts: Self.mostLogouts, in: directory)
    if currentDevices.count == Self.mostDevices {
      let all = try directory.records.audiences(of: directory.app).count(.listed(.users([user.uuid])))
      devicesLeftOut = all.total - Self.mostDevices
    }
    names.formUnion(stays.filter(\.isCurrent).flatMap(\.subscription.names))
    for (key, value) in user.tags {
      let term = Term.tag(key: key, value: value)
      guard try directory.records.messageSets(of: directory.app).having(term).newest(.max) != nil else { continue }
      let others = Audience.all([.tag(key, .oneOf([value])), .not(.listed(.users([user.uuid])))])
      if try directory.records.audiences(of: directory.app).ids(in: others, page: Page(limit: 1)).isEmpty {
        tags.insert(term)
      }
    }
  }

  var isKnown: Bool { id != nil }

  var currentDevices: [RowID] { stays.filter(\.isCurrent).map(\.subscription.id) }

  var subscriptions: [RowID] { Array(Set(stays.map(\.subscription.id))) }

  var allTerms: Set<Term> { names.union(tags).union(stays.flatMap(\.subscription.names)) }

  /// Those that are to go from one message.
  func terms(in message: Message) -> Set<Term> {
    names.union(tags).union(stays(during: message).flatMap(\.subscription.names))
  }

  func isOnlyRecipient(of message: Message, records: Records) throws -> Bool {
    let devices = stays(during: message).map(\.subscription)
    if let listed = message.audience.names.nonEmpty {
      return ownNames.union(devices.flatMap(\.names)).isSuperset(of: listed)
    }
    guard let id, message.audience != .everyone, message.audience != .nobody,
      let progress = try records.messages.progress(of: message.id),
      progress.targeted <= devices.count + devicesLeftOut,
      try !records.outcomes.hasOutcomes(message, besides: devices.map(\.id), andThoseOf: id)
    else { return false }
    // A filter can pick one person out, by a tag that is theirs alone.
    return try message.audience.removing(tags) != message.audience
      || records.outcomes.hasOutcomes(message.id)
  }

  private func stays(during message: Message) -> [UserHistory.Stay] {
    stays.filter { $0.times.contains(message.createdAt) || $0.times.contains(message.startTime) }
  }
}
