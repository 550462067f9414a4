import CLibevent

/// One rate of reading that all large requests share. A stranger's body is read before it is refused, and without
/// this, such bodies could take most of the event loop's time.
final class BulkLane {
  /// What a request may have before it joins the lane.
  static let freeBytes = 256 << 10
  /// Each tick stops and starts every member.
  private static let ticksPerSecond = 10
  /// As much as libevent reads at once.
  private static let leastRead = 4 << 10

  private let group: OpaquePointer?

  /// It lasts until the process ends.
  init(bytesPerSecond: Int, on loop: EventLoop) {
    var tick = timeval(tv_sec: 0, tv_usec: .init(1_000_000 / Self.ticksPerSecond))
    let perTick = max(1, bytesPerSecond / Self.ticksPerSecond)
    let unlimited = Int(Int32.max)
    let bucket = ev_token_bucket_cfg_new(perTick, perTick * 2, unlimited, unlimited, &tick)
    defer { ev_token_bucket_cfg_free(bucket) }
    group = bufferevent_rate_limit_group_new(loop.base, bucket)
    if group != nil { bufferevent_rate_limit_group_set_min_share(group, Self.leastRead) }
  }

  func set(_ buffer: OpaquePointer?, isInside: Bool) {
    guard group != nil else { return }
    _ = isInside ? bufferevent_add_to_rate_limit_group(buffer, group) : bufferevent_remove_from_rate_limit_group(buffer)
  }
}
