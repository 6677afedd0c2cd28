"""The first guess: a Kubernetes job in the plain keys of a spec."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from specc.errors import Refusal
from specc.frameworks import FRAMEWORKS
from specc.importer import launchers
from specc.importer.lift_pods import is_live, pod_settings
from specc.importer.original import Original
from specc.importer.outcome import CHANGED, Data, Difference, Draft
from specc.importer.patches import beyond, common, merged
from specc.importer.trial import Trial
from specc.importer.words import present, run_setting, without_shell
from specc.importer.workloads import duration, framework_of, name_of
from specc.source.tree import Map, Scalar, as_data
from specc.targets.kubernetes.lifeline import without_lifeline
from specc.targets.kubernetes.write_jobs import KUEUE_PRIORITY, KUEUE_QUEUE
from specc.workload.launchers import Launch
from specc.workload.model import Container, Role
from specc.workload.platform import Duty, Transport

_SPEC_ROLES = ("launcher", "master", "worker", "scheduler", "server", "ps", "evaluator")
_IDLES = re.compile(
    r"(\S*sh -c )?(while (true|:); do sleep \w+( & wait)?; done|sleep (infinity|inf|\d{3,}d)|tail -f /dev/null);?"
)
_SSHD = re.compile(r"/usr/sbin/sshd -De(?: -f (/\S+))?")


class Guess(NamedTuple):
    settings: Data
    rewritten: Collection[str]  # roles whose command is now specc's own
    differences: list[Difference]

    @property
    def has_own_launcher(self) -> bool:
        return self.settings.get("launch") != "manual"


def guess(original: Original, trial: Trial) -> Guess:
    settings = _job_settings(original, trial)
    _add_pods(settings, original, trial)
    settings = merged(settings, original.kind.settings(original.job))
    waiting, differences = _add_waiting_commands(settings, original)
    running = {name: role for name, role in original.roles.items() if not _waits(role, original)}
    if lifted := _lifted_launcher(settings, original, running, trial):
        return Guess(merged(settings, lifted.settings), {*waiting, *running}, differences + lifted.differences)
    _add_commands(settings, running)
    _spare_helpers(settings, original)
    return Guess(
        settings | present(launch="manual" if FRAMEWORKS[settings["framework"]].launcher else ""), waiting, differences
    )


def section_of(settings: Data, role: str) -> Data:
    group: Data = settings.setdefault("roles" if role in _SPEC_ROLES else "worker_sets", {})
    section: Data = group.setdefault(role, {})
    return section


def has_live_command(container: Container) -> bool:
    entry = container.document or Map()
    return any(is_live(word, container) for key in ("command", "args") for word in entry.texts(key))


def _trainers(original: Original) -> dict[str, Role]:
    return {name: role for name, role in original.roles.items() if role.duty in (Duty.MASTER, Duty.WORKER)}


def _job_settings(original: Original, trial: Trial) -> Data:
    job, trainers = original.job, _trainers(original)
    first = next(iter(trainers.values()), None)
    per_node = first and (first.slots or first.declared_processes or first.processes)
    framework = framework_of(job)
    metadata = job.documents[0].map("metadata")
    settings = {"version": 1, "name": name_of(job.name or metadata.text_or("generateName", "")), "framework": framework}
    settings |= present(
        target=job.target,
        **trial.placement,
        namespace=job.namespace,
        nodes=sum(role.replicas.value or 1 for name, role in trainers.items() if name in _SPEC_ROLES),
        processes_per_node=FRAMEWORKS[framework].launcher and per_node and per_node.value,
        retries=_retries(original),
        timeout=job.deadline and job.deadline.value and duration(job.deadline.value),
        mpi=present(implementation=job.mpi and str(job.mpi)),
    )
    templates = [role.pod.template or Map() for role in original.roles.values()]
    alike = common(
        [
            present(workdir=role.pod.main.workdir, priority=template.map("spec").text("priorityClassName"))
            for role, template in zip(original.roles.values(), templates, strict=True)
        ]
    )
    for key in ("labels", "annotations"):
        # A label that only the job has stays off its pods, where it could make a Service select them.
        on_pods = common([as_data(template.map("metadata", key)) for template in templates])
        alike[key] = {
            name: value
            for name, value in on_pods.items()
            if not name.startswith("specc.io/")
            and metadata.map(key).get(name, None if name.startswith("kueue.") else value) == value
        }
    queueing = trial.cluster.settings.text("queueing")
    if queueing == "kueue":
        alike["priority"] = metadata.map("labels").text(KUEUE_PRIORITY) if queueing in job.platform.queueing else None
    if queueing in job.platform.queueing and (queueing == "kueue") == (KUEUE_QUEUE in metadata.map("labels")):
        alike["queue"] = job.queue
    return settings | present(**alike)


def has_limit(original: Original) -> bool:
    *parents, key = original.kind.limit.split(".")
    return original.job.documents[0].map(*parents).has(key)


def _retries(original: Original) -> int:
    job = original.job
    limit = job.retries.value if job.retries and has_limit(original) else None
    if not limit or (len(job.documents) > 2):
        return 0
    if not job.platform.restarts_need_limit:
        return limit
    # These operators count restarts in place, and fail the job as they reach the limit.
    return limit - 1 if any(role.restart == "OnFailure" for role in job.roles) else 0


def _add_pods(settings: Data, original: Original, trial: Trial) -> None:
    """What all roles share goes to the top level. The rest is spelt out for each role, to be pruned later."""
    pods = {
        name: pod_settings(role, trial.cluster, original.kind.own_variables) for name, role in original.roles.items()
    }
    training = [pods[name] for name in _trainers(original)]
    images = [pod.get("image") for pod in (*training, *pods.values())] + [
        role.pod.main.image for role in original.job.roles
    ]
    shared = {key: common([pod.get(key, {}) for pod in pods.values()], 0) for key in ("env", "volumes", "kubernetes")}
    selectors = [pod.get("kubernetes", {}).get("node_selector", {}) for pod in training]
    shared["kubernetes"].pop("node_selector", None)
    sizes = [pod.get("resources", {}) for pod in training] or [{}]
    resources = {key: value for key, value in sizes[0].items() if all(key in other for other in sizes)}
    resources |= present(extra=common([each.get("extra", {}) for each in sizes]))
    settings |= present(image=next(filter(None, images), None), resources=resources, **shared)
    if selector := common(selectors):
        settings["kubernetes"] = {"node_selector": selector, **shared["kubernetes"]}
    for name, role in original.roles.items():
        inherited = (
            {key: settings.get(key, {}) for key in shared} if role.duty in (Duty.MASTER, Duty.WORKER) else shared
        )
        own = beyond(pods[name], present(**inherited))
        if name not in _SPEC_ROLES:
            own |= present(nodes=role.replicas.value, processes_per_node=role.slots and role.slots.value)
        elif role.duty is Duty.SERVER:
            own["replicas"] = role.replicas.value
        if len(pods) > 1 or role.duty is not Duty.WORKER:
            section_of(settings, name).update(own)


def _spare_helpers(settings: Data, original: Original) -> None:
    """A role with a command of its own gets no limit on CPU or memory that it did not have."""
    trainers = _trainers(original)
    helpers = [section_of(settings, name) for name in original.roles if name not in trainers]
    for key in ("cpu", "memory"):
        if any(key not in helper.get("resources", {}) for helper in helpers):
            settings.get("resources", {}).pop(key, None)


def _waits(role: Role, original: Original) -> bool:
    return role.duty is Duty.WORKER and original.job.platform.transport is not None


def _add_waiting_commands(settings: Data, original: Original) -> tuple[set[str], list[Difference]]:
    """Returns the roles that now wait in specc's own way."""
    rewritten, differences = set(), []
    for name, role in original.roles.items():
        if not _waits(role, original) or not role.pod.main.argv:
            continue
        line = " ".join(" ".join(role.pod.main.command and role.pod.main.argv).split())
        over_ssh = original.job.platform.transport is Transport.SSH
        if over_ssh and (sshd := _SSHD.fullmatch(line)) and sshd[1]:
            settings["mpi"] = merged(settings["mpi"], {"ssh": {"config": sshd[1]}})
        elif not over_ssh and _IDLES.fullmatch(line):
            rewritten.add(name)
            differences += [Difference(CHANGED, f"it waits for ranks with `sleep`, not `{line}`", name)] * (
                line != "sleep infinity"
            )
        elif name in _SPEC_ROLES:
            section_of(settings, name).update(_command(role.pod.main))
    return rewritten, differences


def _command(container: Container) -> Data:
    if has_live_command(container):
        return {}
    if container.command:
        return {"run": run_setting(container.argv[without_lifeline(container.argv) :])}
    return present(args=[str(word) for word in container.args])


def _add_commands(settings: Data, roles: Mapping[str, Role]) -> None:
    commands = {name: _command(role.pod.main) for name, role in roles.items()}
    # A role cannot opt out of the top-level command.
    if commands and all(commands.values()):
        settings |= next((commands[name] for name in roles if roles[name].trains), next(iter(commands.values())))
    for name, command in commands.items() if len(commands) > 1 else ():
        section_of(settings, name).update(command)


def _lifted_launcher(settings: Data, original: Original, running: Mapping[str, Role], trial: Trial) -> Draft | None:
    job, heads = original.job, [role.pod.main for role in running.values()]
    if not heads or not heads[0].command or any(each.argv != heads[0].argv for each in heads):
        return None
    head, trainers = heads[0], list(_trainers(original).values())
    words = without_shell(head.argv)
    launch = launchers.launch_of(words)
    if launch is None or len(trainers) != len(job.trainers) or not trainers:
        return None
    if has_live_command(head) and (launch.spans_nodes or any(is_live(word, head) for word in launch.program)):
        return None

    def line_for(more: Data) -> Launch | None:
        try:
            compiled = trial.compile(merged(settings, more)).workload.roles[0].pod.main
        except Refusal:
            return None
        gained = compiled.env.keys() - head.env.keys() - set(original.kind.own_variables)
        return None if gained else launchers.launch_of(compiled.argv)

    nodes = sum(role.replicas.value or 1 for role in trainers)
    if launch.spans_nodes:
        if not (job.mpi or launchers.implementation_of(launch)) or not all(role.slots for role in trainers):
            return None
        slots = [(role.slots.value or 0, role.replicas.value or 0) for role in trainers if role.slots]
        lifted = launchers.lifted_mpi(
            launch,
            max(each for each, _ in slots),
            sum(each * count for each, count in slots),
            line_for,
            lambda name: all(_sees_the_same(head, role.pod.main, name) for role in trainers),
        )
    else:
        counts = {role.processes.value if role.processes else None for role in trainers}
        meets = nodes == 1 or job.elastic or "PET_MASTER_ADDR" in (*job.platform.reserved_variables, *head.env)
        lifted = (
            launchers.lifted_torchrun(launch, counts.pop(), nodes, line_for) if meets and len(counts) == 1 else None
        )
    if lifted and words is not head.argv and len(head.argv) == 3 and words != head.argv:
        lifted.differences.append(Difference(CHANGED, f"the launcher starts without `{head.argv[0]} -c`"))
    return lifted


def _sees_the_same(head: Container, rank: Container, name: Scalar | str) -> bool:
    """Whether forwarding a variable leaves the ranks what their own container says."""
    own, other = (each.env[name].value if name in each.env else "" for each in (head, rank))
    return own == other and (head.image == rank.image or name in head.env)
