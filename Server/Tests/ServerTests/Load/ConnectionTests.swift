import CLibevent
import Foundation
@_spi(Server) import PushwireCore
import Support
import Testing

@testable import Net

@Suite(.timeLimit(.minutes(1))) struct ConnectionTests {
  private let loop: EventLoop

  init() throws { loop = try EventLoop(name: "clients") }

  private func server(_ limits: HTTPServer.Limits) async throws -> HTTPServer {
    try await HTTPServer(host: "127.0.0.1", port: 0, limits: limits, loop: EventLoop(name: "server"))
  }

  /// Each has a client of its own. One would hold a request back, to see whether another's connection can carry it.
  private func post(_ path: String = "/", bytes: Int = 0, to server: HTTPServer) async throws -> Int {
    let client = CurlClient(settings: .init(), loop: loop)
    defer { client.close() }
    let body = [UInt8](repeating: 0, count: bytes)
    return try await client.fetch("http://127.0.0.1:\(server.port)\(path)", headers: [:], body: body).status
  }

  @Test func smallRequestsPassALargeOneThatWaitsInTheBulkLane() async throws {
    var limits = HTTPServer.Limits()
    limits.bulkBytesPerSecond = 1_000
    let server = try await server(limits)
    let sizes = Locked<[Int]>([])
    server.start { request in
      sizes.withLock { $0.append(request.body.count) }
      return HTTPResponse()
    }
    let large = Task { try await post(bytes: 1 << 20, to: server) }
    for _ in 0..<50 { #expect(try await post(bytes: 200 << 10, to: server) == 200) }
    #expect(sizes.current == Array(repeating: 200 << 10, count: 50))
    await server.stop()
    _ = await large.result
  }

  @Test func aLargeRequestIsReadThoughTheLoopAlwaysHasSomethingMoreUrgent() async throws {
    let busyLoop = try EventLoop(name: "server")
    let server = try await HTTPServer(host: "127.0.0.1", port: 0, loop: busyLoop)
    server.start { _ in HTTPResponse() }
    let pipe = Pipe()
    let alwaysWritable = pipe.fileHandleForWriting.fileDescriptor
    nonisolated(unsafe) let crowd = LoopEvent(on: busyLoop, socket: alwaysWritable, flags: EV_WRITE | EV_PERSIST) { _ in
    }
    try await busyLoop.perform { crowd.watch() }
    #expect(try await post(bytes: 200 << 10, to: server) == 200)
    try await busyLoop.perform { crowd.cancel() }
    await server.stop()
    withExtendedLifetime(pipe) {}
  }

  @Test func atTheLimitARequestThatWaitsForItsTurnGivesWayAndOneThatHasBegunDoesNot() async throws {
    var limits = HTTPServer.Limits()
    limits.connections = 2
    let server = try await server(limits)
    let (arrivals, arrive) = AsyncStream.makeStream(of: HTTPRequest.self)
    let (releases, release) = AsyncStream.makeStream(of: Void.self)
    let released = Task { for await _ in releases {} }
    server.start { request in
      guard request.path != "/newcomer" else { return HTTPResponse() }
      arrive.yield(request)
      await released.value
      return HTTPResponse()
    }
    var requests = arrivals.makeAsyncIterator()
    async let begun = post(to: server)
    #expect(await requests.next()?.work.begin() == true)
    async let waiting = post(to: server)
    let dropped = try #require(await requests.next())

    #expect(try await post("/newcomer", to: server) == 200)
    #expect(try await waiting == 503)
    #expect(!dropped.work.begin())
    release.finish()
    #expect(try await begun == 200)
    await server.stop()
  }
}
