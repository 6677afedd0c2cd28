"""Trainings that a script starts side by side on one machine, and that each open the same port."""

from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.model.counts import value_of
from specc.model.launch import Launch
from specc.programs.entry.values import integer_in, text_in
from specc.rules.frameworks.rendezvous import is_local
from specc.rules.job_text import without_comments
from specc.rules.programs.run import Run, is_training
from specc.rules.programs.toolboxes import is_detectron
from specc.rules.topology.devices import asks_for_part_of_node
from specc.source.origin import locate
from specc.source.patterns import regex
from specc.source.tree import Scalar

SHARED_PORT = Rule("shared-port", ERROR, "Two trainings listen on one port at the same time")

# The rest of a line that ends in `&`, as opposed to one that only stands in a block which runs in the background.
_SENT_TO_BACKGROUND = regex(r"(?:\\\n|[^\n;])*?(?<![&>|])&(?![&>])")
_MAY_END_IT = regex(r"\b(wait|fg|p?kill|killall|while|until)\b|\bsleep (?![0-9]{1,2}s?\b)")
_MOST_TRAININGS = 32


class _Listener(NamedTuple):
    run: Run
    port: str  # completes "listens on ..."
    is_certain: bool  # false where newer releases move to a free port


def findings(run: Run) -> Iterator[Finding]:
    yield from _tasks_of_array(run)
    if not run.command.background or len(run.role.behaviour.programs) > _MOST_TRAININGS * 8:
        return
    trainings = list(filter(is_training, run.role.behaviour.programs))
    position = next(index for index, each in enumerate(trainings) if each.command is run.command)
    earlier = _listener(run)
    if earlier is None or position + 1 == len(trainings):
        return
    later = _listener(Run(run.job, run.role, trainings[position + 1], run.context))
    if later and later.port == earlier.port and _overlap(run, later.run):
        word = later.run.starting_word
        yield SHARED_PORT.at(
            word,
            f"another `{run.starting_word}` listens on {later.port} at the same time, so one of the two fails",
            "give each a port of its own",
            related=[(run.starting_word, "it is started here")],
            severity=ERROR if earlier.is_certain and later.is_certain else WARNING,
        )


def _tasks_of_array(run: Run) -> Iterator[Finding]:
    array = run.job.script.options.value("array") if run.job.script else None
    if array is None or array.endswith("%1") or not asks_for_part_of_node(run.job, run.host):
        return
    listener = _listener(run) if 0 < (run.gpus.value or 0) < 4 else None
    if listener:
        message = f"tasks of this array that share a node each listen on {listener.port}, and only the first can"
        advice = "work the port out from the job's number, or let the launcher choose a free one"
        yield SHARED_PORT.at(run.starting_word, message, advice, related=[(array, "the array")], severity=WARNING)


def _listener(run: Run) -> _Listener | None:
    """None unless the run certainly opens a port on this machine, and meets no other run there."""
    if run.container or run.machine or run.command.conditional:
        return None
    if run.launch:
        return _launchers_port(run, run.launch)
    if is_detectron(run) and (run.line.arguments.number("num_gpus") or 0) > 1:
        return _detectrons_port(run)
    return _scripts_port(run)


def _launchers_port(run: Run, launch: Launch) -> _Listener | None:
    options, name = launch.options, launch.launcher.name
    if launch.spans_nodes or launch.inside or launch.unknown_wrapper or not _meets_alone(launch):
        return None
    if name == "accelerate" and (value_of(launch.ranks) or 0) < 2:
        return None
    if endpoint := options.value("rdzv-endpoint"):
        # Two jobs may share the store of `c10d`, if each has a name of its own.
        is_clear = endpoint.known and not endpoint.endswith(":0") and not options.last("rdzv-id")
        return _Listener(run, f"`{endpoint}`", is_certain=False) if is_clear else None
    return _static_port(run, launch)


def _static_port(run: Run, launch: Launch) -> _Listener | None:
    port, name = launch.options.value("master-port"), launch.launcher.name
    if port is None:
        is_unknown = "PET_MASTER_PORT" in launch.exported
        return None if is_unknown else _Listener(run, "the default port 29500", is_certain=name == "deepspeed")
    return _Listener(run, f"port {port}", name != "accelerate") if port.isdecimal() and port != "0" else None


def _meets_alone(launch: Launch) -> bool:
    options = launch.options
    if not options.complete or options.last("standalone", "hostfile"):
        return False
    return options.value("nnodes") in (None, "1") and options.value("node-rank") in (None, "0")


def _detectrons_port(run: Run) -> _Listener | None:
    arguments = run.line.arguments
    address = arguments.value("dist_url")
    if arguments.number_or("num_machines", 1) != 1 or address == "auto" or (address and not address.known):
        return None
    return _Listener(run, f"`{address}`" if address else "the default `--dist-url`", is_certain=False)


def _scripts_port(run: Run) -> _Listener | None:
    """For a script whose own first process is rank 0 of a group on this machine."""
    group = run.trace.group if run.trace else None
    if group is None or not group.call.certain or integer_in(group.rank) != 0:
        return None
    address = text_in(group.address) or ""
    port = text_in(group.port) or address.rpartition(":")[2]
    is_whole = integer_in(group.size) == 1 or (run.trace is not None and run.trace.spawned is not None)
    return _Listener(run, f"port {port}", True) if is_whole and is_local(address) and port.isdecimal() else None


def _overlap(earlier: Run, later: Run) -> bool:
    """Where another script holds the lines, the job's own calls of that script decide."""
    own = earlier.role.behaviour.scripts[0].commands
    calls = [
        each.words[0]
        for each in own
        if any(word.endswith(".sh") for word in each.words[:3]) and each.program not in ("source", ".")
    ]
    if len(calls) == len(list(filter(is_training, earlier.role.behaviour.programs))):
        return all(starmap(_still_runs, pairwise(calls)))
    return _still_runs(earlier.starting_word, later.starting_word)


def _still_runs(earlier: Scalar, later: Scalar) -> bool:
    one, other = locate(earlier), locate(later)
    if one.source is not other.source:
        return False
    text = without_comments(one.source.text)
    # The next round of a loop starts from the same line.
    between = text[one.end : other.start] if one.end <= other.start else text[one.end :].partition("done")[0]
    # After a closing brace, the two may stand in functions, with anything between their calls.
    if "\n}" in between or _MAY_END_IT.search(between):
        return False
    return _SENT_TO_BACKGROUND.match(between) is not None
