import CLibevent
import Foundation

/// What we know of one of libevent's connections.
final class HTTPConnection {
  /// A request or an answer that is larger gives way to those that are not.
  private static let quickBytes = 16 << 10

  private(set) var isOpen = true
  private(set) var wasClosedByUs = false
  /// Whether a request has begun to arrive, and is not yet whole.
  private(set) var isReceiving = false
  private(set) var waitingSince = ContinuousClock.now
  /// What the answer that is being made holds: its request, or the state of its stream.
  var workingBytes = 0
  /// Of the request that is being answered, until its answer begins.
  var work: RequestWork?
  let peer: String
  /// Told when the client leaves in the middle of a streamed answer.
  var onAbandoned: (() -> Void)?
  /// Told of the bytes that it has read, been given to write, or set aside for a stream.
  var onGrowth: (Int) -> Void = { _ in }
  var isAnswering = false {
    didSet {
      isReceiving = false
      waitingSince = .now
      bufferedBytes = 0
      workingBytes = 0
    }
  }

  /// What has come of a request that is not yet whole.
  private var bufferedBytes = 0 {
    didSet {
      updatePriority()
      let isBulk = bufferedBytes > BulkLane.freeBytes
      if isOpen, isBulk != (oldValue > BulkLane.freeBytes) { bulkLane?.set(buffer, isInside: isBulk) }
    }
  }
  private var hasSlowAnswer = false {
    didSet { updatePriority() }
  }
  private var priority = EventLoop.usualPriority
  private let handle: OpaquePointer
  private let buffer: OpaquePointer?
  private let input: BufferWatch
  private let output: BufferWatch
  private let bulkLane: BulkLane?
  private let slowLane: SlowLane?
  private let onClose: () -> Void

  init(_ handle: OpaquePointer, bulkLane: BulkLane?, slowLane: SlowLane?, onClose: @escaping () -> Void) {
    self.slowLane = slowLane
    self.bulkLane = bulkLane
    self.handle = handle
    self.onClose = onClose
    buffer = evhttp_connection_get_bufferevent(handle)
    input = BufferWatch(bufferevent_get_input(buffer))
    output = BufferWatch(bufferevent_get_output(buffer))
    peer = evhttp_connection_get_addr(handle).flatMap { IPAddress(socketAddress: $0) }?.description ?? ""
    evhttp_connection_set_closecb(
      handle, { _, context in unretained(HTTPConnection.self, context)?.closed() }, pointer(to: self))
    input.onGrowth = { [unowned self] in received($0) }
    output.onEmptied = { [unowned self] in if !isAnswering { hasSlowAnswer = isPipelined } }
  }

  var isQuiet: Bool { !isAnswering && output.length == 0 }
  /// Whether it waits for its client, or is a download.
  var isTransferring: Bool { work == nil || output.length > 0 || unreadBytes > 0 }
  /// So can a request that waits for its turn. One that is being worked on is left to finish.
  var canGiveWay: Bool { isOpen && (isTransferring || work?.hasBegun == false) }
  /// What has come behind the request that is being answered.
  var unreadBytes: Int { isAnswering ? input.length : 0 }
  var heldBytes: Int { isOpen ? max(bufferedBytes, input.length) + workingBytes + output.length : 0 }

  private var isPipelined: Bool { input.length > 0 }

  func updatePriority() {
    let isSlow = hasSlowAnswer || bufferedBytes > Self.quickBytes
    let wanted = (isSlow ? slowLane?.priority : nil) ?? EventLoop.usualPriority
    guard isOpen, wanted != priority else { return }
    priority = wanted
    guard bufferevent_priority_set(buffer, wanted) != 0 else { return }
    // libevent refuses while an event waits for its turn, so that is taken out of the line first.
    // With nothing to write, enabling that would report a piece as sent.
    let enabled = bufferevent_get_enabled(buffer) & Int16(output.length > 0 ? EV_READ | EV_WRITE : EV_READ)
    bufferevent_disable(buffer, enabled)
    bufferevent_priority_set(buffer, wanted)
    bufferevent_enable(buffer, enabled)
  }

  func wasGiven(toSend bytes: Int) {
    let isStreamed = isAnswering
    hasSlowAnswer = isStreamed || isPipelined || bytes > Self.quickBytes
    work = nil
    waitingSince = .now
    onGrowth(bytes)
  }

  func close() {
    guard isOpen else { return }
    wasClosedByUs = true
    evhttp_connection_free(handle)
  }

  /// Says whether it did.
  func giveWay(because reason: String) -> Bool {
    // Dropping comes first, so that its work cannot begin in between.
    guard isOpen, work?.drop() == true || canGiveWay else { return false }
    refuse(503, reason)
    return true
  }

  /// Closes the connection, and says why if the socket will take it.
  func refuse(_ status: Int, _ message: String) {
    // An idle client expects nothing, and a request that has begun may have had an effect.
    if isReceiving || work?.hasBegun == false, output.length == 0 {
      let body = HTTPResponse.refusal(status, message).body
      let head =
        "HTTP/1.1 \(status) \r\nconnection: close\r\ncontent-type: application/json\r\ncontent-length: \(body.count)\r\n\r\n"
      // libevent cannot answer a request that it is still reading.
      _ = write(bufferevent_getfd(buffer), Array(head.utf8) + body, head.utf8.count + body.count)
    }
    close()
  }

  private func received(_ bytes: Int) {
    bufferedBytes += bytes
    onGrowth(bytes)
    guard !isReceiving, !isAnswering else { return }
    isReceiving = true
    waitingSince = .now
  }

  private func closed() {
    withExtendedLifetime(self) {
      // libevent would do this too late: the lane's next tick could wake a buffer that is about to be freed.
      bufferedBytes = 0
      isOpen = false
      input.end()
      output.end()
      onAbandoned?()
      onAbandoned = nil
      onClose()
    }
  }
}
