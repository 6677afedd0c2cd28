"""What each pod runs, as `run`, `args` and `mpi`."""

import re
from collections.abc import Sequence

from specc.findings.errors import Refusal
from specc.importer import launchers, node_lines
from specc.importer.elastic_lines import settings_of_elastic_line
from specc.importer.manifests.guess_pods import has_live_command, is_live
from specc.importer.manifests.original import SPEC_ROLES, Original, section_of
from specc.importer.patches import merged
from specc.importer.trial import Trial
from specc.importer.words import run_setting, without_shell
from specc.launchers.mpirun import has_open_mpi_flags
from specc.model.launch import Launch
from specc.model.platform import Platform, Transport
from specc.model.workload import Container, Role, Workload
from specc.targets.importing.outcome import CHANGED, Data, Difference, Draft
from specc.targets.importing.values import present, value_or_zero

_IDLES = re.compile(
    r"(\S*sh -c )?(while (true|:); do sleep \w+( & wait)?; done|sleep (infinity|inf|\d{3,}d)|tail -f /dev/null);?"
)
_SSHD = re.compile(
    r"/usr/sbin/sshd -De( -h \S+/id_rsa -o StrictModes=no)?( -f (?P<config>/\S+))?( -p (?P<port>[1-9][0-9]{0,3}))?"
)


def add_waiting_commands(settings: Data, original: Original) -> tuple[set[str], list[Difference]]:
    """Gives a command to each worker that waits for ranks. Returns the names of those that now use specc's own."""
    rewritten, differences = set(), []
    for name, role in original.roles.items():
        if name in original.running:
            continue
        replacement = _specc_waits_alike(role.pod.main, original.job.platform)
        if replacement is not None:
            rewritten.add(name)
            settings.update(merged(settings, replacement.settings))
            differences += [difference._replace(role=name) for difference in replacement.differences]
        elif name in SPEC_ROLES and role.pod.main.argv:
            section_of(settings, name).update(_command(role.pod.main))
    return rewritten, differences


def _specc_waits_alike(worker: Container, platform: Platform) -> Draft | None:
    """The settings with which specc's own waiting command does what the worker's does. None if it cannot."""
    over_ssh = platform.transport is Transport.SSH
    if not worker.argv:
        # What the operator would run does what specc's own command does. An image's entrypoint may do more.
        return Draft({}, []) if over_ssh or platform.idle_command else None
    if not worker.command:
        return None
    line = " ".join(" ".join(worker.argv).split())
    if over_ssh:
        return _sshd_settings(line)
    if line == "sleep infinity":
        return Draft({}, [])
    if _IDLES.fullmatch(line):
        return Draft({}, [Difference(CHANGED, f"it waits for ranks with `sleep`, not `{line}`")])
    return None


def _sshd_settings(line: str) -> Draft | None:
    sshd = _SSHD.fullmatch(line)
    if sshd is None:
        return None
    ssh = present(config=sshd["config"], port=int(sshd["port"] or 0))
    return Draft({"mpi": present(ssh=ssh)}, [])


def add_commands(settings: Data, original: Original) -> None:
    """Gives each role its original command, word for word."""
    commands = {name: _command(role.pod.main) for name, role in original.running.items()}
    # A role cannot opt out of the top-level command.
    if commands and all(commands.values()):
        settings |= next(commands[name] for name in (*original.trainers, *commands) if name in commands)
    if len(commands) > 1:
        for name, command in commands.items():
            section_of(settings, name).update(command)


def _command(container: Container) -> Data:
    if has_live_command(container):
        return {}
    if container.command:
        return {"run": run_setting(container.argv)}
    return present(args=[str(word) for word in container.args])


def settings_from_launcher(settings: Data, original: Original, trial: Trial) -> Draft | None:
    """The settings with which specc writes the launcher line itself. None if its line would not do the same."""
    head, trainers = _container_with_shared_command(original), list(original.trainers.values())
    if head is None or not trainers or len(trainers) != len(original.job.trainers):
        return None
    if elastic := _elastic_settings(settings, head, original, trial):
        return Draft(elastic, [])
    launch = launchers.launch_of(without_shell(head.argv)) or _line_in_shell(trainers[0])
    if launch is None or _needs_the_kubelet(launch, head, original):
        return None

    def line_for(more: Data) -> Launch | None:
        try:
            compiled = trial.compile(merged(settings, more)).workload.roles[0]
        except Refusal:
            return None
        gained = compiled.pod.main.env.keys() - head.env.keys() - set(original.kind.own_variables)
        return None if gained else launchers.launch_of(compiled.pod.main.argv) or _written_line(compiled)

    convert = _mpirun if launch.spans_nodes else _node_line
    converted = convert(original.job, head, trainers, launch, line_for)
    if converted and launch.words != head.argv and "launch" not in converted.settings:
        converted.differences.append(Difference(CHANGED, f"the launcher starts without `{head.argv[0]} -c`"))
    return converted


def _elastic_settings(settings: Data, head: Container, original: Original, trial: Trial) -> Data | None:
    guess = settings_of_elastic_line(original.job)
    if guess is None:
        return None
    try:
        compiled = trial.compile(merged(settings, guess)).workload.roles[0]
    except Refusal:
        return None
    return guess if compiled.pod.main.argv == head.argv else None


def _line_in_shell(role: Role) -> Launch | None:
    """The line of `bash -c "accelerate launch --machine_rank $RANK …"`, if the program's own words need no shell."""
    words, launches = role.pod.main.argv, role.behaviour.launches
    if len(words) != 3 or words[1] != "-c" or len(launches) != 1 or launches[0].spans_nodes:
        return None
    is_literal = all(word.known for word in launches[0].program) and not re.search(r"[*?~]", words[2])
    return launches[0] if is_literal and node_lines.is_only_the_line(words[2], launches[0]) else None


def _written_line(role: Role) -> Launch | None:
    return next((launch for launch in role.behaviour.launches if not launch.spans_nodes), None)


def _container_with_shared_command(original: Original) -> Container | None:
    """Arguments without a command do not count: the image's entrypoint may prepare the launcher."""
    containers = [role.pod.main for role in original.running.values()]
    if containers and containers[0].command and all(each.argv == containers[0].argv for each in containers):
        return containers[0]
    return None


def _needs_the_kubelet(launch: Launch, head: Container, original: Original) -> bool:
    """Whether the line holds a `$(NAME)` that specc's own line would not have filled in."""
    if not launch.spans_nodes:
        return any(is_live(word, head) for word in launch.program)
    own_references = [f"$({name})" for name in original.kind.own_variables]
    return any(is_live(word, head) and word not in own_references for word in head.argv)


def _mpirun(
    job: Workload, head: Container, trainers: Sequence[Role], launch: Launch, line_for: launchers.LineFor
) -> Draft | None:
    def is_harmless(name: str) -> bool:
        """Whether forwarding a variable leaves the ranks what their own container says."""
        containers = [head, *(role.pod.main for role in trainers)]
        if name not in head.env:
            return all(name not in each.env and each.image == head.image for each in containers)
        return all(name in each.env and each.env[name].value == head.env[name].value for each in containers)

    slots = [value_or_zero(role.slots) for role in trainers]
    if not all(slots) or not (job.mpi or has_open_mpi_flags(launch)):
        return None
    ranks = sum(each * value_or_zero(role.replicas) for each, role in zip(slots, trainers, strict=True))
    return launchers.settings_from_mpirun(launch, max(slots), ranks, line_for, is_harmless)


def _node_line(
    job: Workload, head: Container, trainers: Sequence[Role], launch: Launch, line_for: launchers.LineFor
) -> Draft | None:
    nodes = sum(role.replicas.value or 1 for role in trainers)
    counts = {role.processes.value if role.processes else None for role in trainers}
    nodes_meet = nodes == 1 or job.elastic or "PET_MASTER_ADDR" in (*job.platform.reserved_variables, *head.env)
    if not nodes_meet or len(counts) != 1:
        return None
    return launchers.settings_from_node_line(launch, trainers[0], nodes, line_for)
