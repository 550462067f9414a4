import CLibevent
@_spi(Server) import PushwireCore
import Support

/// HTTP/1.1 through libevent, with the limits that it lacks: on connections, and on the time a request may take.
package final class HTTPServer: @unchecked Sendable {
  package struct Limits: Sendable {
    package var bodyBytes = 2 << 20
    package var headerBytes = 32 << 10
    package var connections = 2_048
    /// For all requests and unsent answers together. Those that have waited longest give way.
    package var bufferedBytes = 64 << 20
    /// For all large requests together, once each has had its first bytes. It is more than a server can parse.
    package var bulkBytesPerSecond = 32 << 20
    /// From a request's first byte to its last.
    package var requestSeconds = 20
    package var idleSeconds = 75

    package init() {}
  }

  package typealias Handler = @Sendable (HTTPRequest) async -> HTTPResponse

  /// Words the answer to a body that is too large, if the plain one will not do. The request has only its target.
  package typealias Wording = @Sendable (HTTPRequest, Problem) -> HTTPResponse?

  private static let sweepSeconds = 0.5
  /// Closing takes the kernel a while, and a crowd that came together also times out together.
  private static let mostTimeoutsAtOnce = 16

  package private(set) var port = 0
  private let loop: EventLoop
  private let limits: Limits
  private let handler = Locked<Handler?>(nil)
  private var wording: Wording?
  private var http: OpaquePointer?
  private var listener: OpaquePointer?
  private var socket: OpaquePointer?
  private var connections: [OpaquePointer: HTTPConnection] = [:]
  private var longestWaiting = LongestWaiting()
  private var sweeper: LoopEvent?
  private var bulkLane: BulkLane?
  private var slowLane: SlowLane?
  /// What the connections have taken on since their memory was last added up.
  private var growth = 0
  private var onDrained: (() -> Void)?

  /// Takes the port. Clients wait until ``start(_:)``. The server lives until the process ends.
  package init(host: String, port: Int, limits: Limits = Limits(), loop: EventLoop) async throws {
    self.loop = loop
    self.limits = limits
    let address = try SocketAddress(listeningOn: host, port: port)
    makeRoom(forOpenFiles: limits.connections * 3 / 2)
    try await loop.perform { [self] in
      (listener, self.port) = try Sockets.listen(on: loop, at: address, host: host, port: port)
    }
  }

  package func start(wording: Wording? = nil, _ handler: @escaping Handler) {
    self.handler.exchange(handler)
    loop.execute { [self] in
      self.wording = wording
      bulkLane = BulkLane(bytesPerSecond: limits.bulkBytesPerSecond, on: loop)
      slowLane = SlowLane(on: loop)
      http = evhttp_new(loop.base)
      let context = Unmanaged.passRetained(self).toOpaque()
      evhttp_set_allowed_methods(http, 0x1FF)
      evhttp_set_default_content_type(http, nil)
      // Up to four times a limit a request is read, so that we can name the limit. Beyond, libevent refuses at once.
      evhttp_set_max_headers_size(http, limits.headerBytes * 4)
      evhttp_set_max_body_size(http, limits.bodyBytes * 4)

      evhttp_set_timeout(http, Int32(limits.idleSeconds))
      evhttp_set_bevcb(http, { _, context in unretained(HTTPServer.self, context)?.accept() }, context)
      evhttp_set_gencb(http, { request, context in unretained(HTTPServer.self, context)?.receive(request) }, context)
      socket = evhttp_bind_listener(http, listener)
      sweeper = .every(Self.sweepSeconds, on: loop) { [unowned self] in sweep() }
    }
  }

  /// Gives up the port, and waits a few seconds at most for the requests that are being answered.
  package func stop() async {
    await withCheckedContinuation { (continuation: CheckedContinuation<Void, Never>) in
      loop.execute { [self] in
        if let socket { evhttp_del_accept_socket(http, socket) } else if let listener { evconnlistener_free(listener) }
        socket = nil
        listener = nil
        let deadline = Timestamp.systemNow + .seconds(5)
        onDrained = { [unowned self] in
          guard .systemNow > deadline || connections.values.allSatisfy(\.isQuiet) else { return }
          onDrained = nil
          sweeper = nil
          for connection in connections.values { connection.close() }
          continuation.resume()
        }
        sweeper = .every(0.02, on: loop) { [unowned self] in onDrained?() }
      }
    }
  }

  /// libevent has no hook for a new connection. It does ask for its buffer, and has made the connection
  /// that buffer's callback argument by the time the loop runs anything else.
  private func accept() -> OpaquePointer? {
    nonisolated(unsafe) let buffer = bufferevent_socket_new(loop.base, -1, Int32(BEV_OPT_CLOSE_ON_FREE.rawValue))
    guard buffer != nil else { return nil }
    bufferevent_incref(buffer)
    loop.execute { [self] in
      defer { bufferevent_decref(buffer) }
      var argument: UnsafeMutableRawPointer?
      bufferevent_getcb(buffer, nil, nil, nil, &argument)
      if let handle = OpaquePointer(argument) { track(handle) }
    }
    return buffer
  }

  @discardableResult private func track(_ handle: OpaquePointer) -> HTTPConnection {
    if let known = connections[handle] { return known }
    let connection = HTTPConnection(handle, bulkLane: bulkLane, slowLane: slowLane) { [unowned self] in
      connections[handle] = nil
    }
    connection.onGrowth = { [unowned self] in grew(by: $0) }
    connections[handle] = connection
    // Make room at the cost of whoever has kept us waiting longest, so that slow clients starve nobody.
    if connections.count > limits.connections {
      let reason = "The server is at its limit of \(limits.connections) connections."
      longestWaiting.closeOne(of: Array(connections.values), because: reason)
    }
    return connection
  }

  /// A fast client fills the memory long before the next sweep.
  private func grew(by bytes: Int) {
    growth += bytes
    guard growth > limits.bufferedBytes / 16 else { return }
    growth = 0
    // Not from inside libevent's own callback.
    loop.execute { [self] in shed() }
  }

  private func shed() {
    // What is sent behind a request is not even looked at until that has been answered.
    let flooding = connections.values.filter { $0.unreadBytes > limits.bodyBytes + limits.headerBytes }
    for connection in flooding { connection.close() }
    var held = connections.values.reduce(0) { $0 + $1.heldBytes }
    guard held > limits.bufferedBytes else { return }
    // Closing those that hold next to nothing would free next to nothing. The lines have their own limits.
    let yielding = connections.values.filter { $0.heldBytes > 4 << 10 && $0.isTransferring }
    for connection in yielding.sorted(by: { $0.waitingSince < $1.waitingSince }) where held > limits.bufferedBytes {
      let bytes = connection.heldBytes
      if connection.giveWay(because: "The server is receiving too many large requests at once.") { held -= bytes }
    }
  }

  private func sweep() {
    slowLane?.review()
    for connection in connections.values { connection.updatePriority() }
    shed()
    let cutoff = ContinuousClock.now - .seconds(limits.requestSeconds)
    let late = connections.values.filter { $0.isReceiving && $0.waitingSince < cutoff }
    for connection in late.prefix(Self.mostTimeoutsAtOnce) {
      connection.refuse(408, "The request took more than \(limits.requestSeconds) seconds to arrive.")
    }
    sweeper?.schedule(after: late.count > Self.mostTimeoutsAtOnce ? 0.005 : Self.sweepSeconds)
  }

  private func refusal(ofBody size: Int, in handle: OpaquePointer) -> HTTPResponse {
    var request = HTTPRequest()
    request.target = String(cString: evhttp_request_get_uri(handle))
    let problem = Problem(.tooLarge, "The body is \(size) bytes, over the limit of \(limits.bodyBytes).")
    var response = wording?(request, problem) ?? .refusal(413, problem.description)
    response.headers["connection"] = "close"
    return response
  }

  private func receive(_ handle: OpaquePointer?) {
    guard let handle, let connectionHandle = evhttp_request_get_connection(handle), let handler = handler.current else {
      return
    }
    let connection = connections[connectionHandle] ?? track(connectionHandle)
    let exchange = HTTPExchange(handle, connection: connection, loop: loop)
    let size = evbuffer_get_length(evhttp_request_get_input_buffer(handle))
    guard size <= limits.bodyBytes else { return exchange.respond(refusal(ofBody: size, in: handle)) }
    let request = exchange.readRequest()
    let headerSize = request.headers.fields.reduce(request.target.utf8.count) {
      $0 + $1.name.utf8.count + $1.value.utf8.count + 4
    }
    guard headerSize <= limits.headerBytes else {
      return exchange.respond(
        .refusal(431, "The URL and headers are \(headerSize) bytes, over the limit of \(limits.headerBytes)."))
    }
    guard request.headers.fields.count(where: { $0.name == "content-length" }) <= 1 else {
      return exchange.respond(.refusal(400, "The request has more than one Content-Length."))
    }
    Task { [loop] in
      let response = await handler(request)
      loop.execute { exchange.respond(response) }
    }
  }
}

extension HTTPResponse {
  static func refusal(_ status: Int, _ message: String) -> HTTPResponse {
    var response = HTTPResponse.json(["errors": [.string(message)]], status: status)
    response.headers["connection"] = "close"
    return response
  }
}
