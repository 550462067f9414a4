import Support

/// What a user's subscriptions take from their user.
package enum SharedChange: Sendable, Equatable {
  /// The user's as it is by then, so that two changes can be made in either order.
  case language, timeZone
  /// A time that is nil stays as it is.
  case activity(addedSessions: Int, addedSeconds: Int, first: Timestamp?, last: Timestamp?)
}
