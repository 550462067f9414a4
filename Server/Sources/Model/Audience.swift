@_spi(Server) import PushwireCore
import Support

/// Which subscriptions a message is for, as a tree that storage turns into one query.
package indirect enum Audience: Sendable, Equatable {
  /// Names, whose bearers can be looked up rather than searched for.
  package enum Listing: Sendable, Equatable {
    case subscriptions([String])
    /// By the ids that the server gave them.
    case users([String])
    case aliases(label: String, [String])
    case tokens([String])

    package var names: [String] {
      switch self {
      case .subscriptions(let names), .users(let names), .aliases(_, let names), .tokens(let names): names
      }
    }
  }

  package enum Comparison<Value: Sendable & Equatable>: Sendable, Equatable {
    case oneOf([Value])
    case greater(Value)
    case less(Value)
  }

  /// How long ago something was, in seconds.
  package enum Age: Sendable, Equatable {
    case olderThan(Double)
    case newerThan(Double)
  }

  package enum TagTest: Sendable, Equatable {
    case exists
    case oneOf([String])
    case greater(Double)
    case less(Double)
    /// Its value is a time, in Unix seconds.
    case age(Age)
  }

  case all([Audience])
  case any([Audience])
  case not(Audience)
  /// Whoever is in the stored segment with this id, as it is defined at the moment of asking.
  case segment(String)
  case listed(Listing)
  case reachable
  case hasToken
  case aliasStarting(with: String)
  case platforms([Platform])
  case languages([String])
  case countries([String])
  case location(latitude: Double, longitude: Double, metres: Double)
  case tag(String, TagTest)
  case appVersion(Comparison<String>)
  case sessionCount(Comparison<Double>)
  case sessionSeconds(Comparison<Double>)
  case firstSession(Age)
  case lastSession(Age)
  case activeSince(Timestamp)
  /// Users who have made this choice about a topic.
  case topicChoice(String, Bool)
  /// The devices that show the Live Activity with this id, or are about to.
  case showing(String)

  package static let everyone = Audience.all([])
  package static let nobody = Audience.any([])

  package static func externalIDs(_ ids: [String]) -> Audience { .listed(.aliases(label: User.externalIDLabel, ids)) }

  /// Whether it names its members.
  package var isListed: Bool {
    switch self {
    case .listed: true
    case .all(let parts): parts.contains(where: \.isListed)
    case .any(let parts): parts.allSatisfy(\.isListed)
    default: false
    }
  }

  /// All whom it names, whatever else they must meet.
  package var candidates: Audience {
    switch self {
    case .all(let parts): parts.first(where: \.isListed)?.candidates ?? self
    case .any(let parts): .any(parts.map(\.candidates))
    default: self
    }
  }

  /// What somebody who has been chosen must go on meeting: all but the names that they were found by.
  package var conditions: Audience {
    guard isListed else { return self }
    guard case .all(let parts) = self else { return .everyone }
    return .all(parts.map(\.conditions).filter { $0 != .everyone })
  }

  /// The transports whose encodings its platforms leave open.
  package var possibleTransports: [PushTransport] {
    switch self {
    case .all(let parts):
      PushTransport.allCases.filter { transport in parts.allSatisfy { $0.possibleTransports.contains(transport) } }
    case .platforms(let platforms): platforms.map(\.nativeTransport)
    default: PushTransport.allCases
    }
  }
}
