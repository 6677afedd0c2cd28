"""Runs a trainer in one rank and reports on it: `python examiner.py EXPECTED TRAINER [ARGUMENT...]`.

EXPECTED is JSON, and TRAINER a path or the text itself. `specc smoke` judges the printed reports from outside.
A twin has no one outside, so there the ranks exchange their reports and judge them with the same checks.
"""

import collections
import hashlib
import json
import os
import signal
import socket
import sys
from pathlib import Path
from typing import Any

MARK = "specc-smoke: "
LEAST_FALL = 10
LOCAL_RANK = ("LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID")


def digest(value: str) -> str:
    return hashlib.sha256(value.encode("utf-8", "surrogateescape")).hexdigest()[:8]


def faults(reports: "list[Any]", expected: Any) -> "dict[str, list[str]]":
    """What is wrong, by the name of the check."""
    size, found = expected["world_size"], collections.defaultdict(list)
    counts = collections.Counter(report["rank"] for report in reports)
    if set(range(size)) - set(counts):
        found["ranks"].append(f"{ranks(set(range(size)) - set(counts))} of {size} never reported")
    for rank, count in sorted(counts.items()):
        if count > 1:
            found["ranks"].append(f"{count} processes each took themselves for rank {rank}")
    for seen in sorted({report["world_size"] for report in reports} - {size}):
        misled = ranks(report["rank"] for report in reports if report["world_size"] == seen)
        found["world_size"].append(f"{misled} saw a world size of {seen}, not {size}")
    uses = collections.Counter(sample for report in reports for sample in range(*report["shard"]))
    samples = reports[0]["samples"] if reports else 0
    unused = sum(sample not in uses for sample in range(samples))
    repeated = sum(count > 1 for count in uses.values())
    if unused or repeated:
        found["shards"].append(f"the shards leave out {unused} of {samples} samples, and repeat {repeated}")
    # Written so that NaN counts as no fall.
    stuck = [report["rank"] for report in reports if not report["losses"][-1] * LEAST_FALL < report["losses"][0]]
    if stuck:
        found["loss"].append(f"the loss of {ranks(stuck)} did not fall {LEAST_FALL}-fold")
    models = {report["parameters"] for report in reports}
    if len(models) > 1:
        found["parameters"].append(f"the ranks ended with {len(models)} different sets of parameters")
    for role, wanted in expected["roles"].items():
        lacking = [report for report in reports if report["lacks"][role]]
        if len(lacking) > size - wanted["ranks"]:
            names = ", ".join(sorted({name for report in lacking for name in report["lacks"][role]}))
            found["env"].append(f"the {role}'s {names} did not reach {ranks(each['rank'] for each in lacking)}")
    held = collections.Counter(report["gpu"] for report in reports if report.get("gpu"))
    for gpu, count in sorted(held.items()):
        if count > expected["ranks_per_gpu"]:
            found["gpus"].append(f"{count} ranks hold the same GPU, {gpu}")
    return dict(found)


def ranks(numbers: Any) -> str:
    words = [str(number) for number in sorted(set(numbers))]
    return ("rank " if len(words) == 1 else "ranks ") + ", ".join(words[:8]) + (", ..." if len(words) > 8 else "")


def lacks(variables: "dict[str, str | None]") -> "list[str]":
    """A secret has no digest, and only has to be there. No value is ever printed."""
    return [
        name
        for name, wanted in variables.items()
        if name not in os.environ or wanted not in (None, digest(os.environ[name]))
    ]


def probe_gpu(device: str) -> "str | None":
    """Runs a kernel on this rank's GPU and names it. Without CuPy, the trainer's own use of it has to do."""
    try:
        import cupy
    except ImportError:
        if device == "cpu":
            raise
        return None
    local_rank = next((int(os.environ[name]) for name in LOCAL_RANK if name in os.environ), 0)
    index = local_rank % cupy.cuda.runtime.getDeviceCount() if device == "cpu" else int(device.partition(":")[2])
    with cupy.cuda.Device(index) as gpu:
        squares = cupy.ElementwiseKernel("int32 x", "int32 y", "y = x * x", "square")(cupy.arange(4, dtype="int32"))
        if squares.tolist() != [0, 1, 4, 9]:
            sys.exit(f"a kernel on GPU {index} gave {squares.tolist()}")
        # The slices of a MIG device share a bus id, and their UUIDs differ.
        uuid = cupy.cuda.runtime.getDeviceProperties(index).get("uuid", b"").hex()[:8]
        return f"{socket.gethostname()} {gpu.pci_bus_id} {uuid}".strip()


def gathered(report: Any, total: Any) -> "list[Any]":
    """Every rank's report, by the one collective that all frameworks have: a sum, in which each fills its own row."""
    import numpy as np

    text = json.dumps(dict(report, losses=[report["losses"][0], report["losses"][-1]])).encode()
    lengths = np.zeros(report["world_size"], "float32")
    lengths[report["rank"]] = len(text)
    rows = np.zeros((report["world_size"], int(total(lengths).round().max())), "float32")
    rows[report["rank"], : len(text)] = list(text)
    return [json.loads(row.astype("uint8").tobytes().rstrip(b"\0").decode()) for row in total(rows).round()]


def say(line: str) -> None:
    """In one write, so that the lines of several ranks do not mix."""
    os.write(1, f"{MARK}{line}\n".encode())


def main(expectation: str, trainer: str, *arguments: str) -> None:
    expected = json.loads(expectation)
    signal.alarm(expected["deadline"])
    # Before the frameworks, which set variables of their own.
    lacking = {role: lacks(wanted["env"]) for role, wanted in expected["roles"].items()}
    name, source = ("<trainer>", trainer) if "\n" in trainer else (trainer, Path(trainer).read_text())
    scope = type(sys)("trainer").__dict__
    exec(compile(source, name, "exec"), scope)
    report, total = scope["train"](list(arguments))
    report["losses"] = [float(f"{loss:.4g}") for loss in report["losses"]]
    report["host"] = os.environ.get("HOSTNAME") or socket.gethostname()
    report["lacks"] = lacking
    report["gpu"] = probe_gpu(report["device"]) if expected["ranks_per_gpu"] else None
    say(json.dumps(report))
    # No rank leaves before all have reported: where one pod decides, the others are stopped with it.
    reports = gathered(report, total)
    if not expected["judges_itself"]:
        return
    found = [fault for some in faults(reports, expected).values() for fault in some]
    if found:
        say("FAILED: " + "; ".join(found))
        # After an orderly exit MXNet's scheduler would end with 0, and its operator call that a success.
        os._exit(1)
    say(f"rank {report['rank']} of {report['world_size']} passed")


if __name__ == "__main__":
    main(*sys.argv[1:])
