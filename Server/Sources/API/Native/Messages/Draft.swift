import Model
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

/// Who a request is for, with its segments still by name.
struct Target: Sendable {
  enum Way: Sendable {
    case audience(Audience)
    case segments([String])
  }

  var way = Way.audience(.nobody)
  var excludedSegments: [String]?
  var platforms: [Platform]?

  static let fields: [Field<Target>] = [
    .required("to", way, nil, \.way),
    .optional("except_segments", segments, "Leaves out whoever is in one of these.", \.excludedSegments),
    .optional("platforms", .platforms, "Leaves out every other kind of device.", \.platforms),
  ]

  private static let segments = Shape.text(1...128).list(1...200)
  private static let ids = Shape.text(1...128).list(1...20_000)
  private static let way = Shape<Way>.oneKey(
    "To", shownAs: View.anyObject.of { _ in [:] },
    [
      .option("users", ids, "By their external ids.") { .audience(.externalIDs($0)) },
      .option("subscriptions", ids) { .audience(.listed(.subscriptions($0.map { $0.asUUID ?? $0 }))) },
      .option("segments", segments, "By name or id.", Way.segments),
      .option("filter", FilterShape.filter, nil, Way.audience),
      .option("all", .flag) { isAll in
        guard isAll else { throw Misfit("can only be true.") }
        return .audience(.everyone)
      },
    ])
}

/// A message as a request puts it.
struct Draft: Sendable {
  var target = Target()
  var message = Message(content: Content(), audience: .nobody)
  var template: String?
  var request: PushJSON = [:]

  static let shape: Shape<Draft> = {
    let own: [Field<Draft>] = [
      .optional("template", .text(1...128), "A template's name or id. What is given here overrides it.", \.template)
    ]
    let fields = Target.fields.map { $0.within(\Draft.target) } + messageFields.map { $0.within(\Draft.message) } + own
    let object = Shape.object("Message", blank: Draft(), fields)
    return Shape(object.schema, shownAs: object.view) { json in
      var draft = try object.read(json)
      draft.request = json
      return draft
    }
  }()

  static let messageFields: [Field<Message>] =
    ContentFields.all.map { $0.within(\.content) } + [
      .optional("name", .text(1...128), "For the sender's own eyes.", \.name),
      .optional(
        "topic", .text(1...64), "With none it is transactional, and no consent, cap or quiet hours apply.", \.topic),
      .optional("send_at", .time, nil, \.schedule.sendAfter),
      .optional("local_time", localTime, "Each device gets it at this time of day where it is.", \.schedule.localTime),
      .optional("throttle_per_minute", .count(1...1_000_000_000), nil, \.schedule.throttle),
    ]

  private static let localTime = Shape.matching(
    "(\(TimeOfDay.pattern)|last_active)", "a time of day such as 09:00, or last_active"
  )
  .converted {
    TimeOfDay.seconds($0).map(Schedule.LocalTime.timeOfDay) ?? .lastActive
  } back: { time in
    if case .timeOfDay(let seconds) = time { TimeOfDay.text(seconds) } else { "last_active" }
  }
}

enum TimeOfDay {
  static let pattern = "([01][0-9]|2[0-3]):[0-5][0-9]"
  static let shape = Shape.matching(pattern, "a time of day such as 22:00").converted({ seconds($0) ?? 0 }, back: text)

  static func seconds(_ text: String) -> Int? { DateText(text)?.timeOfDay }

  static func text(_ seconds: Int) -> String {
    [seconds / 3_600, seconds / 60 % 60].map { ($0 < 10 ? "0" : "") + String($0) }.joined(separator: ":")
  }
}

/// Looks up the segments and templates that drafts name, each once.
struct DraftResolver {
  /// Each message is stored with a copy of its template.
  private static let mostTemplateBytes = 8 << 20

  private let services: ServiceSet
  private let app: App
  private var segments: Segments.Index?
  private var templates: [String: Template] = [:]
  private var templateBytes = 0

  init(services: ServiceSet, app: App) {
    self.services = services
    self.app = app
  }

  mutating func message(from draft: Draft) async throws -> Message {
    guard draft.message.schedule.localTime == nil || draft.message.schedule.throttle == nil else {
      throw Problem("Give local_time or throttle_per_minute, not both.").pointing(at: "/local_time")
    }
    var message = draft.message
    message.audience = try await audience(of: draft.target)
    message.content = try await content(of: draft)
    message.content.titleWebPushes(app.settings.siteName)
    return message
  }

  mutating func audience(of target: Target) async throws -> Audience {
    var parts: [Audience] = []
    switch target.way {
    case .audience(let audience): parts = [audience]
    case .segments(let names):
      let named = try await segments(names, at: "/to/segments")
      parts = [named.count == 1 ? named[0] : .any(named)]
    }
    if let names = target.excludedSegments {
      parts += try await segments(names, at: "/except_segments").map(Audience.not)
    }
    if let platforms = target.platforms { parts.append(.platforms(platforms)) }
    return parts.count == 1 ? parts[0] : .all(parts)
  }

  private mutating func segments(_ names: [String], at pointer: String) async throws -> [Audience] {
    let index = if let segments { segments } else { try await services.segments.index(of: app) }
    segments = index
    return try names.enumerated().map { place, name in
      try Problem.pointing(at: "\(pointer)/\(place)") { try index.require(name) }
    }
  }

  private mutating func content(of draft: Draft) async throws -> Content {
    var content = draft.message.content
    guard let name = draft.template else {
      try content.settle(for: draft.request)
      return content
    }
    let template =
      if let known = templates[name] { known } else {
        try await services.templates.template(calledOrNamed: name, in: app)
      }
    templateBytes += template.storedBytes
    guard templateBytes <= Self.mostTemplateBytes else {
      throw Problem(
        .tooLarge,
        "A batch's templates may have at most \(Self.mostTemplateBytes) bytes, counted once for each message.")
    }
    templates[name] = template
    let wouldRunOwnText = template.content.personalisation != nil && draft.request["liquid"]?.bool == nil
    guard !wouldRunOwnText || !content.personalisableTexts.contains(where: Content.Personalisation.isUsed) else {
      throw Problem(
        "The template is Liquid, so this message's own text would be too. Say \"liquid\": true, or pass the text in custom_data."
      )
      .pointing(at: "/liquid")
    }
    content = template.content
    try content.take(draft.request)
    content.templateID = template.uuid
    content.templateName = template.name
    return content
  }
}
