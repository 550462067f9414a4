import Support

/// Writes that share one transaction, and so one flush to disk. One's failure undoes only its own work.
///
/// A savepoint for each would copy every page that it changes. So in the rare case that one fails after it has
/// written, all is undone, and the others are run again.
struct GroupCommit {
  private struct Done {
    let job: TransactionJob
    let answer: () -> Void
  }

  private let connection: SQLiteConnection
  private let clock: any WallClock
  /// Those that succeeded, or failed without writing. What they saw holds only once it is committed.
  private var done: [Done] = []
  /// Those that failed after writing.
  private var undone: [Done] = []
  private var toRedo: ArraySlice<TransactionJob> = []
  private var takesMore = true
  private var hasWritten = false

  /// Answers every job, and says whether anything was written.
  static func run(
    _ first: TransactionJob, and more: () -> TransactionJob?, on connection: SQLiteConnection, clock: any WallClock
  ) -> Bool {
    var group = GroupCommit(connection: connection, clock: clock, toRedo: [first])
    do {
      try connection.transaction("BEGIN_WRITE") {
        while let job = group.toRedo.popFirst() ?? (group.takesMore ? more() : nil) { try group.run(job) }
      }
    } catch {
      for job in (group.done + group.undone).map(\.job) + group.toRedo { job.fail(error) }
      return false
    }
    for finished in group.done + group.undone { finished.answer() }
    return group.hasWritten
  }

  private mutating func run(_ job: TransactionJob) throws {
    let changesBefore = connection.totalChanges
    do {
      let answer = try job.run(Records(db: Transaction(on: connection, .write, now: clock.now)))
      done.append(Done(job: job, answer: answer))
      if connection.totalChanges != changesBefore { hasWritten = true }
    } catch {
      let refusal = Done(job: job) { job.fail(error) }
      let wrote = connection.totalChanges != changesBefore
      if wrote { undone.append(refusal) } else { done.append(refusal) }
      guard connection.isInTransaction else { throw error }
      if wrote { try startAgain() }
    }
  }

  /// No job joins after this, so that none is run many times over.
  private mutating func startAgain() throws {
    toRedo = (done.map(\.job) + toRedo)[...]
    done = []
    takesMore = false
    hasWritten = false
    try connection.rollBack()
    try connection.run("BEGIN_WRITE")
  }
}
