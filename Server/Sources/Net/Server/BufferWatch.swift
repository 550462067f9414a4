import CLibevent

/// Follows the length of one of libevent's buffers, which costs less than asking thousands of them.
final class BufferWatch {
  private(set) var length: Int
  /// Told how many bytes have been added.
  var onGrowth: (Int) -> Void = { _ in }
  var onEmptied: () -> Void = {}
  private let buffer: OpaquePointer?
  private var entry: OpaquePointer?

  init(_ buffer: OpaquePointer?) {
    self.buffer = buffer
    length = evbuffer_get_length(buffer)
    entry = evbuffer_add_cb(
      buffer,
      { _, change, context in
        guard let change = change?.pointee, let watch = unretained(BufferWatch.self, context) else { return }
        watch.length = change.orig_size + change.n_added - change.n_deleted
        if change.n_added > 0 { watch.onGrowth(change.n_added) }
        if watch.length == 0 { watch.onEmptied() }
      }, pointer(to: self))
  }

  /// Before the buffer is freed.
  func end() {
    evbuffer_remove_cb_entry(buffer, entry)
    length = 0
  }
}
