import Model
@_spi(Server) import PushwireCore

// The JSON that columns hold. It is a stored format: a key keeps its meaning, and a new one may be absent.

extension App.Settings: StoredAsJSON {
  var storedForm: PushJSON {
    .members([
      "putsDataAtRoot": putsDataAtRoot, "shortensText": shortensText, "siteName": siteName,
      "allowedOrigins": allowedOrigins, "reservedTags": reservedTags, "fcmQuota": fcmQuota,
      "apnsEnvironment": apnsEnvironment,
    ])
  }

  init(storedForm json: PushJSON) {
    self.init()
    putsDataAtRoot = json["putsDataAtRoot"] == true
    shortensText = json["shortensText"] == true
    siteName = json["siteName"]?.string
    allowedOrigins = json["allowedOrigins"]?.strings ?? []
    reservedTags = json["reservedTags"]?.strings ?? []
    fcmQuota = json["fcmQuota"]?.int
    apnsEnvironment = json["apnsEnvironment"]?.string
  }
}

extension DeviceInfo: StoredAsJSON {
  var storedForm: PushJSON {
    .members([
      "device_model": model, "device_os": systemVersion, "sdk": sdkVersion, "carrier": carrier, "ad_id": advertisingID,
      "labels": labels,
    ])
  }

  init(storedForm json: PushJSON) {
    self.init()
    model = json["device_model"]?.string
    systemVersion = json["device_os"]?.string
    sdkVersion = json["sdk"]?.string
    carrier = json["carrier"]?.string
    advertisingID = json["ad_id"]?.string
    labels = json["labels"]?.strings
  }
}

extension Schedule: StoredAsJSON {
  var storedForm: PushJSON {
    var json = PushJSON.members(["send_after": sendAfter, "throttle": throttle])
    switch localTime {
    case .timeOfDay(let seconds): json["time_of_day"] = seconds.json
    case .lastActive: json["last_active"] = true
    case nil: break
    }
    return json
  }

  init(storedForm json: PushJSON) {
    self.init()
    sendAfter = json["send_after"]?.int64
    throttle = json["throttle"]?.int
    localTime = json["last_active"] == true ? .lastActive : json["time_of_day"]?.int.map(LocalTime.timeOfDay)
  }
}

extension SharedChange: StoredAsJSON {
  var storedForm: PushJSON {
    switch self {
    case .language: ["of": "language"]
    case .timeZone: ["of": "time_zone"]
    case .activity(let sessions, let seconds, let first, let last):
      .members(["of": "activity", "sessions": sessions, "seconds": seconds, "first": first, "last": last])
    }
  }

  init(storedForm json: PushJSON) throws {
    self =
      switch json["of"]?.string {
      case "language": .language
      case "time_zone": .timeZone
      case "activity":
        .activity(
          addedSessions: json["sessions"]?.int ?? 0, addedSeconds: json["seconds"]?.int ?? 0,
          first: json["first"]?.int64, last: json["last"]?.int64)
      default: throw DatabaseError.unreadable(Self.self)
      }
  }
}

extension PushJSON {
  var strings: [String]? { array?.compactMap(\.string) }
}
