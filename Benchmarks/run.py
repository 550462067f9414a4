"""Measures Pushwire beside other senders, and holds the figures against their targets. See docs/performance.md."""

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

from report import Report
from workshop import Workshop

ROOT = Path(__file__).resolve().parent.parent
# Not the system's temporary folder, which may be in memory, where a commit costs nothing.
WORK = ROOT / ".tools/bench"
USUAL = ["importing", "campaign", "targeted", "slow-gateway", "webpush", "transactional", "postgres", "abuse"]
USUAL += ["neighbour", "long-writes", "growth", "sandbox", "decoding"]
SCENARIOS = [*USUAL, "ten-million"]


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)} (default: all but the last)"
    )
    parser.add_argument("--scale", type=float, default=1, metavar="F", help="multiply every size by F")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep imported databases in DIR, and reuse them")
    parser.add_argument("--perf", action="store_true", help=f"record the server with perf, into {WORK}")
    parser.add_argument("--abuses", metavar="LIST", help="in abuse, run only these, with commas between")
    parser.add_argument(
        "--database",
        choices=["sqlite", "postgres"],
        help="run abuse, neighbour, long-writes and growth on this one only",
    )
    options = parser.parse_args()
    options.scenarios = options.scenarios or USUAL
    if unknown := [name for name in options.scenarios if name not in SCENARIOS]:
        parser.error(f"there is no scenario {unknown[0]}; choose from {', '.join(SCENARIOS)}")
    abuses = importlib.import_module("abuses.catalogue").NAMES
    options.abuses = options.abuses.split(",") if options.abuses else abuses
    if unknown := [name for name in options.abuses if name not in abuses]:
        parser.error(f"there is no abuse {unknown[0]}; choose from {', '.join(abuses)}")
    if not 0 < options.scale <= 100:
        parser.error("--scale must be above 0 and at most 100")
    if sys.platform != "linux" and options.scenarios != ["decoding"]:
        parser.error("only decoding runs here: the other scenarios read Linux's /proc")
    return options


def main():
    sys.path.append(str(ROOT / "EndToEnd"))
    options, report = read_options(), Report()
    WORK.mkdir(parents=True, exist_ok=True)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, scale {options.scale:g}")
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        databases = options.keep or Path(folder)
        profiles = WORK if options.perf else None
        shop = Workshop(Path(folder), databases, options.scale, profiles, options.abuses, options.database)
        shop.databases.mkdir(parents=True, exist_ok=True)
        for name in options.scenarios:
            importlib.import_module(f"scenarios.{name.replace('-', '_')}").run(shop, report)
    print("\n  ".join(["\nMissed:", *report.missed]) if report.missed else "\nEvery target holds.")
    return 1 if report.missed else 0


if __name__ == "__main__":
    sys.exit(main())
