"""The job's arguments against the parser and the checks of its entry script."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, NOTE, WARNING, Finding, Rule
from specc.rules.programs.processes import local_rank_flag
from specc.rules.programs.releases import is_held_before
from specc.rules.programs.run import Run
from specc.source.tree import Scalar

REFUSED_ARGUMENT = Rule("refused-argument", ERROR, "The entry script's parser stops on the job's arguments")
FAILED_SCRIPT_CHECK = Rule("failed-script-check", ERROR, "The entry script's own check fails in this job")


def findings(run: Run) -> Iterator[Finding]:
    yield from _own_arguments(run)
    yield from _launchers_argument(run)
    yield from _own_checks(run)


def _own_checks(run: Run) -> Iterator[Finding]:
    trace = run.trace
    # After an earlier fault, the script would never come this far.
    if trace is None or trace.missing_variables or trace.refused_arguments or run.command.conditional:
        return
    if given := trace.failed_conversion:
        message = f"`{run.line.name}` stops here, since in this job it takes `{given.value}` for a number"
        advice = "give it a number"
        if "(x" in str(given.value):
            advice = "Slurm writes equal nodes in short: read `SLURM_NTASKS_PER_NODE`, or cut the text at `(`"
        yield FAILED_SCRIPT_CHECK.at(given.at, message, advice)
    elif trace.failed_check:
        message = f"`{run.line.name}` stops here with the arguments, ranks and GPUs that the job gives it"
        yield FAILED_SCRIPT_CHECK.at(trace.failed_check, message, "change the job so that it meets the condition")


def _own_arguments(run: Run) -> Iterator[Finding]:
    if run.trace is None:
        return
    for refused in run.trace.refused_arguments:
        message = f"`{run.line.name}` {refused.problem}"
        place = refused.word or run.line.entry
        yield REFUSED_ARGUMENT.at(place, message, refused.advice, related=[(refused.at, "it parses them here")])


def _launchers_argument(run: Run) -> Iterator[Finding]:
    flag, script = local_rank_flag(run.launch), run.line.script
    if flag is None or run.launch is None or script is None or run.trace is None:
        return
    declared = run.trace.declared_flags
    if script.hydra_decorator and not script.mentions(r"sys\.argv"):
        declared = set()
    if declared is None or any(each.startswith(flag) for each in declared):
        return
    word = run.launch.word
    if "--local_rank" in declared:
        yield _only_old_spelling(run, word)
    else:
        way_out = "add `--no_local_rank`" if flag == "--local_rank" else "use `torchrun`"
        message = f"`{word}` passes `{flag}` to each process, and `{run.line.name}` has no such flag"
        yield REFUSED_ARGUMENT.at(word, message, f"{way_out}, and read the variable `LOCAL_RANK`")


def _only_old_spelling(run: Run, word: Scalar) -> Finding:
    message = f"since PyTorch 2, `{word}` passes `--local-rank`, and `{run.line.name}` takes only `--local_rank`"
    advice = "declare both spellings, or use `torchrun` and read the variable `LOCAL_RANK`"
    severity = NOTE if is_held_before(run, "torch", (2, 0)) else WARNING
    return REFUSED_ARGUMENT.at(word, message, advice, severity=severity)
