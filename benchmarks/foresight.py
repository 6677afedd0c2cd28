"""How much of real job scripts specc sees: `make foresight REPOSITORIES=FOLDER`, with a repository in each subfolder.

Scripts are chosen and damaged by regular expressions alone, so that specc's own reading decides neither.
No file is changed, and none is run.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from specc.documents.repository import remembering
from specc.findings.finding import NOTE, Finding
from specc.findings.verdict import Verdict
from specc.model.totals import totals_of
from specc.model.workload import Workload
from specc.pipeline.hand_written import HandWrittenJobs
from specc.pipeline.project_file import load_project
from specc.report.unknowns import unknown_counts
from specc.source.origin import Source
from specc.spec.project import Cluster

SUFFIXES = (".sh", ".bash", ".slurm", ".sbatch", ".sbat", ".sl", ".job")
COMMENT = re.compile(r"(?m)(^|[ \t])#(?!SBATCH).*$")
NODES = re.compile(r"(?m)^#SBATCH\s+(?:--nodes[= ]|-N ?)\s*(\d+)\s*$")
GPUS = re.compile(r"(?m)^#SBATCH\s+(?:--gres[= ]gpu:|--gpus-per-node[= ])(?:[A-Za-z]\w*:)?(\d+)\s*$")
LAUNCHER = re.compile(
    r"\btorchrun\b|torch\.distributed\.(run|launch)\b|\baccelerate\s+launch\b|(?<![-\w/.])deepspeed\s"
)
STEP = re.compile(r"\b(srun|mpirun)\b")
PROCESSES_FLAG = r"--(?:nproc[-_]per[-_]node|num[-_]processes|num_gpus)[= ]+"
NODES_FLAG = r"--(?:nnodes|num[-_]machines|num_nodes)[= ]+"


class Reading(NamedTuple):
    jobs: list[Workload]
    findings: Counter[str]  # errors and warnings, by rule


def read(path: Path, text: str) -> Reading:
    jobs: list[Workload] = []

    def keep(job: Workload, cluster: Cluster) -> list[Finding]:
        jobs.append(job)
        return []

    verdict = Verdict()
    HandWrittenJobs(load_project(path.parent), verdict, None, keep).check_script(Source(str(path), text, path))
    return Reading(jobs, Counter(each.rule.name for each in verdict.findings if each.severity is not NOTE))


def without_comments(text: str) -> str:
    """Every other character keeps its offset."""
    return COMMENT.sub(lambda match: " " * len(match[0]), text)


def states_several_gpus(code: str) -> bool:
    """Whether the directives give nodes and GPUs as numbers, more than one GPU in all, and something launches."""
    nodes, gpus = NODES.findall(code), GPUS.findall(code)
    is_launched = LAUNCHER.search(code) or STEP.search(code)
    return bool(nodes and gpus and int(nodes[-1]) * int(gpus[-1]) > 1 and is_launched)


def typed_number(code: str, flag: str) -> tuple[int, int] | None:
    """Where the number for this flag is typed: after it, or in the one assignment of the variable after it."""
    values = re.findall(rf"{flag}(\S+)", code)
    if literal := re.search(rf"{flag}(\d+)\b", code):
        return literal.span(1) if len(values) == 1 else None
    names = {value.strip("\\\"'${}") for value in values}
    if len(names) != 1 or not (name := names.pop()).isidentifier():
        return None
    assignments = list(re.finditer(rf"(?m)^[ \t]*(?:export +)?{name}=(?:\"?(?:\$\{{\w+:-)?(\d+)\}}?\"?[ \t]*$)?", code))
    if len(assignments) != 1 or not assignments[0][1]:
        return None
    # Slurm sets its own variables, so a default for one is never used, and changing it makes no fault.
    return None if "${SLURM_" in assignments[0][0] else assignments[0].span(1)


def faults(text: str, code: str) -> Iterator[tuple[str, str]]:
    """Each kind of fault, with the text that has it. Each makes one number disagree with another typed number."""
    processes, nodes = typed_number(code, PROCESSES_FLAG), typed_number(code, NODES_FLAG)
    reserved_nodes, reserved_gpus = list(NODES.finditer(code))[-1].span(1), list(GPUS.finditer(code))[-1].span(1)
    changes = [
        ("the launcher's processes doubled", processes, 2),
        ("the launcher's processes halved", processes, 0.5),
        ("the reserved GPUs halved", processes and reserved_gpus, 0.5),
        ("the launcher's nodes doubled", nodes, 2),
        ("the reserved nodes doubled", nodes and reserved_nodes, 2),
    ]
    for kind, place, factor in changes:
        if place and (number := int(text[place[0] : place[1]]) * factor) >= 1:
            yield kind, f"{text[: place[0]]}{int(number)}{text[place[1] :]}"


def scripts_in(folder: Path) -> Iterator[tuple[Path, str]]:
    for path in sorted(folder.rglob("*")):
        if path.suffix in SUFFIXES and path.is_file():
            yield path, path.read_text(errors="replace")


def knows_counts(job: Workload, code: str) -> bool:
    """Where the text names a launcher that specc has not found, the number of tasks must not pass for the ranks."""
    has_launcher = any(not launch.spans_nodes for _, launch in job.launches())
    return None not in totals_of(job) and (has_launcher or not LAUNCHER.search(code))


def why_unknown(reading: Reading) -> str:
    reasons = [why.reason for job in reading.jobs[:1] for why in unknown_counts(job).values()]
    return reasons[0] if reasons else "its launcher was not found"


def print_share(title: str, hits: int, tries: int) -> None:
    print(f"{title:<44}{hits:>5} of {tries:<5}{hits / tries:>7.1%}" if tries else f"{title:<44} none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", "-v", action="store_true", help="name each script that is missed")
    arguments = parser.parse_args()
    known, tried, caught = Counter[bool](), Counter[str](), Counter[str]()
    for path, text in scripts_in(arguments.folder.resolve()):
        code = without_comments(text)
        if not states_several_gpus(code):
            continue
        original = read(path, text)
        is_known = bool(original.jobs) and knows_counts(original.jobs[0], code)
        known[is_known] += 1
        if arguments.verbose and not is_known:
            print(f"{path}: {why_unknown(original)}")
        for kind, damaged in faults(text, code):
            is_caught = bool(read(path, damaged).findings - original.findings)
            tried[kind] += 1
            caught[kind] += is_caught
            if arguments.verbose and not is_caught:
                print(f"{path}: missed {kind}")
    print_share("Ranks, nodes and GPUs known", known[True], known.total())
    print_share("Injected faults caught", caught.total(), tried.total())
    for kind in tried:
        print_share(f"  {kind}", caught[kind], tried[kind])


if __name__ == "__main__":
    with remembering():
        main()
