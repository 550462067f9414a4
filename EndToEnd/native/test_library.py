"""Templates, segments and filters, and their use across the two APIs."""

from helpers.rest_support import HELLO, shown, to
from helpers.shop import note

pytest_plugins = ["helpers.shop_fixtures"]


def test_a_message_overrides_its_template_and_patch_merges_where_put_replaces(shop):
    phone = shop.customer("ana")
    route = "templates/" + shop.call("POST", "templates", {"name": "Packed", "title": "Order", "body": "Packed"})["id"]
    seen = shown(phone, shop.send("ana", template="Packed", body="Sent"))
    assert (seen["title"], seen["body"]) == ("Order", "Sent")
    assert shop.call("PATCH", route, {"body": "Boxed"}).items() >= {"title": "Order", "body": "Boxed"}.items()
    assert "title" not in shop.call("PUT", route, {"name": "Packed", "body": "Boxed"})
    shop.call("DELETE", route)
    assert shop.request("GET", route).status == 404
    assert list(shop.faults("POST", "messages", note(template="Packed"))) == ["/template"]


def test_a_template_of_ours_stays_literal_when_sent_through_onesignals_route(shop):
    phone = shop.customer("ana", tags={"name": "Ana"})
    for liquid, expected in {False: "Hi {{ name }}", True: "Hi Ana"}.items():
        made = shop.call("POST", "templates", {"name": str(liquid), "body": "Hi {{ name }}", "liquid": liquid})
        assert shown(phone, shop.server.send(template_id=made["id"], **to("ana")))["body"] == expected
        assert shop.server.call("GET", f"/templates/{made['id']}")["name"] == str(liquid)


def test_onesignals_liquid_template_is_sent_through_ours_but_never_runs_a_literal_text(shop):
    phone = shop.customer("ana", tags={"name": "Ana"})
    template = {"name": "Greeting", "contents": {"en": "Hi {{ name }}, {{ message.custom_data.order }}"}}
    template_id = shop.server.call("POST", "/templates", template)["id"]
    assert shop.get(f"templates/{template_id}")["liquid"]
    message_id = shop.send("ana", template=template_id, body=None, custom_data={"order": 41})
    assert shown(phone, message_id)["body"] == "Hi Ana, 41"
    assert list(shop.faults("POST", "messages", note("ana", template=template_id, title="{{ name }}"))) == ["/liquid"]


def test_each_filter_picks_its_users_and_reads_back_from_a_segment(any_shop):
    phones = {
        "ana": any_shop.customer("ana", tags={"level": 10, "vip": True}, language="fr", country="FR"),
        "bo": any_shop.customer("bo", "android", tags={"level": 9, "plan": "pro"}, latitude=48.85, longitude=2.35),
        "cy": any_shop.customer("cy", "web", language="de"),
    }
    any_shop.call("PUT", "topics/offers", {})
    any_shop.call("PATCH", "users/cy", {"topics": {"offers": False}})
    has_level = {"tag": {"key": "level", "exists": True}}
    cases = [
        ({"tag": {"key": "level", "greater_than": 9}}, ["ana"]),
        ({"tag": {"key": "level", "equals": 9}}, ["bo"]),
        ({"tag": {"key": "vip", "equals": True}}, ["ana"]),
        ({"tag": {"key": "plan", "in": ["pro", "team"]}}, ["bo"]),
        ({"tag": {"key": "level", "exists": False}}, ["cy"]),
        ({"country": ["fr"]}, ["ana"]),
        ({"platform": ["web"]}, ["cy"]),
        ({"location": {"latitude": 48.86, "longitude": 2.35, "metres": 5000}}, ["bo"]),
        ({"chose_topic": {"name": "offers", "subscribed": False}}, ["cy"]),
        ({"any": [{"language": ["de"]}, {"platform": ["android"]}]}, ["bo", "cy"]),
        ({"any": [{"tag": {"key": "level", "equals": "pro"}}, {"tag": {"key": "plan", "equals": 9}}]}, []),
        (
            {"any": [{"tag": {"key": "level", "greater_than": 9}}, {"tag": {"key": "plan", "exists": True}}]},
            ["ana", "bo"],
        ),
        ({"not": {"any": [{"tag": {"key": "vip", "exists": True}}, {"language": ["de"]}]}}, ["bo"]),
        ({"all": [has_level, {"not": {"language": ["fr"]}}]}, ["bo"]),
    ]
    for number, (given, names) in enumerate(cases):
        stored = any_shop.call("POST", "segments", {"name": f"Case {number}", "filter": given})
        assert any_shop.get(f"segments/{stored['id']}")["recipients"] == len(names), given
        message_id = any_shop.send(to={"filter": stored["filter"]})
        assert any_shop.reached(message_id) == {phones[name].token for name in names}, given


def test_a_segment_serves_both_apis_and_can_be_left_out_changed_and_deleted(shop):
    ana = shop.customer("ana", language="fr")
    bo = shop.customer("bo", language="de")
    route = "segments/" + shop.call("POST", "segments", {"name": "Ours", "filter": {"language": ["fr"]}})["id"]
    theirs = {"name": "Theirs", "filters": [{"field": "language", "relation": "=", "value": "de"}]}
    shop.server.call("POST", f"/apps/{shop.app_id}/segments", theirs)
    assert shop.reached(shop.server.send(included_segments=["Ours"], **HELLO)) == {ana.token}
    assert shop.reached(shop.send(to={"segments": ["Theirs"]})) == {bo.token}
    assert shop.reached(shop.send(except_segments=["Theirs"])) == {ana.token}
    shop.call("PATCH", route, {"filter": {"language": ["de"]}})
    assert shop.reached(shop.send(to={"segments": ["Ours"]})) == {bo.token}
    shop.call("DELETE", route)
    assert [segment["name"] for segment in shop.items("segments")] == ["Theirs"]
