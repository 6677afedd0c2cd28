"""A container around the launcher's line, as `image`, `volumes` and `workdir`."""

import re

from specc.findings.wording import shortened
from specc.importer.node_lines import StaysManual
from specc.importer.scripts.plain.references import names_in
from specc.importer.scripts.plain.replay import Step
from specc.launchers import pyxis
from specc.model.behaviour import ContainerCall
from specc.model.launch import Launch
from specc.model.options import Option
from specc.model.workload import Workload
from specc.source.tree import Scalar
from specc.spec.project import Cluster
from specc.targets.importing.outcome import CHANGED, Data, Difference, Draft
from specc.targets.importing.values import present, spelling_of

_OF_PYXIS = (*pyxis.SWITCHES.split(), *pyxis.WITH_VALUE.split())
_OF_THE_NODE = re.compile(r"(APPTAINER|SINGULARITY|ENROOT|PYXIS|SRUN)\w*|(LD_LIBRARY_|PYTHON)?PATH|PWD|HOME")
_MOUNT = re.compile(r"(/[^:]*)(?::(/[^:]*)(:ro|:rw)?)?")


def container_of(job: Workload, launch: Launch, cluster: Cluster) -> Draft:
    """Has no settings for a line that runs on the nodes themselves."""
    call = next((each.container for each in job.roles[0].behaviour.programs if each.launch is launch), None)
    of_pyxis = launch.inside.options.all(*_OF_PYXIS) if launch.inside else []
    if call is None and not of_pyxis:
        return Draft({}, [])
    if call and (of_pyxis or call.is_engine):
        raise StaysManual(f"`{call.word}` stands before the launcher")
    if call is None:
        return _draft("pyxis", of_pyxis, {}, cluster)
    if _action_of(call, job) == "run":
        raise StaysManual(
            f"`{call.word} run` goes through the image's run script, and specc's `apptainer exec` does not"
        )
    image = {"image": _apptainer_image(_known(call.options.rest[0]))}
    draft = _draft("apptainer", _apptainer_options(call), image, cluster)
    if call.word != "apptainer":
        draft.differences.append(Difference(CHANGED, f"`{call.word}` is now `apptainer`, which the nodes must have"))
    return draft


def _action_of(call: ContainerCall, job: Workload) -> str:
    """Returns `exec` or `run`, whichever follows the runtime's name."""
    lines = [command.words for script in job.roles[0].behaviour.scripts for command in script.commands]
    for words in lines:
        for position, word in enumerate(words):
            if word is call.word:
                return next((each for each in words[position:] if each in ("exec", "run")), "exec")
    return "exec"


def _draft(runtime: str, options: list[Option], image: Data, cluster: Cluster) -> Draft:
    if cluster.settings.text("container") != runtime:
        raise StaysManual(f"the line runs in a container: import it for a cluster with `container: {runtime}`")
    settings = image | _settings(options, cluster)
    if "image" not in settings:
        raise StaysManual("the line names no image")
    differences = [Difference(CHANGED, f"specc writes the container's flags, for `{runtime}` and the job's GPUs")]
    if "workdir" not in settings:
        differences.append(Difference(CHANGED, "the container mounts the submission folder, and starts in it"))
    return Draft(settings, differences)


def setup_in_container(steps: list[Step], settings: Data) -> list[Difference]:
    """A spec's `setup` runs in each container, where the script's ran on the node. So it may only set variables."""
    for step in steps:
        names = names_in(step.statement.text)
        is_for_srun = any(name.startswith("SLURM_") for name in step.changed)
        if step.runs_a_program or is_for_srun or any(map(_OF_THE_NODE.fullmatch, names | step.changed)):
            text = shortened(step.statement.text)
            raise StaysManual(f"`{text}` is for the node, and the cluster's `host_setup` does not have it")
    if re.search(r"(?m)^(exec|trap) ", settings.get("setup", "")):
        raise StaysManual("the script handles the line's output on the node, and `setup` runs in the container")
    if not settings.keys() & {"setup", "env"}:
        return []
    return [Difference(CHANGED, "the script's variables are set in each container, and win over the image's")]


def _apptainer_image(word: str) -> str:
    if word.startswith(("docker://", "/", ".")) or "://" in word:
        return word.removeprefix("docker://")
    return f"./{word}"


def _apptainer_options(call: ContainerCall) -> list[Option]:
    return [option for option in call.options.given if option.name not in ("nv", "rocm", "no-eval")]


def _settings(options: list[Option], cluster: Cluster) -> Data:
    settings: Data = {}
    volumes: Data = {}
    for option in options:
        if option.name == "container-image":
            settings["image"] = _known(option.value).removeprefix("docker://").replace("#", "/")
        elif option.name in ("container-workdir", "pwd") and option.value.startswith("/"):
            settings["workdir"] = _known(option.value)
        elif option.name in ("container-mounts", "bind"):
            volumes.update(map(_volume, _known(option.value).split(",")))
        elif option.flag not in cluster.settings.texts("container_flags"):
            raise StaysManual(f"`{spelling_of(option)}` is not among the cluster's `container_flags`")
    return settings | present(volumes=volumes)


def _volume(mount: str) -> tuple[str, Data]:
    parts = _MOUNT.fullmatch(mount)
    if parts is None:
        raise StaysManual(f"`volumes` cannot say `{mount}`")
    return parts[2] or parts[1], present(host=parts[1], read_only=parts[3] == ":ro")


def _known(value: Scalar) -> str:
    if not value.known:
        raise StaysManual(f"the container's `{value}` is known only when the script runs")
    return str(value)
