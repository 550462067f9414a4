"""WonderPush's `/v1/installations`."""

import json
from urllib.parse import urlsplit

from helpers.rest_support import reached, use_empty_app

ID = "5f" * 20
PATH = f"/v1/installations/{ID}"


def is_reached(dev, phone, **target):
    reply = dev.call("POST", "/v1/deliveries", target | {"notification": {"alert": {"text": "Hello"}}})
    return bool(reached(dev, reply["notificationId"], {"phone": phone}))


def test_a_bare_token_put_as_a_form_can_be_sent_to_and_deleted(dev):
    for platform, name in [("ios", "iOS"), ("android", "Android")]:
        phone = dev.device(platform, register=False)
        form = f"accessToken={dev.key}&userId=&body={json.dumps({'pushToken': {'data': phone.token}})}"
        assert dev.call("PUT", PATH, form.encode(), key=None) == {"success": True}
        viewed = dev.call("GET", f"{PATH}?userId=&accessToken={dev.key}", key=None)
        assert (viewed["id"], viewed["userId"], viewed["device"]["platform"]) == (ID, None, name)
        assert is_reached(dev, phone, targetInstallationIds=ID)
        dev.call("DELETE", PATH)
        assert dev.request("GET", PATH).json["error"]["status"] == 404
        assert not is_reached(dev, phone, targetInstallationIds=ID)


def test_an_installation_reads_back_as_it_was_put_and_a_patch_merges(dev):
    phone = dev.device(register=False)
    configuration = {"timeZone": "Europe/Paris", "locale": "fr", "country": "FR"}
    body = {
        "pushToken": {"data": phone.token},
        "device": {"platform": "iOS", "model": "iPhone", "osVersion": "18.1", "configuration": configuration},
        "application": {"version": "2.0", "apple": {"apsEnvironment": "production"}},
        "preferences": {"subscriptionStatus": "optIn"},
        "custom": {"string_plan": "pro", "int_age": 40, "bool_vip": True, "string_likes": ["tea"], "tags": ["a", "b"]},
    }
    dev.call("PUT", PATH, {"userId": "ana", "body": body})
    assert dev.call("GET", PATH).items() >= (body | {"userId": "ana"}).items()
    assert is_reached(dev, phone, targetTags="a")
    dev.call("PATCH", PATH, {"userId": "", "body": {"custom": {"int_age": 41, "bool_vip": None, "tags": ["b", "b"]}}})
    custom = {"string_plan": "pro", "int_age": 41, "string_likes": ["tea"], "tags": ["b"]}
    assert dev.call("GET", PATH).items() >= (body | {"userId": "ana", "custom": custom}).items()
    assert not is_reached(dev, phone, targetTags="a")
    assert is_reached(dev, phone, targetUserIds="ana")
    dev.call("PATCH", PATH, {"body": {"preferences": {"subscriptionStatus": "optOut"}}})
    assert not is_reached(dev, phone, targetUserIds="ana")


def test_a_patch_can_change_the_environment_alone_and_remove_the_token(dev):
    dev.call("PUT", PATH, {"body": {"userId": "ana", "pushToken": {"data": "ab" * 32}}})
    application = {"apple": {"apsEnvironment": "development"}}
    dev.call("PATCH", PATH, {"body": {"application": application}})
    assert dev.call("GET", PATH).items() >= {"userId": "ana", "application": application}.items()
    dev.call("PATCH", PATH, {"body": {"pushToken": {"data": None}}})
    assert dev.call("GET", PATH)["pushToken"] == {}


def test_installations_are_listed_by_page_and_reachability(dev):
    use_empty_app(dev)
    bodies = {
        "a1": {"pushToken": {"data": "a1" * 32}},
        "b2": {"pushToken": {"data": "b2" * 32}, "preferences": {"subscriptionStatus": "optOut"}},
        "c3": {"device": {"platform": "iOS"}},
    }
    for name, body in bodies.items():
        dev.call("PUT", f"/v1/installations/{name}", {"userId": "", "body": body})

    def listed(query):
        page = dev.call("GET", f"/v1/installations?{query}")
        return page["count"], [each["id"] for each in page["data"]]

    assert [listed(f"reachability={state}")[1] for state in ("optIn", "softOptOut", "optOut")] == [
        ["a1"],
        ["b2"],
        ["c3"],
    ]
    assert (listed("limit=0"), listed("segmentIds=@NOBODY")) == ((3, []), (0, []))
    links = dev.call("GET", f"/v1/installations?limit=2&accessToken={dev.key}", key=None)["pagination"]
    assert links["previous"] is None and dev.key not in links["next"]
    assert listed(urlsplit(links["next"]).query) == (3, ["c3"])


def test_a_bad_installation_is_refused_with_its_cause(dev):
    cases = [
        ({}, "body"),
        ({"body": {"custom": {}}}, "pushToken.data"),
        ({"body": {"pushToken": {"data": "xyz"}, "device": {"platform": "iOS"}}}, "hex digits"),
        ({"body": {"device": {"platform": "Windows"}}}, "body.device.platform"),
    ]
    for parameters, cause in cases:
        reply = dev.request("PUT", PATH, parameters)
        assert reply.status == 400 and cause in reply.json["error"]["message"]
