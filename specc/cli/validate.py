import sys

import click

from specc import limits
from specc.cli.output import print_findings, say, with_progress
from specc.report.text import printable, summary
from specc.selection import existing
from specc.source.files import decode
from specc.validator import Validator
from specc.verdict import Verdict
from specc.wording import counted


@click.command("validate")
@click.argument("paths", nargs=-1, type=click.Path(readable=False, allow_dash=True))
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif", "github"]),
    default="text",
    help="How to print findings.",
)
@click.option("--cluster", metavar="NAME", help="Check every job against this cluster of the project file.")
@click.option("--fix", is_flag=True, help="Mend, in place, what has one right answer.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and write nothing.")
def command(paths: tuple[str, ...], strict: bool, form: str, cluster: str | None, fix: bool, diff: bool) -> int:
    """Check specs, manifests and job scripts.

    With no PATHS, checks the project's specs. A base spec or the project file stands for the specs that depend
    on it, and `-` for standard input. Other files are passed over.

    \b
    Examples:
      specc validate
      specc validate . --strict
      helm template charts/train | specc validate -
    """
    if (fix or diff) and "-" in paths:
        raise click.UsageError("standard input cannot be fixed: name the files")
    if diff and form != "text":
        raise click.UsageError("--diff prints a diff, in no other --format")
    if not (fix or diff):
        verdict = _check(paths, cluster)
    else:
        from specc.fixing.run import repair

        before, verdict, files = repair(lambda: _check(paths, cluster))
        for file in files:
            if diff:
                sys.stdout.write(file.diff)
            else:
                file.save()
            say(f"{printable(file.edited.name)}: {'would make' if diff else 'made'} {counted(file.fixes, 'edit')}")
        if diff:
            say(f"after --fix, {summary(verdict)}")
            return int(before.failed(strict))
    _print(verdict, form)
    return int(verdict.failed(strict))


def _check(paths: tuple[str, ...], cluster: str | None) -> Verdict:
    verdict = Verdict()
    validator = Validator(verdict, cluster)
    files = existing(path for path in paths if path != "-")
    if "-" in paths:
        with verdict.catching():
            validator.check_stream(decode("<stdin>", sys.stdin.buffer.read(limits.FILE_BYTES + 1)))
    if files or not paths:
        validator.check_paths(files, with_progress)
    return verdict


def _print(verdict: Verdict, form: str) -> None:
    if form == "text":
        print_findings(verdict, sys.stdout)
    else:
        from specc.report import machine

        formats = {"json": machine.format_json, "sarif": machine.format_sarif, "github": machine.format_github}
        sys.stdout.write(formats[form](verdict))
    if verdict.files and form in ("text", "github"):
        say(summary(verdict))
