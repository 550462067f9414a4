import Model
import Storage
import Support

/// The kinds of message that users can say no to.
package struct Topics: Sendable {
  package static let most = 100
  static let longestName = 64
  private static let missing = Problem(.notFound, "There is no topic with that name.")

  let store: any Store
  let queue: any MessageQueue

  package func all(in app: App) async throws -> [Topic] { try await store.read { try $0.topics(of: app.id).all() } }

  package func topic(named name: String, in app: App) async throws -> Topic {
    try await store.read { try $0.topics(of: app.id).topic(named: name).orThrow(Self.missing) }
  }

  package func put(_ topic: Topic, in app: App) async throws {
    guard topic.name.utf8.count <= Self.longestName, topic.name.wholeMatch(of: /[A-Za-z0-9][A-Za-z0-9_.:\-]*/) != nil
    else {
      throw Problem(
        "A topic's name must be 1 to \(Self.longestName) letters, digits or _.:-, and start with a letter or a digit.")
    }
    guard topic.quietHours.map({ $0.from != $0.to }) ?? true else {
      throw Problem("Quiet hours must end at another time than they start.").pointing(at: "/quiet_hours/to")
    }
    try await store.write { records in
      _ = try records.apps.lockedApp(id: app.id)
      let topics = records.topics(of: app.id)
      guard try topics.all().count(where: { $0.name != topic.name }) < Self.most else {
        throw Problem(.conflict, "An app can have at most \(Self.most) topics.")
      }
      try topics.save(topic)
      try records.audit(of: app.id).note(.topicChanged, of: topic.name)
      // What the old quiet hours hold is looked at again.
      try records.chores.save(Chore(.unparkChunks, in: app.id))
    }
    try await Chores(store: store).finish(in: app.id)
    queue.wake()
  }

  /// Users' choices stay, so that making it again subscribes nobody who had said no.
  package func delete(named name: String, in app: App) async throws {
    try await store.write { records in
      guard try records.topics(of: app.id).delete(named: name) else { throw Self.missing }
      try records.audit(of: app.id).note(.topicDeleted, of: name)
    }
  }
}

extension Problem {
  static func unknownTopic(_ name: String, among topics: [Topic]) -> Problem {
    let hint = name.closest(in: topics.map(\.name)).map { " Did you mean \($0)?" } ?? ""
    return Problem("There is no topic named \"\(name.abbreviated())\".\(hint)")
  }
}

extension TopicRecords {
  func require(_ name: String) throws -> Topic {
    guard let topic = try topic(named: name) else {
      throw Problem.unknownTopic(name, among: try all()).pointing(at: "/topic")
    }
    return topic
  }
}
