import Model
import Net
@_spi(Server) import PushwireCore
import Routing
import Services
import Support

/// The routes that send.
struct MessageRoutes: Sendable {
  private static let mostInBatch = 1_000

  let services: ServiceSet

  var routes: [Route] {
    let dryRun = Query(
      blank: false, [.optional("dry_run", .flag, "Check it and count its recipients, but send nothing.") { $0 = $1 }])
    // What is wrong with one message is that message's result.
    let unread = Shape(Draft.shape.schema, shownAs: .anyObject) { $0 }
    let batch = Shape.object(
      "Batch", blank: [PushJSON](), [.required("messages", unread.list(1...Self.mostInBatch), nil, \.self)])
    return [
      Endpoint(
        "POST messages", id: "send_message", "Send a message", scopes: [.send], query: dryRun,
        body: Shape(Draft.shape.schema, shownAs: .anyObject) { $0 }
      )
      .route(answers: [202: View.accepted.schema, 200: View.dryRun.schema]) { request in
        request.query ? try await tryOut(request.body, in: request.app) : try await send(request.body, in: request.call)
      },
      Endpoint(
        "POST messages/batch", id: "send_batch", "Send many messages in one request", scopes: [.send], body: batch
      )
      .route(answers: [202: View.batchResults.schema]) { try await send(batch: $0.body, in: $0.call) },
      Endpoint(
        "POST audience", id: "count_audience", "Count whom a message would reach", scopes: [.send, .read],
        body: .object("Audience", blank: Target(), Target.fields)
      ).answering(200, .audience, once: services.replays) { request in
        var resolver = DraftResolver(services: services, app: try request.app)
        return try await services.messages.preview(nil, to: resolver.audience(of: request.body), in: request.app)
          .recipients
      },
    ]
  }

  private func message(from json: PushJSON, in app: App) async throws -> Message {
    var resolver = DraftResolver(services: services, app: app)
    return try await resolver.message(from: Draft.shape.parse(json))
  }

  private func tryOut(_ json: PushJSON, in app: App) async throws -> HTTPResponse {
    .json(View.dryRun.write(try await services.messages.dryRun(message(from: json, in: app), in: app)))
  }

  /// The key is stored with the message, in the same commit.
  private func send(_ json: PushJSON, in call: Call) async throws -> HTTPResponse {
    let app = try call.app
    let idempotency = try call.idempotency()
    func answer(_ message: AcceptedMessage, isRepeat: Bool) throws -> HTTPResponse {
      guard message.requestDigest == idempotency?.digest else { throw Idempotency.misuse }
      return .json(View.accepted.write(message), status: 202, isRepeat: isRepeat)
    }
    var submission: Submission
    do {
      submission = Submission(try await message(from: json, in: app))
    } catch {
      // A repeat gets the first answer, even if its template or segment has gone since.
      guard let earlier = try await services.messages.earlier(withKey: idempotency?.name, in: app) else { throw error }
      return try answer(earlier, isRepeat: true)
    }
    submission.message.idempotencyKey = idempotency?.name
    submission.message.requestDigest = idempotency?.digest
    submission.keepsEmpty = true
    switch try await services.messages.submit(submission, in: app) {
    case .stored(let message): return try answer(message, isRepeat: false)
    case .repeated(let message): return try answer(message, isRepeat: true)
    case .nobody: throw Problem(.failure, "The message was not stored.")
    }
  }

  private func send(batch: [PushJSON], in call: Call) async throws -> HTTPResponse {
    var resolver = DraftResolver(services: services, app: try call.app)
    var messages: [Result<Message, Problem>] = []
    for json in batch {
      do {
        messages.append(.success(try await resolver.message(from: Draft.shape.parse(json, called: "The message"))))
      } catch let problem as Problem where problem.kind == .invalid {
        messages.append(.failure(problem))
      }
    }
    let (results, isRepeat) = try await services.messages.submit(
      batch: messages, once: call.idempotency(), in: call.app, answer: View.result.write)
    return .json(["results": .array(results)], status: 202, isRepeat: isRepeat)
  }
}

extension View<AcceptedMessage> {
  fileprivate static let accepted = object("Accepted", [.always("id", .text) { $0.uuid }])
}

extension View<Messages.BatchResult> {
  fileprivate static let result = object(
    "BatchResult",
    [
      .optional("id", .text) { try? $0.get().uuid },
      .optional("error", .problem, "Its pointers start at the message.") {
        if case .failure(let problem) = $0 { problem.pointing(at: "") } else { nil }
      },
    ])
}

extension View<[Messages.BatchResult]> {
  fileprivate static let batchResults = object(
    "BatchResults", [.always("results", View<Messages.BatchResult>.result.list, "In the order of the messages.") { $0 }]
  )
}

extension View<[PushTransport: Int]> {
  private static let byGateway = object(
    "GatewayCounts",
    PushTransport.allCases.map { transport in .always(transport.rawValue, .count) { $0[transport] ?? 0 } })

  fileprivate static let audienceMembers: [Member] = [
    .always("recipients", .count, "Devices, and not users.") { $0.total }, .always("by_gateway", byGateway) { $0 },
  ]

  fileprivate static let audience = object("AudienceCount", audienceMembers)
}

extension View<[PushTransport: Int]> {
  private static let size = View<(transport: PushTransport, bytes: Int)>.object(
    "Size", [.always("bytes", .count) { $0.bytes }, .always("limit", .count) { $0.transport.payloadLimit }])

  static let sizes = object(
    "Sizes",
    PushTransport.allCases.map { transport in
      .optional(transport.rawValue, size) { $0[transport].map { (transport, $0) } }
    })

}

extension View<DryRun> {
  fileprivate static let dryRun = object(
    "DryRun",
    View<[PushTransport: Int]>.audienceMembers.map { $0.within { $0.recipients } } + [
      .always("sizes", View<[PushTransport: Int]>.sizes, "In the longest language.") { $0.sizes },
      .always("warnings", View<String>.text.list) { $0.warnings },
    ])
}
