"""What `specc validate` does, apart from its flags, so that a commit hook can run it without a parser."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from specc.cli.output import print_findings, say, with_progress
from specc.cli.pushed import PushedChecks
from specc.documents.files import read_standard_input, shown
from specc.findings.verdict import Verdict
from specc.findings.wording import counted, printable
from specc.pipeline.batches import usable_cores
from specc.pipeline.checking import FurtherCheck
from specc.pipeline.selection import existing, root_for
from specc.pipeline.validator import Validator
from specc.report.text import summary

if TYPE_CHECKING:
    from specc.pipeline.baselines import Baseline


def validate(
    paths: tuple[str, ...],
    *,
    strict: bool = False,
    form: str = "text",
    cluster: str | None = None,
    fix: bool = False,
    diff: bool = False,
    write_baseline: bool = False,
    render: bool = False,
    server: bool = False,
    base: str | None = None,
    kubeconfig: str | None = None,
    context: str | None = None,
) -> int:
    """Returns the exit status. The defaults are those of the flags."""
    if diff:
        return int(_print_diff(paths, cluster).failed(strict))
    if fix:
        _fix(paths, cluster)
    pushed = PushedChecks(base)
    further = _server_check(kubeconfig, context) if server else None
    # The connection to a server cannot be shared with workers.
    cores = 1 if server else usable_cores()
    validator = Validator(Verdict(), cluster, further, with_progress, pushed, render, cores)
    verdict = _check(paths, validator)
    _use_baselines(validator, write_baseline)
    # No baseline lets an edit to a pushed job through.
    pushed.report(verdict)
    _print(verdict, form)
    return int(verdict.failed(strict))


def _server_check(kubeconfig: str | None, context: str | None) -> FurtherCheck:
    from specc.live.server_check import ServerCheck

    return ServerCheck(kubeconfig, context).check


def _check(paths: tuple[str, ...], validator: Validator) -> Verdict:
    verdict = validator.verdict
    files = existing(path for path in paths if path != "-")
    if "-" in paths:
        with verdict.catching():
            validator.check_stream(read_standard_input(takes_legacy_script=True))
    if files or not paths:
        validator.check_paths(files)
    validator.check_comments()
    return verdict


def _use_baselines(validator: Validator, write_first: bool) -> None:
    verdict = validator.verdict
    for run in validator.runs.values():
        if not write_first and not run.project.baseline.exists():
            continue
        from specc.pipeline.baselines import Baseline

        baseline = Baseline(run.project, run.files)
        with verdict.catching():
            if write_first:
                _write_baseline(baseline, verdict)
            baseline.apply(verdict)


def _write_baseline(baseline: "Baseline", verdict: Verdict) -> None:
    from specc.cli.locking import project_lock
    from specc.findings.baseline import baseline_text
    from specc.fixing.saving import replace_file

    path = baseline.project.baseline
    with project_lock(baseline.project.root):
        entries = baseline.new_entries(verdict.findings)
        replace_file(path, baseline_text(entries))
    say(f"{printable(shown(path))}: recorded {counted(entries.total(), 'finding')}")


def _fix(paths: tuple[str, ...], cluster: str | None) -> None:
    from specc.cli.locking import project_lock
    from specc.fixing.run import repair

    roots = [root_for(path) for path in existing(paths)] or [root_for()]
    with project_lock(*roots):
        for file in repair(lambda: _check(paths, Validator(Verdict(), cluster, progress=with_progress))).files:
            file.save()
            say(f"{printable(file.edited.name)}: made {counted(file.fixes, 'edit')}")


def _print_diff(paths: tuple[str, ...], cluster: str | None) -> Verdict:
    """Returns the verdict on the files as they are."""
    from specc.fixing.run import folder_for_patch, repair

    before, after, files = repair(lambda: _check(paths, Validator(Verdict(), cluster, progress=with_progress)))
    folder = folder_for_patch(files)
    for file in files:
        sys.stdout.write(file.diff(file.path.relative_to(folder).as_posix()))
        say(f"{printable(file.edited.name)}: would make {counted(file.fixes, 'edit')}")
    if folder != Path.cwd():
        say(f"apply this patch in {printable(shown(folder))}")
    say(f"after --fix, {summary(after)}")
    return before


def _print(verdict: Verdict, form: str) -> None:
    if form == "text":
        print_findings(verdict, sys.stdout)
    else:
        from specc.report import machine

        formats = {
            "json": machine.format_json,
            "sarif": machine.format_sarif,
            "github": machine.format_github,
            "gitlab": machine.format_gitlab,
        }
        sys.stdout.write(formats[form](verdict))
    if form != "json":  # which has the summary inside it
        say(summary(verdict))
