"""The small C libraries that are preloaded into a process, in place of some of the system's calls."""

import subprocess
from pathlib import Path


def build_library(name, folder):
    library = folder / f"{name}.so"
    source = Path(__file__).with_name(f"{name}.c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, source, "-ldl"], check=True)
    return library
