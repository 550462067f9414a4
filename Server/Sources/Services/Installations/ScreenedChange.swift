import Model
@_spi(Server) import PushwireCore
import Support

/// A device's change, after every check that takes time by its size and needs no database. The writer gets only these.
struct ScreenedChange: Sendable {
  private static let mostTagEdits = 4 * TagLimits.mostTags

  let sequence: Int
  private(set) var kind: DeviceChange.Kind
  /// Names the tags that were left out, since only the backend may set them.
  private(set) var refusal: String?

  init(_ change: DeviceChange, reserved: ReservedTags) {
    sequence = change.sequence
    kind = change.kind
    do {
      switch kind {
      case .tags(let edits): try screen(edits, reserved: reserved)
      case .topics(let choices): try screen(choices)
      case .token, .login, .logout, .profile, .session, .optOut, .liveActivities, .unreadable: break
      }
    } catch {
      kind = .unreadable("\(error)")
    }
  }

  private mutating func screen(_ edits: [String: String?], reserved: ReservedTags) throws {
    guard edits.count <= Self.mostTagEdits else {
      throw Problem("One change may name at most \(Self.mostTagEdits) tags.")
    }
    var allowed: [String: String?] = [:]
    var reservedTags: [String] = []
    for (key, value) in edits {
      if reserved.contains(key) {
        reservedTags.append(key.abbreviated(to: TagLimits.longestKey))
      } else if let value = value?.nonEmpty {
        try Limits.checkTag(key, value)
        allowed[key] = value
      } else if key.unicodeScalars.count <= TagLimits.longestKey {
        allowed.updateValue(nil, forKey: key)
      }
    }
    kind = .tags(allowed)
    guard !reservedTags.isEmpty else { return }
    refusal = "Only the backend may set these tags: \(reservedTags.sorted().joined(separator: ", "))."
  }

  private mutating func screen(_ choices: [String: Bool]) throws {
    guard choices.count <= Topics.most else { throw Problem("One change may name at most \(Topics.most) topics.") }
    // A name that is cut is no topic's either way.
    let named = choices.map { ($0.key.abbreviated(to: Topics.longestName), $0.value) }
    kind = .topics(Dictionary(named) { first, _ in first })
  }

  /// Whether applying it takes the tags that the user has.
  var needsTags: Bool {
    switch kind {
    case .tags, .token, .login, .logout: true
    case .topics, .profile, .session, .optOut, .liveActivities, .unreadable: false
    }
  }
}

/// The tags that only an app's backend may set.
struct ReservedTags: Sendable {
  private let names: Set<String>
  private let prefixes: [String]

  init(_ settings: App.Settings) {
    names = Set(settings.reservedTags)
    prefixes = settings.reservedTags.filter { $0.hasSuffix("*") }.map { String($0.dropLast()) }
  }

  func contains(_ tag: String) -> Bool { names.contains(tag) || prefixes.contains(where: tag.hasPrefix) }
}
