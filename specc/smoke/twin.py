"""Puts a trainer in place of a job's `run`, for a run on this machine or for a twin that tests the real cluster."""

import json
import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

from specc.frameworks.process import words_of
from specc.pipeline.build import build_spec
from specc.shell.commands import PYTHON
from specc.smoke.trainers import RANK_CHECKS, trainer_path
from specc.smoke.trainers.rank_checks import digest
from specc.source.tree import Map, Scalar, mapping, number, scalar, sequence, stitch
from specc.spec.expand import Variant
from specc.spec.model import TWIN_SUFFIX, RoleSpec, Spec
from specc.spec.shipping import Shipment
from specc.targets import load_target

_TIMEOUT = 3600  # of the whole job, with its image to pull
_DEADLINE = 600  # of one rank, from its start: a hang must not hold GPUs for long
# `setup`, modules and launchers add to these, so on a rank they only have to be there.
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH", "PYTHONPATH")


def twin_of(spec: Spec) -> Spec:
    """Returns the job `<name>-smoke`, which has the same image, placement and GPUs, and fails if it trains wrongly."""
    stem = stitch((spec.identity.stem, TWIN_SUFFIX), spec.at)
    spec = spec._replace(identity=spec.identity._replace(stem=stem))
    roles = roles_of(spec)
    on_gpus = all(role.resources.gpus.value for role in roles if role.trains)
    expected = _twin_expectation(spec, roles, on_gpus)
    program = ["-c", RANK_CHECKS.read_text(), json.dumps(expected), trainer_path(spec.framework).read_text()]
    settings = with_run(spec, [_interpreter(spec), *program, *trainer_arguments(roles, on_gpus)])
    settings = needing_every_node(settings, spec.nodes.value)
    settings.pop("retries", None)
    if spec.timeout is None or spec.timeout.value > _TIMEOUT:
        settings["timeout"] = scalar(f"{_TIMEOUT}s", spec.at)
    return rebuilt(spec, settings)


def _twin_expectation(spec: Spec, roles: Sequence[RoleSpec], on_gpus: bool) -> dict[str, Any]:
    # `setup` may change any variable that it names.
    changed_by_setup = [name for role in roles for name in role.env if name in (spec.setup or "")]
    expected = expectation(spec, on_gpus, unknown=(*_SEARCH_PATHS, *changed_by_setup))
    expected.update(judges_itself=True, deadline=_DEADLINE)
    if any(patch.map("pod", "spec").flag("hostNetwork") for role in roles for patch in role.patches):
        expected["counts_hosts"] = False  # such pods take their node's name, and two may share a node
    return expected


def needing_every_node(settings: Map, nodes: int) -> Map:
    """Keeps an elastic job from starting without its slowest node, and from hiding a failure by a restart."""
    result, elastic = without(settings, "elastic"), settings.map("elastic")
    if elastic.has("min_nodes") and nodes > 1:
        at = elastic.at
        result["elastic"] = mapping(at, {"min_nodes": number(nodes, at), "restarts": number(0, at)})
    return result


def roles_of(spec: Spec) -> tuple[RoleSpec, ...]:
    return load_target(spec.target).roles(spec)


def rebuilt(spec: Spec, settings: Map) -> Spec:
    """Builds the same job from other settings."""
    shipment = Shipment(spec.files if "files" in settings else ())
    variant = Variant(spec.identity, spec.cluster, settings, has_placeholders=False, shipment=shipment)
    return build_spec(variant, spec.target)


def expectation(spec: Spec, on_gpus: bool, unknown: Collection[str] = ()) -> dict[str, Any]:
    """Returns what the ranks are checked against. It comes from the spec, never from the output that is under test.

    The variables in `unknown` have to reach the ranks, and may have any value there.
    """
    roles = roles_of(spec)
    trainers = [role for role in roles if role.trains]
    by_role = {role.name: _role_expectation(role, unknown) for role in trainers}
    ranks_per_gpu = 0
    if on_gpus:
        ranks_per_gpu = max(math.ceil(role.processes.value / role.resources.gpus.value) for role in trainers)
    named_hosts = {}
    if any(role.name == "launcher" and not role.trains for role in roles):
        named_hosts[f"{spec.name}-launcher"] = 0  # both kinds of MPIJob give their launcher this host name
    return {
        "world_size": sum(role["ranks"] for role in by_role.values()),
        "roles": by_role,
        "counts_hosts": True,
        "named_hosts": named_hosts,
        "ranks_per_gpu": ranks_per_gpu,
        "judges_itself": False,
        "deadline": 0,
    }


def _role_expectation(role: RoleSpec, unknown: Collection[str]) -> dict[str, Any]:
    digests: dict[str, str | None] = dict.fromkeys(role.env)
    for name, value in role.env.items():
        if isinstance(value, Scalar) and name not in unknown:
            digests[name] = digest(value)
    return {"ranks": role.replicas.value * role.processes.value, "per_host": role.processes.value, "env": digests}


def trainer_arguments(roles: Sequence[RoleSpec], on_gpus: bool) -> list[str]:
    arguments = []
    if any(role.name == "server" for role in roles):
        arguments += ["--kv-store", "dist_sync"]
    if on_gpus:
        arguments.append("--gpu")
    return arguments


def with_run(spec: Spec, words: Sequence[str]) -> Map:
    """Returns the settings with these words as `run`, under specc's own launcher, and with no other command."""
    settings = in_every_section(spec.settings, _without_commands)
    if spec.manual:
        settings = without(settings, "launch")
    settings["run"] = sequence(spec.at, (scalar(word, spec.at) for word in words))
    return settings


def in_every_section(settings: Map, change: Callable[[Map], Map]) -> Map:
    """Applies `change` to the top level, and to each role and worker set."""
    result = change(settings)
    for group in ("roles", "worker_sets"):
        if sections := settings.map(group):
            result[group] = mapping(sections.at, {name: change(sections.map(name)) for name, _ in sections.entries()})
    return result


def without(section: Map, *keys: str) -> Map:
    """Returns a copy of the section that lacks these keys."""
    return mapping(section.at, {key: value for key, value in section.items() if key not in keys})


def _without_commands(section: Map) -> Map:
    """Removes every command from a section, including those in its Kubernetes patches."""
    result = without(section, "run", "args")
    if "kubernetes" not in section:
        return result
    patches = without(section.map("kubernetes"))
    if "container" in patches:
        patches["container"] = without(patches.map("container"), "command", "args")
    pod = patches.map("pod", "spec")
    if containers := pod.maps("containers"):
        kept = sequence(pod.at, map(_without_main_command, containers))
        patches["pod"] = mapping(pod.at, {**patches.map("pod"), "spec": mapping(pod.at, {**pod, "containers": kept})})
    result["kubernetes"] = patches
    return result


def _without_main_command(container: Map) -> Map:
    if "image" in container:  # a container with an image of its own is a sidecar
        return container
    return without(container, "command", "args")


def _interpreter(spec: Spec) -> str:
    """Returns the Python that the job itself names, since that is where its framework is installed."""
    words = words_of(spec.run) if spec.run else None
    for word in words or ():
        if PYTHON.fullmatch(word.rpartition("/")[2]):
            return word
    return "python3"
