"""How many real job scripts import as plain specs: `make imports REPOSITORIES=FOLDER`, a repository in each subfolder.

Scripts are chosen by regular expressions and by a hash of their path. No file is changed, and none is run.
"""

import argparse
import hashlib
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from foresight import print_share, scripts_in, states_several_gpus, without_comments

from specc.documents.repository import remembering
from specc.importer.run import Imported, Importer
from specc.pipeline.project_file import load_project
from specc.source.origin import Source
from specc.spec.project import Project
from specc.targets.importing.outcome import KEPT

LAUNCHER = re.compile(r"(?<![-\w])(torchrun|deepspeed)\s|torch\.distributed\.(run|launch)\b|\baccelerate\s+launch\b")
MOST_OF_A_REPOSITORY = 6  # some have a hundred copies of one script


def chosen_scripts(folder: Path) -> Iterator[tuple[Path, str]]:
    for repository in sorted(folder.iterdir()):
        found = {}
        for path, text in scripts_in(repository):
            code = without_comments(text)
            if states_several_gpus(code) and LAUNCHER.search(code):
                found[hashlib.sha256(str(path.relative_to(repository)).encode()).digest()] = path, text
        yield from (found[key] for key in sorted(found)[:MOST_OF_A_REPOSITORY])


def project_for(text: str) -> Project:
    """A project with one Slurm cluster, which has the container runtime that the script uses."""
    runtime = "pyxis" if "--container-image" in text else "apptainer"
    with tempfile.TemporaryDirectory() as folder:
        clusters = f"clusters: {{site: {{type: slurm, container: {runtime}}}}}"
        Path(folder, "specc.yaml").write_text(f"version: 1\n{clusters}\n")
        return load_project(Path(folder))


def outcome_of(result: Imported) -> str:
    if not result.text:
        return "not imported"
    return "manual" if "\nlaunch: manual\n" in result.text else "plain"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", "-v", action="store_true", help="name each script, and say why it is not plain")
    arguments = parser.parse_args()
    outcomes = Counter[str]()
    for path, text in chosen_scripts(arguments.folder.resolve()):
        result = next(Importer(project_for(text)).specs_from(Source(str(path), text, path)))
        outcomes[outcome_of(result)] += 1
        if arguments.verbose:
            reasons = [each.text for each in result.differences if each.verb is KEPT]
            print(outcome_of(result), path, result.refusal, *reasons)
    for outcome in ("plain", "manual", "not imported"):
        print_share(outcome.capitalize(), outcomes[outcome], outcomes.total())


if __name__ == "__main__":
    with remembering():
        main()
