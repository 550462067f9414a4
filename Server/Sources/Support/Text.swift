import Foundation
@_spi(Server) import PushwireCore

extension String {
  /// The text with control characters escaped, so that it cannot drive a terminal or forge a line of a log.
  package var printable: String {
    unicodeScalars.map { scalar in
      let isControl = scalar.properties.generalCategory == .control || (0x202A...0x202E).contains(scalar.value)
      return scalar == "\n" ? "\\n" : isControl ? "\\u{\(String(scalar.value, radix: 16))}" : String(scalar)
    }.joined()
  }

  package var trimmed: String {
    let isBare = [utf8.first, utf8.last].allSatisfy { (0x21...0x7E).contains($0 ?? 0) }
    return isBare ? self : trimmingCharacters(in: .whitespacesAndNewlines)
  }

  /// Without the space and the quotes that come along when a value is copied from code or a settings file.
  package var unquoted: String { trimmed.trimmingCharacters(in: CharacterSet(charactersIn: "\"'`“”‘’")).trimmed }

  /// At most `count` characters, with an ellipsis if some were cut.
  package func abbreviated(to count: Int = 60) -> String {
    // One character can hold any number of combining marks.
    let head = String(unicodeScalars.prefix(count * 4))
    return head.utf8.count == utf8.count && head.count <= count ? self : head.prefix(count - 1) + "…"
  }

  /// The text before and after the first `separator`.
  package func cut(at separator: Unicode.Scalar) -> (before: String, after: String)? {
    guard let index = unicodeScalars.firstIndex(of: separator) else { return nil }
    return (String(unicodeScalars[..<index]), String(unicodeScalars[index...].dropFirst()))
  }

  /// The text as one step of a JSON pointer.
  package var asPointerStep: String {
    replacingOccurrences(of: "~", with: "~0").replacingOccurrences(of: "/", with: "~1")
  }

  package var isHex: Bool { strspn(self, "0123456789abcdefABCDEF") == utf8.count }

  /// The text in lower case, if it is a UUID.
  package var asUUID: String? { isUUID ? lowercased() : nil }

  /// A random UUID that starts with the time (version 7), so that an index on it grows at one end.
  package static func newUUID(at time: Timestamp) -> String {
    let high = UInt64(truncatingIfNeeded: time) << 16 | 0x7000 | .random(in: 0...0xFFF)
    let low = 1 << 63 | UInt64.random(in: 0..<1 << 62)
    let bytes = (0..<16).lazy.map { UInt8(truncatingIfNeeded: ($0 < 8 ? high : low) >> (56 - 8 * ($0 % 8))) }
    var digits = Array(bytes.hexString.utf8)
    for place in [20, 16, 12, 8] { digits.insert(UInt8(ascii: "-"), at: place) }
    return digits.text
  }

  /// The candidate that this text is most likely a misspelling of.
  package func closest(in candidates: some Sequence<String>) -> String? {
    nearest(in: candidates).flatMap { editDistance(to: $0) <= Swift.max(2, comparedPart.count / 4) ? $0 : nil }
  }

  /// However far off that is.
  package func nearest(in candidates: some Sequence<String>) -> String? {
    candidates.sorted().map { ($0, editDistance(to: $0)) }.min { $0.1 < $1.1 }?.0
  }

  private var comparedPart: [UInt8] { Array(utf8.prefix(64).text.lowercased().utf8) }

  private func editDistance(to other: String) -> Int {
    let target = Array(other.utf8)
    var row = Array(0...target.count)
    for (index, byte) in comparedPart.enumerated() {
      var diagonal = row[0]
      row[0] = index + 1
      for column in target.indices {
        let cost = Swift.min(row[column] + 1, row[column + 1] + 1, diagonal + (byte == target[column] ? 0 : 1))
        diagonal = row[column + 1]
        row[column + 1] = cost
      }
    }
    return row[target.count]
  }
}

extension Collection<UInt8> {
  @inlinable package var text: String { String(decoding: self, as: UTF8.self) }
}

extension [UInt8] {
  package var base64: String { Data(self).base64EncodedString() }

  package var base64URL: String {
    let swapped = Data(self).base64EncodedData().compactMap { byte -> UInt8? in
      switch byte {
      case UInt8(ascii: "+"): UInt8(ascii: "-")
      case UInt8(ascii: "/"): UInt8(ascii: "_")
      case UInt8(ascii: "="): nil
      default: byte
      }
    }
    return swapped.text
  }

  /// Reads either alphabet of base64, with or without padding and line breaks.
  package init?(base64 text: String) {
    var digits = text.utf8.compactMap { byte -> UInt8? in
      switch byte {
      case UInt8(ascii: "-"): UInt8(ascii: "+")
      case UInt8(ascii: "_"): UInt8(ascii: "/")
      case UInt8(ascii: "="), ...UInt8(ascii: " "): nil
      default: byte
      }
    }
    digits += [UInt8](repeating: UInt8(ascii: "="), count: (4 - digits.count % 4) % 4)
    guard let data = Data(base64Encoded: Data(digits)) else { return nil }
    self.init(data)
  }
}

extension Array {
  @inlinable package func batches(of size: Int) -> [[Element]] {
    stride(from: 0, to: count, by: size).map { Array(self[$0..<Swift.min($0 + size, count)]) }
  }
}
