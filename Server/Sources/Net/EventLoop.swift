import CLibevent
import Foundation
@_spi(Server) import PushwireCore
import Support

/// One thread that runs libevent. Whatever is attached to a loop is touched only on that thread, which is
/// why the classes of this module are `@unchecked Sendable`.
package final class EventLoop: @unchecked Sendable {
  /// The priority that an event starts with.
  static let usualPriority: Int32 = 1
  /// Such events run only while no other is ready, which is checked every millisecond.
  static let lowPriority: Int32 = 2

  let base: OpaquePointer
  private let pending = Locked<[@Sendable () -> Void]>([])
  private var wakeUp: LoopEvent?

  private static let prepareProcess: Void = {
    evthread_use_pthreads()
    signal(SIGPIPE, SIG_IGN)
    // Every failure that libevent would print also reaches a callback.
    event_set_log_callback { _, _ in }
  }()

  /// Starts the thread, which runs until the process ends.
  package init(name: String) throws {
    Self.prepareProcess
    let settings = event_config_new()
    defer { event_config_free(settings) }
    var interval = timeval(tv_sec: 0, tv_usec: 1_000)
    event_config_set_max_dispatch_interval(settings, &interval, -1, Self.lowPriority)
    base = try event_base_new_with_config(settings).orThrow(
      Problem("libevent could not start: \(Files.systemError())."))
    event_base_priority_init(base, Self.lowPriority + 1)
    wakeUp = LoopEvent(on: self) { [unowned self] _ in for work in pending.exchange([]) { work() } }
    let thread = Thread { [self] in
      Thread.current.name = name
      event_base_loop(base, EVLOOP_NO_EXIT_ON_EMPTY)
    }
    thread.stackSize = 8 << 20
    thread.start()
  }

  /// Runs work on the loop, after the current callback if called from there.
  package func execute(_ work: @escaping @Sendable () -> Void) {
    let isFirst = pending.withLock { queue in
      queue.append(work)
      return queue.count == 1
    }
    if isFirst { wakeUp?.activate() }
  }

  func perform<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
      execute { continuation.resume(with: Result(catching: work)) }
    }
  }
}

/// A timer, or a watch on a socket. It stops when it is released.
final class LoopEvent {
  private var event: OpaquePointer?
  private let action: (Int16) -> Void

  init(
    on loop: EventLoop, socket: Int32 = -1, flags: Int32 = 0, priority: Int32 = EventLoop.usualPriority,
    action: @escaping (Int16) -> Void
  ) {
    self.action = action
    event = event_new(
      loop.base, socket, Int16(flags), { _, flags, context in unretained(LoopEvent.self, context)?.fire(flags) },
      pointer(to: self))
    event_priority_set(event, priority)
  }

  deinit { event_free(event) }

  static func every(_ seconds: Double, on loop: EventLoop, _ action: @escaping () -> Void) -> LoopEvent {
    let event = LoopEvent(on: loop, flags: EV_PERSIST) { _ in action() }
    event.schedule(after: seconds)
    return event
  }

  func schedule(after seconds: Double) {
    var delay = timeval(tv_sec: Int(seconds), tv_usec: .init(seconds.truncatingRemainder(dividingBy: 1) * 1e6))
    event_add(event, &delay)
  }

  func watch() { event_add(event, nil) }
  func cancel() { event_del(event) }
  func activate() { event_active(event, 0, 0) }

  /// The action may release this event.
  private func fire(_ flags: Int16) { withExtendedLifetime(self) { action(flags) } }
}

/// The context to give a C callback. The object must outlive it.
func pointer(to object: AnyObject) -> UnsafeMutableRawPointer { Unmanaged.passUnretained(object).toOpaque() }

func unretained<Object: AnyObject>(_ type: Object.Type, _ context: UnsafeMutableRawPointer?) -> Object? {
  context.map { Unmanaged<Object>.fromOpaque($0).takeUnretainedValue() }
}
