"""The cost of other people's files. `REPOSITORIES` is a folder with a repository in each subfolder."""

import statistics
import time

from foresight import LAUNCHER, SUFFIXES
from measuring import RUNS, SPECC, Side, in_turns

from specc.documents.named_files import files_beside
from specc.documents.repository import remembering
from specc.launchers.behaviour import behaviour_of_text
from specc.shell.script import Surroundings
from specc.source.origin import Source
from specc.source.tree import scalar


def _files_in(repository):
    return [path for path in sorted(repository.rglob("*")) if path.is_file() and ".git" not in path.parts]


def _scripts_in(repository):
    paths = [path for path in _files_in(repository) if path.suffix in SUFFIXES]
    return [Source(str(path), path.read_text(errors="replace"), path) for path in paths]


def _is_job(script):
    """A regular expression decides, so that specc's own reading has no say."""
    return "#SBATCH" in script.text or LAUNCHER.search(script.text) is not None


def _bytes_in(repository):
    return sum(path.stat().st_size for path in _files_in(repository))


def _evaluation_time(source):
    """With the shells inside the script, and the files that it sources."""
    text = scalar(source.text, source.whole)
    with remembering():
        start = time.process_time()
        behaviour_of_text(text, Surroundings(files=files_beside(text)))
        return time.process_time() - start


def report(folder):
    scripts = {each: _scripts_in(each) for each in sorted(folder.iterdir()) if each.is_dir()}
    chosen = {
        "the largest repository": max(scripts, key=_bytes_in),
        "the repository with the most scripts": max(scripts, key=lambda each: len(scripts[each])),
    }
    print("\n| `validate .` in | Files | Scripts | Cost |\n|---|---|---|---|")
    costs = in_turns(*(Side([*SPECC, "validate", "."], each, statuses=(0, 1)) for each in chosen.values()))
    for (title, repository), cost in zip(chosen.items(), costs, strict=True):
        sizes = f"{len(_files_in(repository)):,}, of {_bytes_in(repository) / 1e6:.0f} MB | {len(scripts[repository])}"
        print(f"| {title}, {repository.name} | {sizes} | {cost} |", flush=True)
    _report_evaluator([source for sources in scripts.values() for source in sources])


def _report_evaluator(sources):
    # Each round takes all scripts in turn, so that nothing is left in memory from a script's last evaluation.
    rounds = [[_evaluation_time(source) for source in sources] for _ in range(RUNS)]
    times = dict(zip(sources, map(min, zip(*rounds, strict=True)), strict=True))
    print("\n| The evaluator's CPU time for | Scripts | Median (goal: 5 ms) | Nine in ten take at most | The slowest |")
    print("|---|---|---|---|---|")
    for title, chosen in (("all shell scripts", sources), ("job scripts", list(filter(_is_job, sources)))):
        ordered = sorted(1000 * times[source] for source in chosen)
        figures = statistics.median(ordered), ordered[len(ordered) * 9 // 10], ordered[-1]
        print(f"| {title} | {len(ordered)} | {' | '.join(f'{each:.1f} ms' for each in figures)} |", flush=True)
