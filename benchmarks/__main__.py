"""python -m benchmarks [SUITE ...]"""

import argparse
import importlib
import os
import platform
import tempfile
from pathlib import Path

SUITES = ("peers", "shapes", "interfaces", "validation", "cluster", "soak")


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints each suite's figures as a Markdown table.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"Of {', '.join(SUITES)}. Default: peers.")
    parser.add_argument("--data", type=Path, help="A folder that keeps the generated tables between runs.")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no such suite: {', '.join(unknown)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.data or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for suite in arguments.suites or SUITES[:1]:
            print(f"\n## {suite}")
            importlib.import_module(f"benchmarks.{suite}").run(folder)


if __name__ == "__main__":
    main()
