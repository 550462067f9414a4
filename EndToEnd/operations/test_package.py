"""The tarball and the .deb, unpacked away from the checkout and the toolchain."""

import re
import shutil
import subprocess
import sys
import tarfile

import pytest
from helpers.harness import BINARY, ROOT, Dev, Server

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="the packages under test are Linux ones"),
    # So that one worker makes the packages, once.
    pytest.mark.xdist_group("package"),
]


def output(*command):
    return subprocess.check_output(list(map(str, command)), text=True, stderr=subprocess.STDOUT)


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([ROOT / "Packaging/package.sh", BINARY, folder], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def deb(dist):
    [package] = dist.glob("*.deb")
    output("dpkg-deb", "--extract", package, dist / "root")
    return package


def test_the_unpacked_tarball_sends_a_push_with_no_toolchain(dist, tmp_path, monkeypatch):
    [archive] = dist.glob("*.tar.gz")
    output("tar", "-xzf", archive, "-C", dist)
    [binary] = dist.glob("pushwire-*/pushwire")
    with tarfile.open(archive) as members:
        assert {member.uid for member in members} == {0}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    dev = Dev(tmp_path, binary=binary)
    try:
        phone = dev.device(state="foreground", timezone="Asia/Tokyo")
        message = dev.send(contents={"en": "Unpacked"}, include_subscription_ids=[phone.subscription_id])
        assert phone.wait("foreground", message)["notification"]["body"] == "Unpacked"
        for page in ("/dashboard/", "/sdk/pushwire.js"):
            assert dev.request("GET", page).status == 200
        with open(f"/proc/{dev.process.pid}/maps") as maps:
            assert not re.findall(r"lib(?:swift|_?Foundation|dispatch)\S*", maps.read())
    finally:
        assert dev.stop() == 0


def test_the_deb_depends_on_a_package_for_each_library(dist, deb):
    depends = {entry.split()[0] for entry in output("dpkg-deb", "--field", deb, "Depends").split(",")}
    needed = re.findall(r"\(NEEDED\).*\[(.+)\]", output("readelf", "-d", dist / "root/usr/bin/pushwire"))
    assert "libpq.so.5" in needed
    for library in needed:
        assert depends & set(re.findall(r"^[^: ]+", output("dpkg", "--search", f"*/{library}"), re.MULTILINE)), library
    assert "ca-certificates" in depends


def test_the_debs_settings_file_is_private_and_kept_on_upgrade(deb):
    assert re.search(r"^-rw------- root/root .* \./etc/pushwire/pushwire\.env$", output("dpkg-deb", "-c", deb), re.M)
    assert output("dpkg-deb", "--info", deb, "conffiles") == "/etc/pushwire/pushwire.env\n"


def test_the_units_command_runs_with_the_settings_that_its_file_suggests(dist, deb, dev, tmp_path):
    root = dist / "root"
    unit = dict(re.findall(r"^(\w+)=(.*)$", (root / "lib/systemd/system/pushwire.service").read_text(), re.M))
    suggested = re.findall(r"^#?(PUSHWIRE_\w+)=(.*)$", (root / unit["EnvironmentFile"][1:]).read_text(), re.M)
    state = f"/var/lib/{unit['StateDirectory']}"
    settings = {name: value.replace(state, str(tmp_path)) or "7a" * 32 for name, value in suggested}
    apns = dev.info["apns"]
    settings |= {"PUSHWIRE_APNS_URL": f"https://{apns['host']}:{apns['port']}", "PUSHWIRE_CA_FILE": apns["ca_file"]}
    settings |= {"PUSHWIRE_FCM_URL": dev.info["fcm"]["url"], "PUSHWIRE_PORT": "0"}
    program, *arguments = unit["ExecStart"].split()
    server = Server(arguments, tmp_path / "unit.log", settings, binary=root / program[1:])
    try:
        app = server.call("POST", "/apps", {"name": "First"}, key=settings["PUSHWIRE_ORG_KEY"])
        assert app["credentials"]["webpush"]["contact"] == settings["PUSHWIRE_VAPID_CONTACT"]
        assert (tmp_path / "pushwire.db").exists()
    finally:
        assert server.stop() == 0
