import Model
import Net
@_spi(Server) import PushwireCore
import Services

extension HTTPResponse {
  /// An object with lists beside the members of `head`. Lists that take more than one piece are sent as they are read.
  package static func lists(_ lists: KeyValuePairs<String, Pieces<PushJSON>>, beside head: PushJSON) -> HTTPResponse {
    var whole = head
    var long: [ListWriter.List] = []
    for (name, pieces) in lists {
      whole[name] = pieces.next == nil ? .array(pieces.items) : nil
      if pieces.next != nil { long.append(ListWriter.List(name: name, piece: pieces)) }
    }
    guard !long.isEmpty else { return .json(whole) }
    var response = HTTPResponse.json([:])
    response.body = []
    response.stream = ListWriter(long, beside: whole).next
    return response
  }

  package static func list<Item>(
    _ pieces: Pieces<Item>, as name: String, beside head: PushJSON, _ item: @escaping @Sendable (Item) -> PushJSON
  ) -> HTTPResponse {
    lists([name: pieces.map(item)], beside: head)
  }

  /// The same, with where the page stands in the whole list.
  package static func page<Item>(
    _ page: Page, of pieces: Pieces<Item>, as name: String, beside more: PushJSON = [:],
    _ item: @escaping @Sendable (Item) -> PushJSON
  ) -> HTTPResponse {
    let head = PushJSON.members(["total_count": pieces.total, "offset": page.offset, "limit": page.limit])
    return list(pieces, as: name, beside: head.merging(more), item)
  }
}

private actor ListWriter {
  struct List {
    let name: String
    let piece: Pieces<PushJSON>
  }

  private var pending: [UInt8]
  private var unbegun: [List]
  private var readNext: (@Sendable () async throws -> Pieces<PushJSON>)?
  private var isFirstItem = true

  init(_ lists: [List], beside head: PushJSON) {
    pending = head.bytes.dropLast()
    unbegun = lists
  }

  func next() async throws -> [UInt8]? {
    guard let piece = try await readNext?() ?? beginList() else { return nil }
    readNext = piece.next
    var bytes = pending
    pending = []
    for item in piece.items {
      if !isFirstItem { bytes.append(UInt8(ascii: ",")) }
      isFirstItem = false
      bytes += item.bytes
    }
    guard piece.next == nil else { return bytes }
    return bytes + (unbegun.isEmpty ? "]}" : "]").utf8
  }

  private func beginList() -> Pieces<PushJSON>? {
    guard !unbegun.isEmpty else { return nil }
    let list = unbegun.removeFirst()
    pending += ",\(list.name.json):[".utf8
    isFirstItem = true
    return list.piece
  }
}
