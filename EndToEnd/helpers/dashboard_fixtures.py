"""A Firefox on the dashboard of a `pushwire dev`. An error in the browser's console fails the test."""

import pytest

from helpers.browser import Firefox
from helpers.dashboard_page import DEV_ARGUMENTS, Page
from helpers.harness import Dev


@pytest.fixture(scope="session")
def shared_firefox(tmp_path_factory):
    with Firefox(tmp_path_factory.mktemp("dashboard")) as browser:
        yield browser


@pytest.fixture
def firefox(shared_firefox):
    shared_firefox.set_viewport(1400, 900)
    yield shared_firefox
    errors = shared_firefox.console_errors()
    shared_firefox.client.navigate("about:blank")
    assert errors == []


@pytest.fixture
def page(firefox, tmp_path):
    server = Dev(tmp_path, *DEV_ARGUMENTS)
    yield Page(firefox, server)
    assert server.stop() == 0, server.log
