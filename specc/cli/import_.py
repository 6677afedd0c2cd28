import sys
from collections.abc import Iterator
from pathlib import Path

import click

from specc.cli.locking import project_lock
from specc.cli.output import print_findings, say
from specc.documents.files import read_source, read_standard_input, shown
from specc.findings.errors import Refusal
from specc.findings.verdict import Verdict
from specc.findings.wording import printable
from specc.fixing.saving import create_file
from specc.importer.run import Imported, Importer
from specc.pipeline.project_file import load_project
from specc.pipeline.selection import absolute, cluster_named, existing, root_for
from specc.targets.importing.outcome import CannotImport, Verb


@click.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False, dir_okay=False, allow_dash=True))
@click.option("-o", "--output", metavar="DIR", type=click.Path(file_okay=False), help="Write a file for each job here.")
@click.option("--cluster", metavar="NAME", help="The cluster of the project file that the jobs are for.")
def command(files: tuple[str, ...], output: str | None, cluster: str | None) -> int:
    """Turn manifests and job scripts into specs.

    Each spec is compiled and compared with its original. What specc added, changed or could not carry is listed on
    standard error. If anything is lost, or the original has an error, the exit status is 1. No file is overwritten.

    \b
    Examples:
      specc import job.yaml
      specc import old/*.yaml train.sbatch -o specs
      kubectl get mpijob resnet -o yaml | specc import -
    """
    existing(file for file in files if file != "-")
    folder = absolute(output) if output else None
    root = root_for(folder)
    if folder:
        click.get_current_context().with_resource(project_lock(root))
    project = load_project(root)
    importer = Importer(project, cluster_named(project, cluster) if cluster else None)
    failed, printed = False, 0
    for file in dict.fromkeys(files):
        for result in _results(importer, file):
            print_findings(result.verdict)
            heading = _heading(file, result)
            if not result.text:
                reason = f": {printable(result.refusal)}" if result.refusal else ""
                say(f"{heading}: not imported{reason}")
            elif folder is None:
                _print_spec(result, heading, is_first=printed == 0)
                printed += 1
            elif not _save_spec(result, heading, folder):
                failed = True
            failed |= result.failed
    return int(failed)


def _results(importer: Importer, file: str) -> Iterator[Imported]:
    verdict = Verdict()
    try:
        source = read_standard_input() if file == "-" else read_source(absolute(file))
        yield from importer.specs_from(source)
    except Refusal as refusal:
        verdict.add(refusal.findings)
        yield Imported("", verdict)
    except CannotImport as error:
        yield Imported("", verdict, refusal=str(error))


def _heading(file: str, result: Imported) -> str:
    name = "<stdin>" if file == "-" else shown(absolute(file))
    return printable(f"{name}: {result.title}" if result.title else name)


def _print_spec(result: Imported, heading: str, is_first: bool) -> None:
    sys.stdout.write(result.text if is_first else f"---\n{result.text}")
    sys.stdout.flush()
    say(f"{heading}: imported")
    _say_differences(result)


def _save_spec(result: Imported, heading: str, folder: Path) -> bool:
    """Returns false if a file is in the way."""
    path = folder / f"{result.name}.yaml"
    if not create_file(path, result.text):
        say(f"{heading}: not imported: {printable(shown(path))} exists, and was left alone")
        return False
    say(f"{heading}: imported as {printable(shown(path))}")
    _say_differences(result)
    return True


def _say_differences(result: Imported) -> None:
    """What holds for several roles is said once."""
    roles: dict[tuple[Verb, str], list[str]] = {}
    for verb, text, role in sorted(result.differences, key=lambda difference: difference.verb):
        names = roles.setdefault((verb, text), [])
        if role and role not in names:
            names.append(role)
    for (verb, text), names in roles.items():
        whose = f"{', '.join(names)}: " if names else ""
        say(printable(f"  {verb:8}{whose}{text}"))
