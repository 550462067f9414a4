"""How each engine's driver, and each binding's host, is built and started."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .errors import Unusable

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = "swift"


@dataclass(frozen=True)
class Engine:
    build: list[str]
    start: list[str]


def java(main_class: str) -> list[str]:
    """The command that starts a class of the Java driver's."""
    jars = [f"Android/build/{module}.jar" for module in ("driver", "testing", "bridge", "engine", "core")]
    class_path = os.pathsep.join(str(ROOT / jar) for jar in [*jars, ".tools/android/json/com.android.json.jar"])
    # In a run of seconds, the optimising compiler costs more than it saves.
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", class_path]
    return [str(ROOT / ".tools/android/bin/java"), *options, f"io.pushwire.conformance.{main_class}"]


def node(binding: str) -> list[str]:
    return [str(ROOT / ".tools/js/bin/node"), str(ROOT / "Conformance/Hosts/JavaScript/host.js"), binding]


ENGINES = {
    "android": Engine(
        build=["make", "Android/build/driver.jar"],
        start=java("Driver"),
    ),
    "swift": Engine(
        build=["make", "conformance-driver"],
        start=[str(ROOT / ".build/release/ConformanceDriver")],
    ),
}
BINDINGS = {
    "react-native": Engine(build=["make", "host-react-native"], start=node("react-native")),
    "flutter": Engine(build=["make", "host-flutter"], start=[str(ROOT / "Bindings/build/flutter-host")]),
    "cordova": Engine(build=["make", "host-cordova"], start=node("cordova")),
}
# What a binding runs over.
ENGINE_BY_PLATFORM = {"ios": "swift", "android": "android"}


def prepare(name: str) -> list[str]:
    """Builds an engine's driver or a binding's host, and returns the command that starts it."""
    ready = os.environ.get(f"PUSHWIRE_DRIVER_{name.upper().replace('-', '_')}")
    if ready:
        return [ready]
    engine = (ENGINES | BINDINGS)[name]
    try:
        built = subprocess.run(engine.build, cwd=ROOT, capture_output=True, text=True)
    except FileNotFoundError:
        raise Unusable(f"The {name} driver is built with {engine.build[0]}, which is not on the PATH.") from None
    if built.returncode != 0:
        raise Unusable(f"The {name} driver does not build:\n{built.stdout}{built.stderr}")
    return engine.start
