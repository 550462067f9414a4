import Model
@_spi(Server) import PushwireCore
import Support

/// How much a user may have, and how long a name may be.
package enum Limits {
  package static let mostAliases = 20
  private static let longestName = 128

  package static func check(_ user: User, over old: User?) throws {
    try checkTags(count: user.tags.count, bytes: TagLimits.size(of: user.tags))
    guard user.aliases.count <= mostAliases else { throw Problem("A user can have at most \(mostAliases) aliases.") }
    // The choices about deleted topics stay.
    guard user.topics.count <= 3 * Topics.most else {
      throw Problem("A user can have at most \(3 * Topics.most) choices of topics.")
    }
    for (key, value) in user.tags where old?.tags[key] != value { try checkTag(key, value) }
    for (label, value) in user.aliases where old?.aliases[label] != value {
      try check(label, "An alias's label")
      try check(value, "The alias \(label)")
    }
  }

  /// Checks that edits fit, in a time that does not grow with the tags that are there. It returns their size afterwards.
  static func check(_ edits: [String: String?], to tags: [String: String], bytes before: Int) throws -> Int {
    var count = tags.count
    var bytes = before
    for (key, new) in edits {
      if let old = tags[key] {
        count -= 1
        bytes -= key.utf8.count + old.utf8.count
      }
      guard let new = new?.nonEmpty else { continue }
      count += 1
      bytes += key.utf8.count + new.utf8.count
    }
    try checkTags(count: count, bytes: bytes)
    return bytes
  }

  package static func check(_ text: String, _ subject: @autoclosure () -> String, longest: Int? = nil) throws {
    let longest = longest ?? longestName
    guard !text.isEmpty, text.unicodeScalars.count <= longest, !text.utf8.contains(0) else {
      throw Problem("\(subject()) must have 1 to \(longest) characters, and no NUL.")
    }
  }

  private static func checkTags(count: Int, bytes: Int) throws {
    guard count <= TagLimits.mostTags else { throw Problem("A user can have at most \(TagLimits.mostTags) tags.") }
    guard bytes <= TagLimits.mostBytes else {
      throw Problem("A user's tags can have at most \(TagLimits.mostBytes) bytes together.")
    }
  }

  static func checkTag(_ key: String, _ value: String) throws {
    try check(key, "A tag's key", longest: TagLimits.longestKey)
    try check(value, "The value of the tag \"\(key)\"", longest: TagLimits.longestValue)
  }
}

extension User {
  /// Takes another's choices about topics. Where both have chosen, a no wins.
  mutating func inherit(topics others: [String: Bool]) { topics.merge(others) { own, other in own && other } }

  /// Takes the tags that this user does not have yet, as many as there is room for.
  mutating func inherit(tags others: [String: String]) {
    var bytes = TagLimits.size(of: tags)
    for (key, value) in others.sorted(by: <) where tags[key] == nil {
      let size = TagLimits.size(of: [key: value])
      guard tags.count < TagLimits.mostTags, bytes + size <= TagLimits.mostBytes else { continue }
      tags[key] = value
      bytes += size
    }
  }
}
