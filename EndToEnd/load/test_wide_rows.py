"""An import of rows with very long cells."""

import secrets

import pytest
from helpers.subscriber_files import Subscribers, as_csv, rows_of


@pytest.mark.parametrize(("column", "longest"), [("device_model", 128), ("device_os", 128), ("game_version", 60)])
def test_a_long_cell_is_stored_cut(own_serve, column, longest):
    server = own_serve()
    app = Subscribers(server, server.database)
    cells = ["x" * 1_000_000, "x" * longest]
    rows = [{"identifier": secrets.token_hex(32), "device_type": 0, column: cell} for cell in cells]
    assert app.load(as_csv(rows))["added"] == 2
    stored = ["x" * (longest - 1) + "…", "x" * longest]
    assert [player[column] for player in app.players()] == stored
    assert [row[column] for row in rows_of(app.export())] == stored


def test_a_cell_of_spaces_and_then_quotes_is_read_in_one_pass(own_serve):
    # Looking back over the spaces at each quote would outlast the command's time limit.
    server = own_serve()
    app = Subscribers(server, server.database)
    cell = " " * 500_000 + "x" + '"' * 500_000
    assert app.load(f"identifier,device_type,device_model\n{secrets.token_hex(32)},0,{cell}\n".encode())["added"] == 1
    assert app.players()[0]["device_model"] == "x" + '"' * 126 + "…"
