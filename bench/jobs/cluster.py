"""proftally-mpi on this one machine: what starting ranks and passing sums add to a merge."""

from __future__ import annotations

from harness import Bench

LOOPBACK = (
    "--allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,tcp "
    "--mca btl_tcp_if_include lo --mca oob_tcp_if_include lo"
).split()


def run(bench: Bench) -> None:
    program = bench.build / "bin" / "proftally-mpi"
    if not program.exists():
        print("proftally-mpi is not built")
        return
    inputs = [str(path) for path in bench.profiles("binutils")]
    for ranks, count in (2, 0), (2, 1000), (8, 0), (8, 8), (8, 1000):
        launch = ["mpirun", *LOOPBACK, "-np", str(ranks)]
        arguments = ["merge", *inputs[:count], "-o", "merged"] if count else ["--version"]
        job = f"merge binutils, {count} raw" if count else "start and stop"
        bench.compare(f"mpi, {ranks} ranks: {job}", [*launch, program, *arguments], None)
