import Model
@_spi(Server) import PushwireCore
import Storage

/// A page of a list that is read a piece at a time, so that large items never fill the memory.
package struct Pieces<Item: Sendable>: Sendable {
  /// How many items there are on all pages.
  package let total: Int
  package let items: [Item]
  /// Reads the next piece; nil if this is the page's last.
  package let next: (@Sendable () async throws -> Pieces)?

  package func map<Other>(_ transform: @escaping @Sendable (Item) -> Other) -> Pieces<Other> {
    guard let next else { return Pieces<Other>(total: total, items: items.map(transform), next: nil) }
    return Pieces<Other>(total: total, items: items.map(transform)) { try await next().map(transform) }
  }
}

/// How to read the items of a list, given their keys.
struct PieceReader<Key: Sendable, Item: Sendable>: Sendable {
  private static var mostBytes: Int { 256 << 10 }

  let store: any Store
  /// How many to read at once, so that even the largest come to little.
  var step = 1
  /// Roughly what an item takes as text.
  let bytes: @Sendable (Item) -> Int
  /// It leaves out those that have gone.
  let load: @Sendable ([Key], Records) throws -> [Item]

  func read(keys: @escaping @Sendable (Records) throws -> Paged<Key>) async throws -> Pieces<Item> {
    try await store.read { records in
      let page = try keys(records)
      return try piece(of: page.items[...], total: page.total, records: records)
    }
  }

  private func piece(of keys: ArraySlice<Key>, total: Int, records: Records) throws -> Pieces<Item> {
    try records.beginScan()
    var rest = keys
    var items: [Item] = []
    var size = 0
    while !rest.isEmpty, size < Self.mostBytes {
      let loaded = try load(Array(rest.prefix(step)), records)
      rest = rest.dropFirst(step)
      items += loaded
      size += loaded.reduce(0) { $0 + bytes($1) }
    }
    guard !rest.isEmpty else { return Pieces(total: total, items: items, next: nil) }
    return Pieces(total: total, items: items) { [rest] in
      try await store.read { try piece(of: rest, total: total, records: $0) }
    }
  }
}

extension User {
  /// Roughly what it takes as text, or as rows.
  package var bytes: Int { 200 + TagLimits.size(of: tags) + TagLimits.size(of: aliases) + 16 * tags.count }

  /// How many users to read at once, so that even the largest come to little.
  package static let readingStep = 20
}
