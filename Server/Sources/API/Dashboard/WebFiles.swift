import Foundation
import Net
@_spi(Server) import PushwireCore
import Routing
import Support

/// The files of the dashboard and the browser SDK.
package struct WebFiles: Sendable {
  private static let contentTypes = [
    "html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml", "json": "application/json",
  ]
  private static let includeMark = "// include "

  private struct File {
    let body: [UInt8]
    let tag: String
  }

  private let directory: String?
  /// Those from the binary, which cannot change, by their paths.
  private let finished = Locked<[String: File]>([:])

  /// - Parameter directory: Serves them from here, not from the binary.
  package init(directory: String?) { self.directory = directory }

  func response(for name: String, in folder: String, to call: Call) throws -> HTTPResponse {
    let file = try file(name, in: folder)
    let type = Self.contentTypes[String(name.split(separator: ".").last ?? "")] ?? "text/plain"
    let isFresh = call.request.headers["if-none-match"] == file.tag
    return HTTPResponse(
      status: isFresh ? 304 : 200,
      headers: ["content-type": "\(type); charset=utf-8", "cache-control": "no-cache", "etag": file.tag],
      body: isFresh ? [] : file.body)
  }

  private func file(_ name: String, in folder: String) throws -> File {
    let path = "\(folder)/\(name)"
    if let known = finished.withLock({ $0[path] }) { return known }
    let whole = try joined(name, in: folder)
    let body = Array((folder == "sdk" && name.hasSuffix(".js") ? Self.withoutComments(whole) : whole).utf8)
    let file = File(body: body, tag: "\"\(body.fingerprint)\"")
    if directory == nil { finished.withLock { $0[path] = file } }
    return file
  }

  /// A service worker is written as several files but must be served as one, so a line can stand for another file.
  private func joined(_ name: String, in folder: String) throws -> String {
    let lines = try text(at: "\(folder)/\(name)").split(separator: "\n", omittingEmptySubsequences: false)
    return try lines.map { line in
      let words = line.drop { $0 == " " }
      guard words.hasPrefix(Self.includeMark) else { return String(line) }
      return try text(at: "\(folder)/\(words.dropFirst(Self.includeMark.count))")
    }.joined(separator: "\n")
  }

  /// Every visitor of a site downloads the SDK.
  private static func withoutComments(_ script: String) -> String {
    script.split(separator: "\n").filter { !isComment($0) }.joined(separator: "\n") + "\n"
  }

  private static func isComment(_ line: Substring) -> Bool {
    let words = line.drop { $0 == " " }
    return words.hasPrefix("//") || (words.hasPrefix("/**") && words.firstRange(of: "*/")?.upperBound == words.endIndex)
  }

  private func text(at path: String) throws -> String {
    let onDisk = directory.flatMap { path.contains("..") ? nil : try? Files.read("\($0)/\(path)").text }
    return try (onDisk ?? embeddedWebFiles[path]?.description).orThrow(Problem(.notFound, "There is no such file."))
  }
}
