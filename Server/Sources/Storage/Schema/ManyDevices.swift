extension Migration {
  /// What lets one user's devices be gone through a slice at a time.
  static let manyDevices = script(
    """
    ALTER TABLE chores ADD COLUMN shared_change TEXT;
    DROP INDEX subscriptions_by_user;
    CREATE INDEX subscriptions_by_user ON subscriptions (user_id, id);
    """)
}
