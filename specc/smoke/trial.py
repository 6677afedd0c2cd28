"""Turns a spec into a trial: the job as it runs on this machine, with a note for each way in which the two differ."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from specc.findings.errors import Unusable
from specc.findings.wording import counted, listed
from specc.frameworks import FRAMEWORKS
from specc.frameworks.mpi import implementation_of
from specc.frameworks.pytorch import PYTORCH, launcher_of
from specc.frameworks.ray import RAY
from specc.launchers.accelerate import ACCELERATE
from specc.launchers.deepspeed import DEEPSPEED
from specc.launchers.registry import call_pattern
from specc.launchers.torchrun import TORCHRUN
from specc.pipeline.build import build_spec
from specc.pipeline.jobs import Job, compile_spec
from specc.smoke import ray_nodes
from specc.smoke.environments import RECIPES, Environment, environment_for, own_environment
from specc.smoke.implementations import OPEN_MPI_4, Mpi, mpi_for
from specc.smoke.machine import OWN_VARIABLES, Machine, has_module, program_in, visible_gpus
from specc.smoke.pod_network import why_no_pod_network
from specc.smoke.scaling import scaled_down, size_of
from specc.smoke.trainers import RANK_CHECKS, TRAINERS, trainer_path
from specc.smoke.twin import expectation, in_every_section, rebuilt, roles_of, trainer_arguments, with_run, without
from specc.source.tree import Map, mapping, scalar, sequence
from specc.spec.expand import Variant
from specc.spec.model import Spec
from specc.targets import load_target
from specc.targets.base import ManifestTarget
from specc.targets.scripts.containers import runtime_of


class Options(NamedTuple):
    """The flags of `specc smoke` that change what runs."""

    target: str | None = None
    own_command: bool = False
    max_processes: int = 4
    python: str | None = None
    open_mpi: int | None = None  # its release; None is 4, or the one in `python`


class Trial(NamedTuple):
    """A job that is ready to run on this machine."""

    job: Job
    text: str  # the manifest or script that runs, which a test may make differ from `job.text`
    machine: Machine
    expected: dict[str, Any] | None  # what the ranks are checked against; None leaves that to the job itself
    scaled_from: tuple[int, int] | None  # nodes and processes
    notes: tuple[str, ...]
    mpi: Mpi | None = None


def trial_of(variant: Variant, options: Options, folder: Path) -> Trial:
    """Scales the job down, finds its environment and compiles it. `folder` is empty, and belongs to this run."""
    if sys.platform != "linux":
        raise Unusable(f"`specc smoke` runs on Linux, and this is {sys.platform}: use a container or a CI job")
    whole = build_spec(variant, options.target)
    spec = scaled_down(variant, options.target, options.max_processes)
    notes = _scaling_notes(whole, spec)
    gpus = _gpus_for(spec, notes)
    own = _own_environment(spec, options)
    mpi = mpi_for(spec, options.open_mpi, own, options.own_command, notes)
    environment = own or environment_for(_recipe_for(spec, mpi), gpu=bool(gpus))
    machine = Machine(environment, folder, options.own_command, gpus, _hosts_are_separate(spec, mpi, options, notes))
    machine.prepare()
    if spec.framework == RAY.name:
        machine = machine._replace(overrides=ray_nodes.node_variables(folder, options.own_command, bool(gpus)))
    spec = _without_site_settings(spec, notes)
    spec = rebuilt(spec, _for_this_machine(spec, machine, mpi, notes))
    expected = expectation(spec, on_gpus=bool(gpus))
    if not gpus and any(role.resources.gpus.value for role in roles_of(spec)):
        spec = _on_cpus(spec)
    if not options.own_command:
        notes += _replaced_commands(spec)
        trainer = spec.framework if own else _trainer_for(spec, mpi, notes)
        has_gpu_build = own is not None or RECIPES[_recipe_for(spec, mpi)].trains_on_gpu
        spec = _with_trainer(spec, trainer, expected, _trains_on_gpus(machine, has_gpu_build, notes))
    job, _ = compile_spec(spec)
    scaled_from = None if size_of(whole) == size_of(spec) else size_of(whole)
    return Trial(job, job.text, machine, expected, scaled_from, tuple(notes), mpi)


def _recipe_for(spec: Spec, mpi: Mpi | None) -> str:
    if mpi and mpi.recipe:
        return mpi.recipe
    if spec.framework == PYTORCH.name and _calls_another_launcher(spec):
        return "launchers"
    return spec.framework


def _calls_another_launcher(spec: Spec) -> bool:
    """Says whether a PyTorch job needs accelerate or DeepSpeed, for specc's line or for one of its own."""
    if not spec.manual or spec.run is None:
        return launcher_of(spec) is not TORCHRUN
    text = spec.run if isinstance(spec.run, str) else " ".join(spec.run)
    return re.search(rf"(?<![\w-])({call_pattern((ACCELERATE, DEEPSPEED))})", text) is not None


def _with_trainer(spec: Spec, trainer: str, expected: dict[str, Any], on_gpus: bool) -> Spec:
    """Returns the job with a trainer in place of its `setup` and `run`."""
    words = ["python", str(RANK_CHECKS), json.dumps(expected), str(trainer_path(trainer))]
    settings = with_run(spec, [*words, *trainer_arguments(roles_of(spec), on_gpus)])
    # The spec's own flags may name files that only the image has.
    settings = without(settings, "launch_args")
    if launcher_of(spec) is DEEPSPEED:
        settings["launch_args"] = sequence(spec.at, [scalar("--no_local_rank", spec.at)])
    return rebuilt(spec, without(settings, "setup"))


def _hosts_are_separate(spec: Spec, mpi: Mpi | None, options: Options, notes: list[str]) -> bool:
    needs_them = mpi.title if mpi and mpi != OPEN_MPI_4 else ""
    if spec.framework == RAY.name:
        ray_nodes.require_own_network()
        needs_them = "Ray"
    if needs_them:
        if options.own_command:
            notes.append(f"your command had no network beyond the job's hosts, since {needs_them} needs their own")
        return True
    # A user's command may need the machine's network, and a scheduler's stand-ins know only loopback.
    if options.own_command or not isinstance(load_target(spec.target), ManifestTarget):
        return False
    if reason := why_no_pod_network():
        notes.append(f"the pods shared this machine's name and loopback: {reason}")
    return reason is None


def _trainer_for(spec: Spec, mpi: Mpi | None, notes: list[str]) -> str:
    if spec.framework == "horovod" and mpi and mpi != OPEN_MPI_4:
        notes.append(f"Horovod is built for Open MPI 4 here, so the plain MPI trainer ran under {mpi.title}")
        return "mpi"
    return spec.framework


def _trains_on_gpus(machine: Machine, has_gpu_build: bool, notes: list[str]) -> bool:
    if not machine.gpus:
        return False
    if not has_gpu_build:
        notes.append("each rank ran a kernel on its GPU, and trained on the CPU: --python names a build for GPUs")
    if not has_module(machine.environment, "cupy"):
        notes.append("whether each rank has a GPU of its own was not checked: that takes CuPy")
    return has_gpu_build


def _scaling_notes(whole: Spec, spec: Spec) -> list[str]:
    before, after = _size_in_words(whole), _size_in_words(spec)
    if before == after:
        return []
    return [f"scaled down from {before} to {after}"]


def _size_in_words(spec: Spec) -> str:
    nodes, processes = size_of(spec)
    servers = [counted(role.replicas.value, "server") for role in roles_of(spec) if role.name in ("server", "ps")]
    return " and ".join((f"{counted(processes, 'rank')} on {counted(nodes, 'node')}", *servers))


def _gpus_for(spec: Spec, notes: list[str]) -> Sequence[str]:
    """Returns the GPUs that the run gets. If it asks for some and gets none, a note says why."""
    roles = roles_of(spec)
    needed = sum(role.replicas.value * role.resources.gpus.value for role in roles)
    if not needed:
        return ()
    present = visible_gpus()
    if not present:
        reason = "this machine has none"
    elif len(present) < needed:
        reason = f"the run needs {needed} and this machine has {len(present)}, so lower --max-processes"
    elif not all(role.resources.gpus.value for role in roles if role.trains):
        reason = "only some of the training nodes ask for one"
    else:
        return present[:needed]
    notes.append(f"GPUs were not checked: {reason}")
    return ()


def _own_environment(spec: Spec, options: Options) -> Environment | None:
    if options.python is None:
        return None
    environment = own_environment(options.python)
    module = TRAINERS[spec.framework].module
    if not options.own_command and not has_module(environment, module):
        raise Unusable(f"{environment.python} has no `{module}`, which the {spec.framework} trainer needs")
    launcher = launcher_of(spec) if spec.framework == PYTORCH.name else FRAMEWORKS[spec.framework].launcher
    if launcher:
        program_in(environment, launcher.name)
    return environment


def _without_site_settings(spec: Spec, notes: list[str]) -> Spec:
    """Returns the job on a cluster that lacks what only the site's own nodes and container runtime can take."""
    if runtime_of(spec) is None:
        return spec
    notes.append(f"no container ran: this machine took the place of the image, under a stand-in for {runtime_of(spec)}")
    settings = without(spec.cluster.settings, "host_setup", "container_flags")
    return spec._replace(cluster=spec.cluster._replace(settings=settings))


def _for_this_machine(spec: Spec, machine: Machine, mpi: Mpi | None, notes: list[str]) -> Map:
    """Returns the settings without those that name something that only the image or the cluster has."""

    def without_own_variables(section: Map) -> Map:
        result = without(section)
        if "env" in section:
            result["env"] = without(section.map("env"), *OWN_VARIABLES)
        return result

    roles = roles_of(spec)
    settings = in_every_section(spec.settings, without_own_variables)
    if replaced := sorted({name for role in roles for name in role.env} & OWN_VARIABLES):
        notes.append(f"this machine's own settings took the place of {listed(replaced, 'and')}")
    if any(role.volumes for role in roles):
        notes.append("volumes were not mounted")
    if spec.brings_code:
        settings = without(settings, "files", "git")
        notes.append("no code was shipped: the job ran among this machine's own files")
    if spec.workdir:
        settings["workdir"] = scalar(str(machine.workdir), spec.workdir.at)
    if section := settings.map("mpi"):
        settings["mpi"] = without(section, "launcher")
        if mpi and mpi.implementation != implementation_of(spec):
            settings["mpi"] = without(section, "launcher", "implementation", "args")
    return settings


def _on_cpus(spec: Spec) -> Spec:
    """Where accelerate finds no GPU and is not told to use the CPU, each process trains alone."""
    if spec.framework != PYTORCH.name or not _calls_another_launcher(spec):
        return spec
    settings = without(spec.settings)
    settings["env"] = mapping(spec.at, {**settings.map("env"), "ACCELERATE_USE_CPU": scalar("true", spec.at)})
    return rebuilt(spec, settings)


def _replaced_commands(spec: Spec) -> list[str]:
    skipped = []
    if spec.setup:
        skipped.append("`setup`")
    if spec.settings.texts("launch_args"):
        skipped.append("the launcher line with `launch_args`")
    if spec.manual:
        skipped.append("the launcher line in `run`")
    skipped += [f"the command of `{role.name}`" for role in roles_of(spec) if role.has_own_command]
    return [f"{what} did not run: --own-command runs it" for what in skipped]
