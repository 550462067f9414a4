import Model
import Support

/// An audience with each segment's definition in its place, and how much work it is to test a device against it.
struct ResolvedAudience {
  /// Limits on each segment and on their number would multiply, so these are on the product.
  private static let mostSegmentConditions = 1_000
  private static let mostSegmentBytes = 4 << 20

  private(set) var audience = Audience.nobody
  /// Its conditions, with a long list of values counted as several.
  private(set) var cost = 0
  private var segmentConditions = 0
  private var segmentBytes = 0

  init(_ given: Audience, of app: RowID, on db: Transaction) throws {
    audience = try resolve(given, isInSegment: false, segments: SegmentTable(db: db, app: app))
  }

  /// Whether testing a few devices against it is as quick as a look-up.
  var isLight: Bool { cost <= 20 }

  private mutating func resolve(_ part: Audience, isInSegment: Bool, segments: SegmentTable) throws -> Audience {
    switch part {
    case .all(let parts) where parts.count == 1:
      return try resolve(parts[0], isInSegment: isInSegment, segments: segments)
    case .all(let parts): return .all(try parts.map { try resolve($0, isInSegment: isInSegment, segments: segments) })
    case .any(let parts): return .any(try parts.map { try resolve($0, isInSegment: isInSegment, segments: segments) })
    case .not(let part): return .not(try resolve(part, isInSegment: isInSegment, segments: segments))
    case .segment(let uuid):
      return try resolve(definition(of: uuid, in: segments), isInSegment: true, segments: segments)
    default:
      cost += 1 + Self.valueCount(of: part) / 10
      if isInSegment { segmentConditions += 1 }
      guard segmentConditions <= Self.mostSegmentConditions else {
        throw Problem("The segments of one request may have at most \(Self.mostSegmentConditions) filters together.")
      }
      return part
    }
  }

  private mutating func definition(of uuid: String, in segments: SegmentTable) throws -> Audience {
    let text = try segments.latestDefinition(of: uuid)
    segmentBytes += text.utf8.count
    if segmentBytes > Records.largestQuickRow { try segments.db.beginScan() }
    guard segmentBytes <= Self.mostSegmentBytes else {
      throw Problem("The segments of one request may have at most \(Self.mostSegmentBytes) bytes of filters together.")
    }
    return try Audience(sql: .text(text))
  }

  private static func valueCount(of leaf: Audience) -> Int {
    switch leaf {
    case .listed(let listing): listing.names.count
    case .languages(let values), .countries(let values), .tag(_, .oneOf(let values)), .appVersion(.oneOf(let values)):
      values.count
    case .sessionCount(.oneOf(let numbers)), .sessionSeconds(.oneOf(let numbers)): numbers.count
    default: 0
    }
  }
}
