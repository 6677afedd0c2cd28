"""Each `docker run` line that trains, to the container that it would start."""

import csv
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from specc.launchers.behaviour import behaviour_of_text, behaviour_of_words
from specc.launchers.surroundings import in_container
from specc.launchers.wrappers.docker import docker_options
from specc.model.behaviour import Behaviour
from specc.model.counts import Count, count_of
from specc.model.options import Options
from specc.model.platform import Platform
from specc.model.quantity import parse_quantity
from specc.model.workload import Container, JobScript, Mount, Pod, Variable, Workload
from specc.shell.commands import Command
from specc.shell.script import Script
from specc.source.origin import Origin, locate
from specc.source.patterns import regex
from specc.source.tree import Map, Scalar, mapping, scalar
from specc.targets.docker.units import docker_bytes
from specc.targets.scripts import supervision
from specc.targets.scripts.reading import Body, amounts, platform_for, read_body, roles_of

PLATFORM = Platform(title="Docker container", system="docker", script_stays_outside=True)

JOB_LABEL = "specc.io/job"
GPU_DEVICE = regex(r"/dev/nvidia[0-9]+")
_RUN = regex(r"(?:docker|podman)[\s\\]+(?:container[\s\\]+)?run\b")
_ENGINES = ("docker", "nvidia-docker", "podman")
_TRAINING = regex(r"(?<![a-z])(pre|re)?train|fine.?tun|chainer|mxnet|horovod", re.IGNORECASE)
_FRAMEWORK_IMAGE = regex(r"torch|tensorflow|deepspeed", re.IGNORECASE)
_SERVING = regex(r"serv|jupyter|notebook|tensorboard|nvidia-smi|infer|pytest", re.IGNORECASE)


def recognises(text: str) -> bool:
    return " run" in text and _RUN.search(text) is not None


def read(text: Scalar, site: Map) -> list[Workload]:
    host = behaviour_of_text(text, enters_containers=False, follows_logins=True)
    # One stands for all, so that each of a thousand lines is not compared with all the others.
    on_host = tuple(each for each in host.commands if each.is_python or each.program.endswith(".sh"))[:1]
    # A loop that retries a line gives it once for each round.
    lines = {(locate(command.words[0]), command.words): command for command in host.commands}
    jobs: list[Workload] = []
    for command in lines.values():
        if job := _read_line(text, host, on_host, command, site, is_first=not jobs):
            jobs.append(job)
    return jobs


def _read_line(
    text: Scalar, host: Behaviour, on_host: tuple[Command, ...], command: Command, site: Map, is_first: bool
) -> Workload | None:
    words = command.words[2:] if command.words[1:2] == ("container",) else command.words[1:]
    if command.program not in _ENGINES or words[:1] != ("run",):
        return None
    at, options = command.words[0].at, docker_options(words[1:])
    main = _container(options, command, at)
    gpus = _gpus(options, main, command, site, at)
    body = _body(main, gpus)
    if not _trains(options, main, body.behaviour, gpus):
        return None
    main = main._replace(limits={**main.limits, **amounts(gpu=gpus)})
    pod = Pod(at, main, gpus, (main,), shared_memory=_shared_memory(options, main, at))
    spans = any(launch.spans_nodes for launch in body.behaviour.launches)
    roles = roles_of(body, pod, _nodes(body.behaviour, at), Count(None, at) if spans else None)
    return Workload(
        at,
        "docker",
        platform_for(PLATFORM, body, main.env),
        options.value("name"),
        roles,
        script=JobScript(text, options, (command, *on_host), host=host, is_first_in_file=is_first),
    )


def _container(options: Options, command: Command, at: Origin) -> Container:
    entrypoint, cores = options.value("entrypoint"), options.value("cpus")
    limit, reserved = _bytes_given(options, "memory", at), _bytes_given(options, "memory-reservation", at)
    return Container(
        at=at,
        name=None,
        image=options.rest[0] if options.rest else None,
        command=(entrypoint,) if entrypoint else (),
        args=options.rest[1:],
        env=dict(_variables(options, command.exported)),
        requests=amounts(memory=reserved),
        limits=amounts(cpu=(parse_quantity(cores), cores.at) if cores else (None, at), memory=limit),
        mounts=tuple(_mounts(options)),
        workdir=options.value("workdir"),
        user=options.value("user"),
        env_complete=options.complete and not options.last("env-file"),
    )


def _bytes_given(options: Options, name: str, at: Origin) -> Count:
    size = options.value(name)
    return Count(docker_bytes(size), size.at) if size else Count(None, at)


def _variables(options: Options, exported: Mapping[str, Scalar]) -> Iterator[tuple[str, Variable]]:
    for option in options.all("env"):
        name, *value = option.value.parts("=", 1)
        yield name, Variable(name, value[0] if value else exported.get(name))


def _body(main: Container, gpus: Count) -> Body:
    surroundings = in_container(main, gpus)
    if main.argv[1:2] == ("-c",) and len(main.argv) == 3 and supervision.is_in(main.argv[2]):
        return read_body(main.argv[2], surroundings)
    return Body(Script(), behaviour_of_words(main.argv, surroundings), {})


def fields_of(text: str) -> list[tuple[str, str]]:
    """The pairs of a `--mount` or `--gpus` value, which Docker reads as one line of CSV."""
    try:
        row = next(csv.reader([text]), [])
    except csv.Error:
        return []
    return [(key, value) for key, _, value in (field.partition("=") for field in row)]


class _Volume(NamedTuple):
    """A volume in the terms of Kubernetes."""

    kind: str
    fields: dict[str, str]


def _mounts(options: Options) -> Iterator[Mount]:
    for option in options.all("volume", "mount", "tmpfs"):
        value = option.value
        if option.name == "mount":
            path, volume, read_only = _long_mount(value)
        else:
            path, volume, read_only = _short_mount(value, is_memory=option.name == "tmpfs")
        texts = {key: scalar(text, value.at, value.kind) for key, text in volume.fields.items()}
        place = scalar(path, value.at, value.kind) if re.search(r"[$`]", path) else scalar(path, value.at)
        yield Mount(place, mapping(value.at, {volume.kind: mapping(value.at, texts)}), read_only)


def _long_mount(value: str) -> tuple[str, _Volume, bool]:
    """The path in the container, the volume, and whether it is read-only, from `--mount`."""
    fields = dict(fields_of(value))
    source = fields.get("source") or fields.get("src") or ""
    path = fields.get("target") or fields.get("dst") or fields.get("destination") or ""
    volume = _nfs_volume(value) or _volume(source, is_memory=fields.get("type") == "tmpfs")
    return path, volume, fields.get("readonly", fields.get("ro")) in ("", "true", "1")


def _short_mount(value: str, is_memory: bool) -> tuple[str, _Volume, bool]:
    """The same, from `--volume` or `--tmpfs`."""
    # A colon inside `${A:-b}` or a command's output separates nothing.
    parts = re.findall(r"(?:\$\{[^}]*\}|\$\([^)]*\)|`[^`]*`|[^:])+", value) or [""]
    read_only = len(parts) > 2 and "ro" in parts[2].split(",")
    if is_memory or len(parts) == 1:
        return parts[0], _volume("", is_memory), read_only
    return parts[1], _volume(parts[0], is_memory), read_only


def _nfs_volume(mount: str) -> _Volume | None:
    pairs = [value.partition("=") for key, value in fields_of(mount) if key == "volume-opt"]
    settings = {name: value for name, _, value in pairs}
    server = re.search(r"addr=([^,]+)", settings.get("o", ""))
    if server is None:
        return None
    return _Volume("nfs", {"server": server[1], "path": settings.get("device", "").removeprefix(":")})


def _volume(source: str, is_memory: bool) -> _Volume:
    if not source:
        return _Volume("emptyDir", {"medium": "Memory"} if is_memory else {})
    if re.fullmatch(r"\w[\w.-]*", source):
        return _Volume("persistentVolumeClaim", {"claimName": source})
    return _Volume("hostPath", {"path": source})


def _gpus(options: Options, main: Container, command: Command, site: Map, at: Origin) -> Count:
    if request := options.value("gpus"):
        return _requested_gpus(request, site)
    devices = [option.value for option in options.all("device")]
    if numbered := [device for device in devices if GPU_DEVICE.match(device)]:
        known = options.complete and all(device.known for device in devices) and not options.last("privileged")
        return Count(len(numbered) if known else None, numbered[0].at)
    return _gpus_from_runtime(options, main, command, at)


def _gpus_from_runtime(options: Options, main: Container, command: Command, at: Origin) -> Count:
    """The GPUs of a line whose flags name none. NVIDIA's runtime takes them from a variable."""
    visible = main.env.get("NVIDIA_VISIBLE_DEVICES")
    ids = visible.value if visible else command.exported.get("NV_GPU")
    if ids and re.fullmatch(r"[0-9]+(,[0-9]+)*", ids):
        return Count(ids.count(",") + 1, ids.at)
    may_get_some = command.program == "nvidia-docker" or visible or options.last("device", "runtime", "privileged")
    return Count(None if may_get_some or not options.complete else 0, at)


def _requested_gpus(request: Scalar, site: Map) -> Count:
    fields = dict(fields_of(request))
    if not request.known or not fields:
        return Count(None, request.at)
    if "device" in fields:
        # Without its inner quotes a list falls apart, which is a finding of its own.
        is_whole = fields["device"] != "all" and not any(key.isdigit() for key in fields)
        return Count(fields["device"].count(",") + 1 if is_whole else None, request.at)
    count = fields.get("count") or next(iter(fields))
    if count == "all" and len(hosts := site.maps("nodes")) == 1:
        count = hosts[0].text_or("gpu", "").rpartition(":")[2]
    return count_of(scalar(count, request.at))


def _shared_memory(options: Options, main: Container, at: Origin) -> Count | None:
    shared = options.value("ipc") not in (None, "private", "shareable")
    if shared or any(mount.path.rstrip("/") in ("/dev/shm", "/dev") for mount in main.mounts):
        return Count(None, at)
    if size := options.value("shm-size"):
        return Count(docker_bytes(size), size.at)
    return None if options.complete else Count(None, at)


def _nodes(behaviour: Behaviour, at: Origin) -> Count:
    """A container that joins others on further hosts is one of a number that the script does not decide."""
    for launch in behaviour.launches:
        hosts = launch.options.value("host", "hostfile")
        if (launch.nodes and launch.nodes.value != 1) or (hosts and not re.fullmatch(r"localhost(:\S+)?", hosts)):
            return Count(None, at)
    return Count(1, at)


def _trains(options: Options, main: Container, behaviour: Behaviour, gpus: Count) -> bool:
    """Most containers in a repository's scripts are databases, builds and servers."""
    if behaviour.launches or any(option.value.startswith(f"{JOB_LABEL}=") for option in options.all("label")):
        return True
    command = " ".join(main.argv)
    uses_gpus = bool(gpus.value or options.last("gpus", "runtime")) or "--gpu" in command
    return _words_suggest_training(main.image or "", command, uses_gpus)


def _words_suggest_training(image: str, command: str, uses_gpus: bool) -> bool:
    if _SERVING.search(image) or (_SERVING.search(command) and not _TRAINING.search(command)):
        return False
    runs_python = ".py" in command or "python" in command
    if _TRAINING.search(f"{image} {command}"):
        return uses_gpus or runs_python
    return uses_gpus and (runs_python or _FRAMEWORK_IMAGE.search(image) is not None)
