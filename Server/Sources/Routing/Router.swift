import Foundation
import Model
import Net
import Services
import Support

/// Finds a request's route, has its caller checked, and turns what goes wrong into that family's kind of error.
package struct Router: Sendable {
  package struct Settings: Sendable {
    /// In `pushwire dev`, nothing but this machine's own pages may call.
    package var isDevelopment = false
    /// The proxies whose `X-Forwarded-For` is believed.
    package var trustedProxies: [IPRange] = []

    package init() {}
  }

  private let routes: [Route]
  /// By method, each with its route's place.
  private let patterns: [String: [(pattern: PathPattern, route: Int)]]
  private let basePath: [String]
  private let gatekeeper: Gatekeeper
  private let admission: Admission
  private let settings: Settings
  private let log: Log
  private let onAnswer: @Sendable (_ status: Int, _ seconds: Double) -> Void

  /// - Parameter basePath: Every route answers under this too.
  package init(
    _ routes: [Route], alsoUnder basePath: String, gatekeeper: Gatekeeper, admission: Admission, settings: Settings,
    log: Log,
    onAnswer: @escaping @Sendable (_ status: Int, _ seconds: Double) -> Void
  ) {
    let all = routes + [OpenAPI.route(describing: routes, basePaths: [basePath])]
    self.routes = all
    patterns = Dictionary(grouping: all.indices.map { (all[$0].pattern, $0) }) { all[$0.route].method }
    self.basePath = basePath.split(separator: "/").map(String.init)
    self.gatekeeper = gatekeeper
    self.admission = admission
    self.settings = settings
    self.log = log
    self.onAnswer = onAnswer
  }

  package func respond(to request: HTTPRequest) async -> HTTPResponse {
    let started = ContinuousClock.now
    var response = await answer(request)
    response.headers.fields.append(("x-content-type-options", "nosniff"))
    onAnswer(response.status, (.now - started) / .seconds(1))
    return response
  }

  package func refusal(ofOversized request: HTTPRequest, _ problem: Problem) -> HTTPResponse? {
    let family = family(at: segments(of: request))
    return family.wordsOversizedBodies ? family.response(for: problem) : nil
  }

  private func answer(_ request: HTTPRequest) async -> HTTPResponse {
    let segments = segments(of: request)
    let match = route(for: request.method == "HEAD" ? "GET" : request.method, segments)
    let family = match?.route.family ?? family(at: segments)
    do {
      if settings.isDevelopment { try LoopbackGuard.check(request, isForSites: segments.first == "sdk") }
      guard let (route, variables) = match else { return refuse(request, segments: segments, in: family) }
      var call = Call(request: request, client: clientAddress(of: request))
      call.variables = variables
      return try await Share(.strangers).run { try await handle(call, on: route) }
    } catch let problem as Problem {
      return family.response(for: problem)
    } catch {
      log.error("A \(request.method) request to /\(segments.first ?? "") failed: \(error)")
      return family.response(for: Problem(.failure, "The server failed. Its log says why."))
    }
  }

  private func handle(_ unchecked: Call, on route: Route) async throws -> HTTPResponse {
    if let limit = route.bodyLimit { try Admission.check(unchecked.request.body, limit: limit) }
    if route.access == .anyone, !["GET", "OPTIONS"].contains(route.method) { try Admission.begin(unchecked.request) }
    guard route.access != .anyone, route.access != .device else { return try await route.handler(unchecked) }
    // Who is calling is known before the body is parsed. Which app the operator means may stand only in there.
    let holder = try await gatekeeper.identify(unchecked, on: route)
    return try await admission.run(unchecked.request, as: Share(.backend, of: holder?.app.id)) {
      var call = unchecked
      call.keyHolder = holder
      call.addressedApp = try await gatekeeper.app(for: call, on: route)
      let share = Share(.backend, of: call.addressedApp?.id)
      let author = holder.map { Author(key: $0.key.uuid, name: $0.key.name) } ?? .operator
      let response = try await Author.$current.withValue(author) {
        try await share.run { try await route.handler(call) }
      }
      return admission.pace(response, as: share)
    }
  }

  private func segments(of request: HTTPRequest) -> [String] {
    // Split first: an alias may hold an encoded slash.
    let segments = request.path.utf8.split(separator: UInt8(ascii: "/")).map { bytes in
      let text = String(Substring(bytes))
      return bytes.contains(UInt8(ascii: "%")) ? text.removingPercentEncoding ?? text : text
    }
    return segments.starts(with: basePath) ? Array(segments.dropFirst(basePath.count)) : segments
  }

  private func route(for method: String, _ segments: [String]) -> (route: Route, variables: [String: String])? {
    // By index, since copying each pattern costs more than matching it.
    guard let known = patterns[method], let place = known.indices.first(where: { known[$0].pattern.matches(segments) })
    else { return nil }
    return (routes[known[place].route], known[place].pattern.values(in: segments))
  }

  private func family(at segments: [String]) -> any RouteFamily {
    routes.first { $0.family.pathPrefix == segments.first ?? "" }?.family ?? PlainFamily()
  }

  private func refuse(_ request: HTTPRequest, segments: [String], in family: any RouteFamily) -> HTTPResponse {
    let matching = patterns.values.joined().filter { $0.pattern.matches(segments) }.map(\.route).sorted()
    let methods = matching.map { routes[$0].method }.joined(separator: ", ")
    guard !methods.isEmpty else {
      let target = "\(request.method) \(request.path.abbreviated(to: 120))"
      return family.response(for: Problem(.notFound, "There is no route \(target)."))
    }
    var response = family.response(for: Problem(.wrongMethod, "This route takes \(methods), not \(request.method)."))
    response.headers["allow"] = methods
    return response
  }

  /// Each trusted proxy vouches for the address before it, and no further.
  private func clientAddress(of request: HTTPRequest) -> String {
    let proxies = settings.trustedProxies
    guard !proxies.isEmpty, var address = IPAddress(request.peer) else { return request.peer }
    var hops = request.headers.all("x-forwarded-for").flatMap { $0.split(separator: ",") }
    while proxies.contains(where: { $0.contains(address) }),
      let earlier = hops.popLast().flatMap({ IPAddress(String($0).trimmed) })
    {
      address = earlier
    }
    return address.description
  }
}
