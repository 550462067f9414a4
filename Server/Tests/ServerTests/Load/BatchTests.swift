import Model
@_spi(Server) import PushwireCore
import Support
import Testing

@testable import Storage

/// A batch is stored a slice at a time, and none of its messages may be stored twice or without the caller's knowing.
@Suite struct BatchTests {
  private func ids(in answer: PushJSON) -> [String] { answer["results"]?.array?.compactMap { $0["id"]?.string } ?? [] }

  private func storedIDs(in world: World) async throws -> [String] {
    try await world.store.read { try $0.db.values("SELECT uuid FROM messages ORDER BY id") }
  }

  private func post(_ batch: PushJSON, key: String? = nil, in world: World) async throws -> (
    status: Int, json: PushJSON
  ) {
    try await world.request("POST", "messages/batch", batch, idempotencyKey: key)
  }

  @Test(arguments: Database.allCases) func aRepeatGoesOnWhereTheFirstRequestStopped(database: Database) async throws {
    try await database.withFailingWorld { world, store in
      try await world.addDevices(0..<1)
      let first = try await store.failing(afterWrites: 1) { try await post(.batch(of: 210), key: "k", in: world) }
      #expect(first.status == 503)
      #expect(try await storedIDs(in: world).count == 100)
      #expect(try await post(.batch(of: 209), key: "k", in: world).status == 422)

      let second = try await post(.batch(of: 210), key: "k", in: world)
      #expect(ids(in: second.json).count == 210)
      #expect(try await post(.batch(of: 210), key: "k", in: world) == second)
      #expect(try await storedIDs(in: world) == ids(in: second.json))
    }
  }

  @Test(arguments: Database.allCases) func withNoKeyTheAnswerSaysWhichWereStored(database: Database) async throws {
    try await database.withFailingWorld { world, store in
      try await world.addDevices(0..<1)
      let none = try await store.failing(afterWrites: 0) { try await post(.batch(of: 110), in: world) }
      #expect(none.status == 503)
      let some = try await store.failing(afterWrites: 1) { try await post(.batch(of: 110), in: world) }
      #expect(some.status == 202)
      #expect(try await storedIDs(in: world) == ids(in: some.json))
      let errors = some.json["results"]?.array?.map { $0["error"]?["status"]?.int }
      #expect(errors == Array(repeating: nil, count: 100) + Array(repeating: 503, count: 10))
    }
  }

  @Test(arguments: Database.allCases) func repeatsAtTheSameTimeGetOneAnswer(database: Database) async throws {
    try await database.withWorld { world in
      try await world.addDevices(0..<1)
      async let one = post(.batch(of: 210), key: "k", in: world)
      async let other = post(.batch(of: 210), key: "k", in: world)
      let answers = try await [one, other].map { ids(in: $0.json) }
      let stored = try await storedIDs(in: world)
      #expect(stored.count == 210 && answers == [stored, stored])
    }
  }

  @Test func aKeyThatHasRunOutLeavesNoPartOfItsAnswerBehind() async throws {
    try await Database.sqlite.withFailingWorld { world, store in
      _ = try await store.failing(afterWrites: 1) { try await post(.batch(of: 110), key: "k", in: world) }
      world.clock.advance(seconds: 20 * 3_600)
      _ = try await post(.batch(of: 110), key: "k", in: world)
      world.clock.advance(seconds: 5 * 3_600)
      _ = try await post(.batch(of: 110), key: "k", in: world)
      #expect(try await storedIDs(in: world).count == 220)
    }
  }
}
