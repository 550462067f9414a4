"""What a message of Pushwire's own API does on a device."""

import pytest
from helpers.rest_support import PLATFORMS, shown
from helpers.sending import inject
from helpers.shop import FAR_AHEAD, note

pytest_plugins = ["helpers.shop_fixtures"]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_message_is_shown_in_the_users_language_and_reads_back(shop, platform):
    device = shop.customer("ana", platform, language="fr")
    fields = {"title": "Order 41", "body": {"en": "Packed", "fr": "Emballé"}, "data": {"order": 41}, "tag": "order-41"}
    fields |= {"link": "https://shop.example/41", "ttl": 3600}
    reply = shop.request("POST", "messages", note("ana", **fields))
    assert reply.status == 202
    expected = {"title": "Order 41", "body": "Emballé", "data": {"order": 41}, "launchURL": fields["link"]}
    assert shown(device, reply.json["id"]).items() >= expected.items()
    view = shop.finished(reply.json["id"])
    assert view.items() >= (fields | {"to": {"users": ["ana"]}, "status": "completed"}).items()
    assert view["counts"]["accepted"] == 1


def test_text_is_literal_unless_the_message_says_liquid(shop):
    phone = shop.customer("ana", tags={"name": "Ana"})
    assert shown(phone, shop.send("ana", body="Hi {{ name }} {% if"))["body"] == "Hi {{ name }} {% if"
    assert shown(phone, shop.send("ana", body="Hi {{ name }}", liquid=True))["body"] == "Hi Ana"
    assert shop.faults("POST", "messages", note("ana", body="{% if", liquid=True))


def test_a_platforms_block_overrides_only_there(shop):
    devices = [shop.customer("ana", platform) for platform in PLATFORMS]
    message_id = shop.send("ana", android={"body": "Hello, Android"})
    assert [shown(device, message_id)["body"] for device in devices] == ["Hello", "Hello, Android", "Hello"]


def test_a_message_without_text_is_silent_and_may_close_a_tag(shop):
    phone = shop.customer("ana")
    shown(phone, shop.send("ana", tag="order-41"))
    silent = shop.send("ana", body=None, data={"refresh": "orders"})
    assert phone.wait("received", silent)["notification"]["data"] == {"refresh": "orders"}
    assert phone.kinds(silent) == ["received"]
    shop.send("ana", body=None, close_tags=["order-41"])
    phone.wait("closed")
    assert phone.view()["tray"] == []


def test_a_dry_run_counts_measures_and_warns_but_stores_nothing(shop):
    phone = shop.customer("ana")
    shop.customer("ana", "android")
    reply = shop.request("POST", "messages?dry_run=true", note("ana", "ghost", body="Hi {{ nmae }}", liquid=True))
    assert (reply.status, reply.json["recipients"]) == (200, 2)
    assert 0 < reply.json["sizes"]["apns"]["bytes"] < reply.json["sizes"]["apns"]["limit"]
    [about_user, about_tag] = reply.json["warnings"]
    assert "ghost" in about_user
    assert "nmae" in about_tag
    assert shop.faults("POST", "messages?dry_run=true", note("ana", body="x" * 5000))
    assert shop.items("messages") == []
    assert phone.view()["wire"] == []


def test_a_batch_answers_in_order_and_a_bad_message_stops_no_other(any_shop):
    ana = any_shop.customer("ana")
    bo = any_shop.customer("bo")
    messages = [note("ana"), note("ana", titel="Hi"), note("ana", topic="unknown"), 7, note("bo")]
    [first, *refused, last] = any_shop.call("POST", "messages/batch", {"messages": messages})["results"]
    assert [result["error"]["errors"][0]["pointer"] for result in refused] == ["/titel", "/topic", ""]
    assert any_shop.reached(first["id"]) == {ana.token}
    assert any_shop.reached(last["id"]) == {bo.token}
    assert any_shop.ids("messages") == [last["id"], first["id"]]


def test_a_batch_takes_a_thousand_messages_and_no_more(shop):
    messages = [note(f"user-{number}", send_at=FAR_AHEAD) for number in range(1001)]
    assert list(shop.faults("POST", "messages/batch", {"messages": messages})) == ["/messages"]
    results = shop.call("POST", "messages/batch", {"messages": messages[:1000]})["results"]
    assert shop.ids("messages", limit=400) == [result["id"] for result in reversed(results)]


def test_a_batch_may_not_multiply_a_large_template(shop):
    body = {first + second: "x" * 1_000 for first in "abcdefghij" for second in "abcdefghij" if first + second != "aa"}
    shop.call("POST", "templates", {"name": "Large", "body": body | {"en": "Hello"}})
    message = note("ana", template="Large", body=None, send_at=FAR_AHEAD)
    reply = shop.request("POST", "messages/batch", {"messages": [message] * 1_000})
    assert reply.status == 413
    assert str(8 << 20) in reply.json["detail"]
    results = shop.call("POST", "messages/batch", {"messages": [message] * 2})["results"]
    assert shop.ids("messages") == [result["id"] for result in reversed(results)]


def test_a_canceled_message_is_never_sent_and_a_sent_one_cannot_be_canceled(shops):
    [shop, other_node] = shops
    shop.customer("ana")
    shop.call("PATCH", "", {"paused": True})
    canceled = shop.send("ana")
    assert other_node.call("DELETE", f"messages/{canceled}")["status"] == "canceled"
    shop.call("PATCH", "", {"paused": False})
    sent = shop.deliver("ana")
    assert shop.reached(canceled) == set()
    assert shop.request("DELETE", f"messages/{sent}").json["type"] == "urn:pushwire:problem:too-late"


def test_messages_with_one_tag_arrive_in_order_though_the_first_is_retried(shops, gateways):
    phone = shops[0].customer("ana")
    inject(gateways, 503, phone)
    ids = [shops[step % 2].send("ana", body=str(step), tag="order-41") for step in range(12)]
    for message_id in ids:
        shops[0].finished(message_id)
    shown(phone, ids[-1])
    steps = [int(event["notification"]["body"]) for event in phone.events() if event["kind"] == "shown"]
    assert steps == sorted(set(steps))
    assert [item["body"] for item in phone.view()["tray"]] == ["11"]
