"""proftally.exe under wine, beside LLVM's tools for Linux."""

from __future__ import annotations

import os
import subprocess

from harness import ROOT, Bench, Row

# The tests' set-up leaves a wine server running, and says how to reach it.
SET_UP = """
source "$0/tests/lib.sh"
source "$0/tests/e2e/platforms/support/wine.sh"
echo "$WINE_LOADER" && echo "$WINEPREFIX"
"""


def run(bench: Bench) -> None:
    build = bench.work / "proftally-windows"
    environment = {**os.environ, "PROFTALLY_CROSS_BUILD": str(build)}
    subprocess.run(
        [ROOT / "scripts/build-for.sh", "windows"], env=environment, check=True,
        stdout=subprocess.PIPE,
    )
    for count in 1000, 100:
        job = f"merge binutils, {count} raw, under wine"
        if not bench.wants(job):
            continue
        inputs = bench.profiles("binutils")[:count]
        (bench.scratch / "inputs").write_text("".join(f"{path}\n" for path in inputs))
        arguments = ["merge", "-f", "inputs", "-o", "merged"]
        bench.call([bench.proftally, *arguments])  # brings the inputs into the page cache
        peer = bench.measure(["llvm-profdata-22", *arguments])
        wine, prefix = bench.call(["bash", "-c", SET_UP, ROOT]).splitlines()
        ours = bench.measure(
            [wine, build / "bin/proftally.exe", *arguments],
            {"WINEPREFIX": prefix, "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"},
        )
        bench.record(Row(job, ours, peer))
