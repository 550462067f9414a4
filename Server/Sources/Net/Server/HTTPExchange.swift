import CLibevent
import Support

/// One request and its answer. If the client leaves, libevent keeps the request until we have answered it.
final class HTTPExchange: @unchecked Sendable {
  private let handle: OpaquePointer
  private let connection: HTTPConnection
  private let loop: EventLoop
  private var stream: (@Sendable () async throws -> [UInt8]?)?
  private var pulling: Task<Void, Never>?

  /// About what a compressor, or one piece of a list, takes.
  private static let streamBytes = 512 << 10
  private static let methods: [(evhttp_cmd_type, String)] = [
    (EVHTTP_REQ_POST, "POST"), (EVHTTP_REQ_GET, "GET"), (EVHTTP_REQ_PUT, "PUT"), (EVHTTP_REQ_PATCH, "PATCH"),
    (EVHTTP_REQ_DELETE, "DELETE"), (EVHTTP_REQ_HEAD, "HEAD"), (EVHTTP_REQ_OPTIONS, "OPTIONS"),
  ]

  init(_ handle: OpaquePointer, connection: HTTPConnection, loop: EventLoop) {
    self.handle = handle
    self.connection = connection
    self.loop = loop
    connection.isAnswering = true
  }

  func readRequest() -> HTTPRequest {
    var request = HTTPRequest()
    let command = evhttp_request_get_command(handle)
    request.method = Self.methods.first { $0.0 == command }?.1 ?? "OTHER"
    request.target = String(cString: evhttp_request_get_uri(handle))
    request.peer = connection.peer
    var field = evhttp_request_get_input_headers(handle).pointee.tqh_first
    while let current = field?.pointee {
      request.headers.fields.append((String(cString: current.key).lowercased(), String(cString: current.value)))
      field = current.next.tqe_next
    }
    let input = evhttp_request_get_input_buffer(handle)
    let size = evbuffer_get_length(input)
    request.body = Array(unsafeUninitializedCapacity: size) { bytes, count in
      count = max(0, Int(evbuffer_remove(input, bytes.baseAddress, size)))
    }
    connection.workingBytes = size
    connection.work = request.work
    return request
  }

  func respond(_ response: HTTPResponse) {
    if response.dropsConnection, connection.isOpen { return connection.close() }
    // A connection that we closed ourselves took its request with it.
    guard !connection.wasClosedByUs else { return }
    let headers = evhttp_request_get_output_headers(handle)
    for (name, value) in response.headers.fields { evhttp_add_header(headers, name, value) }
    let isHead = evhttp_request_get_command(handle) == EVHTTP_REQ_HEAD
    guard response.stream != nil, connection.isOpen, !isHead else {
      if !isHead { evbuffer_add(evhttp_request_get_output_buffer(handle), response.body, response.body.count) }
      connection.isAnswering = false
      connection.wasGiven(toSend: response.body.count)
      return evhttp_send_reply(handle, Int32(response.status), nil, nil)
    }
    stream = response.stream
    connection.workingBytes = Self.streamBytes
    connection.wasGiven(toSend: Self.streamBytes)
    connection.onAbandoned = { [self] in loop.execute { self.endStream() } }
    evhttp_send_reply_start(handle, Int32(response.status), nil)
    pull()
  }

  private func pull() {
    guard let stream else { return }
    pulling = Task { [self] in
      do {
        var piece = try await stream()
        while piece?.isEmpty == true { piece = try await stream() }
        loop.execute { [piece] in self.write(piece) }
      } catch {
        // Ending the body properly would pass a part off as the whole.
        loop.execute { if self.stream != nil { self.connection.close() } }
      }
    }
  }

  private func write(_ piece: [UInt8]?) {
    guard connection.isOpen, let piece else { return endStream() }
    let buffer = evbuffer_new()
    defer { evbuffer_free(buffer) }
    evbuffer_add(buffer, piece, piece.count)
    connection.wasGiven(toSend: piece.count)
    evhttp_send_reply_chunk_with_cb(
      handle, buffer, { _, context in unretained(HTTPExchange.self, context)?.pull() }, pointer(to: self))
  }

  private func endStream() {
    guard stream != nil else { return }
    stream = nil
    pulling?.cancel()
    pulling = nil
    connection.onAbandoned = nil
    connection.isAnswering = false
    if !connection.wasClosedByUs { evhttp_send_reply_end(handle) }
  }
}
