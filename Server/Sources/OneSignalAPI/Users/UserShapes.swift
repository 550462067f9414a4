import Foundation
import Gateways
import Model
@_spi(Server) import PushwireCore
import Services
import Support

// Users and subscriptions in OneSignal's shapes. Its clients are strict about types, so nothing is ever null.

extension User {
  var json: PushJSON { ["identity": identityJSON, "properties": propertiesJSON] }
  var identityJSON: PushJSON { aliases.json.merging([OneSignal.idLabel: .string(uuid)]) }

  var propertiesJSON: PushJSON {
    .members([
      "tags": tags, "language": language, "timezone_id": timeZone.flatMap { Int($0) == nil ? $0 : nil },
      "country": country, "lat": latitude, "long": longitude, "first_active": firstActive.unixSeconds,
      "last_active": lastActive.unixSeconds,
    ])
  }
}

extension Subscription {
  var json: PushJSON {
    sharedJSON.merging(
      .members([
        "type": platform.oneSignalName, "token": address?.token, "enabled": isReachable,
        "session_time": sessionSeconds, "app_version": appVersion, "web_p256": address?.webKeys?.publicKey,
        "web_auth": address?.webKeys?.auth, "format": usesPlainFCM ? "plain" : nil, "retired": retiredReason,
      ]))
  }

  /// What a subscription and a player call by the same names.
  fileprivate var sharedJSON: PushJSON {
    .members([
      "id": uuid, "notification_types": consent.notificationTypes, "test_type": address?.environment?.testType,
      "session_count": sessionCount, "language": language, "last_active": lastActive.unixSeconds,
      "device_model": info.model, "device_os": info.systemVersion, "sdk": info.sdkVersion, "carrier": info.carrier,
      "ad_id": info.advertisingID,
      // Not a field of OneSignal's, but these answers have always had it.
      "wonderpush_tags": info.labels,
    ])
  }
}

extension Device {
  func playerJSON(at now: Timestamp) -> PushJSON {
    let offset = subscription.timeZone.flatMap(TimeZone.init(nameOrOffset:))?.secondsFromGMT(for: now.date)
    return subscription.sharedJSON.merging(
      .members([
        "identifier": subscription.address?.token, "device_type": subscription.platform.oneSignalNumber,
        "tags": user.tags, "external_user_id": user.externalID, "timezone": offset,
        "game_version": subscription.appVersion, "playtime": subscription.sessionSeconds, "country": user.country,
        "created_at": subscription.createdAt.unixSeconds, "invalid_identifier": !subscription.isReachable,
      ]))
  }
}
