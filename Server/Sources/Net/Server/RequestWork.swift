@_spi(Server) import PushwireCore

/// Whether work on a request has begun. Until then, as while it waits in a line, it can be dropped to make room.
package final class RequestWork: Sendable {
  private enum Stage {
    case waiting, begun, dropped
  }

  private let stage = Locked(Stage.waiting)

  /// False if the request has been dropped, and so must have no effect.
  package func begin() -> Bool { move(to: .begun) }

  var hasBegun: Bool { stage.current == .begun }

  /// False if it is too late for that.
  func drop() -> Bool { move(to: .dropped) }

  private func move(to next: Stage) -> Bool {
    stage.withLock { stage in
      if stage == .waiting { stage = next }
      return stage == next
    }
  }
}
