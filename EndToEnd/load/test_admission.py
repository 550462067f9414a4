"""Who may send how much, and what is checked before a body is parsed."""

import json
from urllib.parse import urlencode

import pytest
from helpers.installations import Installation
from helpers.large_inputs import add_full_segments, heavy_tags
from helpers.rest_support import HELLO, add_player, message_count, refusal, to

KEYLESS_LIMIT = 4 << 10
DEVICE_LIMIT = 512 << 10
MOST_VALUES = 120_000
# Whoever parses this answers 400.
LARGE_AND_BROKEN = b'{"a":[' + b"0," * 100_000


def padded(body, size):
    return json.dumps(body).encode().ljust(size)


def first_refusal(request, most):
    """Repeats a request until it fails. Returns how many passed, and the refusal."""
    for passed in range(most):
        reply = request()
        if reply.status != 200:
            return passed, reply
    pytest.fail(f"none of {most} requests was refused")


def assert_told_to_wait(reply, cause):
    assert reply.status == 429, reply.body
    assert cause in reply.json["errors"][0]
    assert int(reply.headers["Retry-After"]) > 0
    assert reply.json["retry_after"] == int(reply.headers["Retry-After"])


def test_a_route_that_needs_no_key_takes_4_kib(shared_serve):
    login = padded({"key": shared_serve.ORG_KEY}, KEYLESS_LIMIT)
    assert shared_serve.request("POST", "/dashboard/session", login, key=None).status == 200
    reply = shared_serve.request("POST", "/dashboard/session", login + b" ", key=None)
    assert reply.status == 413
    assert str(KEYLESS_LIMIT) in reply.json["errors"][0]


@pytest.mark.parametrize(("route", "body"), [("", {"changes": []}), ("/receipts", {"receipts": []})])
def test_a_device_route_takes_512_kib(sender, route, body):
    phone = Installation(sender.app_id).register(sender.server)
    assert phone.post(sender.server, padded(body, DEVICE_LIMIT), route).status == 200
    # Two such bodies are more than one installation's allowance.
    other = Installation(sender.app_id).register(sender.server)
    reply = other.post(sender.server, padded(body, DEVICE_LIMIT + 1), route)
    assert reply.status == 413
    assert str(DEVICE_LIMIT) in reply.json["errors"][0]


@pytest.mark.parametrize("path", ["/notifications", "/v1/deliveries"])
def test_a_key_is_checked_before_a_large_body_is_parsed(sender, path):
    assert sender.request("POST", path, LARGE_AND_BROKEN).status == 400
    assert sender.request("POST", path, LARGE_AND_BROKEN, key="wrong").status == 403
    assert sender.request("POST", path, LARGE_AND_BROKEN, key=None).status == 403


def test_an_installations_secret_is_checked_before_a_large_body_is_parsed(sender):
    phone = Installation(sender.app_id).register(sender.server)
    assert phone.post(sender.server, LARGE_AND_BROKEN).status == 400
    phone.headers = Installation(sender.app_id).headers
    assert phone.post(sender.server, LARGE_AND_BROKEN).status == 401


def test_overlong_names_in_a_devices_changes_cost_only_those_changes(sender):
    phone = Installation(sender.app_id).register(sender.server)
    long = "é" + "a" * 100_000
    changes = [
        {"type": "topics", "topics": {long: True}},
        {"type": "tags", "tags": {long: "x"}},
        {"type": "tags", "tags": {long: None, "plan": "pro"}},
        {"type": "login", "user": "ana", "token": long},
    ]
    answer = phone.sync(sender.server, *changes).json
    assert answer["acknowledged"] == 3
    assert [refusal["message"][:20] for refusal in answer["refused"]] == [
        "There is no topic na",
        "A tag's key must hav",
    ]
    assert "at most 8192 bytes" in answer["blocked"]["message"]
    assert sender.call("GET", "/players")["players"][0]["tags"] == {"plan": "pro"}


def as_json(fields):
    return json.dumps(fields).encode()


def as_form(fields):
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in fields.items()}
    return urlencode(texts).encode()


@pytest.mark.parametrize("encode", [as_json, as_form])
def test_an_access_token_at_the_end_of_a_large_body_is_checked_first(sender, encode):
    def deliver(notification, token):
        users = [f"user-{number}" for number in range(5_000)]
        body = encode({"targetUserIds": users, "notification": notification, "accessToken": token})
        return sender.request("POST", "/v1/deliveries", body, key=None).status

    sender.device(external_user_id="user-7")
    assert deliver({"alert": {"text": "Hello"}}, sender.server.key) == 202
    assert deliver("{broken", sender.server.key) == 400
    assert deliver("{broken", "wrong") == 403
    assert message_count(sender.server) == 1


def test_a_body_with_too_many_values_is_told_the_limit(sender):
    assert str(MOST_VALUES) in refusal(sender.server, HELLO | to("ana") | {"data": {"a": [0] * MOST_VALUES}})


def test_the_most_aliases_of_a_message_are_within_the_limit_on_values(sender):
    sender.device(external_user_id="user-7")
    users = [f"user-{number}" for number in range(20_000)]
    assert sender.call("POST", "/notifications", HELLO | to(*users))["recipients"] == 1


def test_the_segments_of_one_request_may_have_1000_filters_together(sender):
    add_player(sender.server)
    names = add_full_segments(sender.server, sender.app_id, 6)
    assert sender.call("POST", "/notifications", HELLO | {"included_segments": names[:5]})["recipients"] == 1
    too_many = [{"included_segments": names}, {"included_segments": names[:3], "excluded_segments": names[3:]}]
    for audience in too_many:
        for path in ("/notifications", "/notifications/preview"):
            assert "1000 filters together" in refusal(sender.server, HELLO | audience, path)
    assert message_count(sender.server) == 1


def test_an_installation_past_its_allowance_is_told_to_wait_and_its_neighbour_is_not(sender):
    phone = Installation(sender.app_id).register(sender.server)
    # Each costs 200 of the 999 that are left.
    body = padded({"changes": []}, 199 << 10)
    passed, reply = first_refusal(lambda: phone.post(sender.server, body), most=20)
    assert passed >= 4
    assert_told_to_wait(reply, "This installation")
    assert Installation(sender.app_id).sync(sender.server).status == 200


def test_an_address_past_its_allowance_is_told_to_wait_and_another_is_not(own_serve):
    server = own_serve("--device-request-limit", 5, "--trusted-proxies", "127.0.0.1")
    app_id = server.create_app()["id"]
    passed, reply = first_refusal(lambda: Installation(app_id).sync(server), most=20)
    assert passed >= 5
    assert_told_to_wait(reply, "This address")
    elsewhere = Installation(app_id)
    elsewhere.headers["X-Forwarded-For"] = "192.0.2.1"
    assert elsewhere.sync(server).status == 200


def store_heavy_tags(server, address):
    phone = Installation(server.app_id)
    phone.headers["X-Forwarded-For"] = address
    return phone.sync(server, {"type": "tags", "tags": heavy_tags()})


def test_anonymous_devices_may_store_only_so_much_from_one_address_and_for_one_app(own_serve):
    # A twentieth of 2 MB has room for one user with 64 KB of tags, and the whole for 31 at most.
    server = own_serve("--anonymous-growth-limit", 2, "--trusted-proxies", "127.0.0.1")
    server.create_app()
    assert store_heavy_tags(server, "192.0.2.0").status == 200
    assert_told_to_wait(store_heavy_tags(server, "192.0.2.0"), "at this address")

    addresses = (f"192.0.2.{number}" for number in range(1, 255))
    passed, reply = first_refusal(lambda: store_heavy_tags(server, next(addresses)), most=31)
    assert passed >= 20
    assert_told_to_wait(reply, "of this app")
    assert server.call("GET", "/players?limit=1")["total_count"] == 1 + passed

    household = Installation(server.app_id)
    household.headers["X-Forwarded-For"] = "198.51.100.1"
    assert household.sync(server, {"type": "tags", "tags": {"note": "x" * 1_000}}).status == 200

    server.create_app()
    assert store_heavy_tags(server, "192.0.2.0").status == 200
