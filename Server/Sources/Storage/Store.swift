import Model
import Support

/// The database. Each call is one whole transaction; a write has reached the disk when it returns.
///
/// A body runs on one of the store's own threads, and may be run again after a conflict, so it must have no
/// effect outside its records. A store that cannot be reached or written throws an `unavailable` problem.
///
/// Transactions take turns by the current ``Share``. A read starts as a look-up, and moves to threads of its own if
/// it comes to a scan. A write cannot scan: it throws ``NeedsScan`` instead.
package protocol Store: Sendable {
  func read<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value
  func write<Value: Sendable>(_ body: @escaping @Sendable (Records) throws -> Value) async throws -> Value
  /// How many times as long as its work a share is to rest, as things stand. The store itself sees to that between
  /// the share's own transactions.
  func restFactor(of share: Share) -> Double
  /// The server's one clock.
  var clock: any WallClock { get }
  var company: StoreCompany { get }
  /// How many write transactions this process has committed.
  var commitCount: Int { get }
  /// How many it could not make, for the database being full, busy or away.
  var refusedWriteCount: Int { get }
  func close() async
}

/// Who else uses a database.
package enum StoreCompany: Sendable {
  case none
  /// This process is a command, beside the server of a SQLite file.
  case oneServer
  case nodes
}

extension Store {
  /// Whether other nodes change it too, so that nothing may be remembered about it.
  package var isShared: Bool { company == .nodes }
}

/// What was asked for costs more the more is stored, and so has no place in the writer or among the look-ups.
package struct NeedsScan: Error {
  package init() {}
}

/// Two transactions got in each other's way. A body lets this through, and the store runs it again.
package struct TransactionConflict: Error {
  /// The users whom the next run locks before anything else.
  var users: Set<RowID> = []
}

/// Every kind of record, inside one transaction.
package struct Records {
  /// Parsing a longer one counts as a scan.
  package static let largestQuickRow = 16 << 10
  let db: Transaction

  /// When the transaction began. Everything in it happens at this time.
  package var now: Timestamp { db.now }

  /// How many rows it has added to feeds and timelines.
  package var historyRows: Int { db.historyRows }

  /// Whether it has left a part of its work as a chore.
  package var hasLeftChores: Bool { db.hasLeftChores }

  /// Runs a transaction's whole body.
  func perform<Value>(as author: Author, _ body: (Records) throws -> Value) throws -> Value {
    db.author = author
    let value = try body(self)
    if !db.happenings.isEmpty { try FeedTable(db: db).storeAdded() }
    return value
  }

  /// Throws now if anything that has been written so far fails. Otherwise that may show only at a later call.
  package func flush() throws { try db.flush() }

  /// Says that lengthy work follows.
  package func beginScan() throws { try db.beginScan() }

  /// The time by the database's own clock, to the second.
  package func databaseTime() throws -> Timestamp { .seconds(try db.value("SELECT UNIX_SECONDS") ?? 0) }

  /// Whether the database's files have no room to grow. It must be the only call in a read.
  package func isDiskFull() throws -> Bool { try !db.hasRoom(forKilobytes: 256) }

  package var settings: some SettingRecords { SettingTable(db: db) }
  package var counters: some CounterRecords { CounterTable(db: db) }
  package var apps: some AppRecords { AppTable(db: db) }
  package var credentials: some CredentialRecords { CredentialTable(db: db) }
  package var messages: some MessageRecords { MessageTable(db: db) }
  package var outcomes: some OutcomeRecords { OutcomeTable(db: db) }
  package var statistics: some StatisticRecords { TallyTable(db: db) }
  package var replacements: some ReplacementRecords { ReplacementTable(db: db) }
  package var chunks: some ChunkRecords { ChunkTable(db: db) }
  package var queue: some QueueRecords { QueueSearch(db: db) }
  package var chores: some ChoreRecords { ChoreTable(db: db) }
  package var expired: some ExpiredRecords { ExpiredRows(db: db) }
  package var feed: some FeedRecords { FeedTable(db: db) }
  package var activity: some ActivityRecords { ActivityTable(db: db) }
  package var webhooks: some WebhookRecords { WebhookTable(db: db) }
  package var index: some IndexRecords { IndexTable(db: db) }
  package var replays: some ReplayRecords { ReplayTable(db: db) }

  package func keys(of app: RowID) -> some KeyRecords { KeyTable(db: db, app: app) }
  package func users(of app: RowID) -> some UserRecords { UserTable(db: db, app: app) }
  package func subscriptions(of app: RowID) -> some SubscriptionRecords { SubscriptionTable(db: db, app: app) }
  package func audiences(of app: RowID) -> some AudienceRecords { AudienceSearch(db: db, app: app) }
  package func recipients(in lane: Lane) -> some RecipientRecords { RecipientSearch(db: db, lane: lane) }
  package func segments(of app: RowID) -> some SegmentRecords { SegmentTable(db: db, app: app) }
  package func templates(of app: RowID) -> some TemplateRecords { TemplateTable(db: db, app: app) }
  package func topics(of app: RowID) -> some TopicRecords { TopicTable(db: db, app: app) }
  package func liveActivities(of app: RowID) -> some LiveActivityRecords { LiveActivityTable(db: db, app: app) }
  package func audit(of app: RowID) -> some AuditRecords { AuditTable(db: db, app: app) }
  package func tombstones(of app: RowID) -> some TombstoneRecords { TombstoneTable(db: db, app: app) }
  package func messageSets(of app: RowID) -> some MessageSets { MessageSearch(db: db, app: app) }
}
