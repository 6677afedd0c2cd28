"""Container images for a node with no registry. They share one layer, which is Debian as it installs itself."""

import hashlib
import io
import json
import platform
import tarfile
from pathlib import Path
from typing import NamedTuple

from specc.smoke.ray_nodes import CLUSTER_DESCRIPTION, PATIENCE

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}

# KubeRay's probes call `wget`, with the address as the last word.
_WGET = rb"""#!/bin/bash
[[ ${@: -1} =~ :([0-9]+)(/.*) ]] && exec 3<>"/dev/tcp/127.0.0.1/${BASH_REMATCH[1]}" || exit
printf 'GET %s HTTP/1.0\r\nHost: localhost\r\n\r\n' "${BASH_REMATCH[2]}" >&3
exec cat <&3
"""
_FOR_RAY = {"/usr/local/bin/wget": _WGET, f"/root/{CLUSTER_DESCRIPTION}": b"{}"}


class Image(NamedTuple):
    name: str
    env: dict = {}  # noqa: RUF012
    command: tuple = ()
    programs: dict = {}  # noqa: RUF012 - further executable files: their content by path


def of_environment(name, environment):
    """An image that has a framework's environment. The node mounts that into every container."""
    variables = environment.variables | {"PATH": f"{environment.bin}:{SYSTEM_PATH}"}
    if (environment.bin / "ray").exists():
        return Image(name, variables | PATIENCE | {"HOME": "/root"}, programs=_FOR_RAY)
    return Image(name, variables)


def folders_of(environment):
    """What a container needs of this machine in order to use the environment."""
    base_python = environment.python.resolve().parent.parent
    own = [environment.bin.parent]
    own += [Path(link.read_text().strip()) for link in own[0].glob("lib/python*/site-packages/base.pth")]
    # The layer has the same release of Debian's own Python.
    return own if base_python == Path("/usr") else [*own, base_python]


def write_archive(path, root_layer, images):
    """In the format of `docker save`."""
    with root_layer.open("rb") as layer:
        root_digest = hashlib.file_digest(layer, "sha256").hexdigest()
    manifest = []
    with tarfile.open(path, "w") as archive:
        archive.add(root_layer, "root.tar")
        for number, image in enumerate(images):
            own_layer = _layer(image.programs)
            config = {
                "architecture": _ARCHITECTURES[platform.machine()],
                "os": "linux",
                "config": {
                    "Env": [f"{name}={value}" for name, value in ({"PATH": SYSTEM_PATH} | image.env).items()],
                    "Cmd": list(image.command),
                },
                "rootfs": {
                    "type": "layers",
                    "diff_ids": [f"sha256:{root_digest}", f"sha256:{hashlib.sha256(own_layer).hexdigest()}"],
                },
            }
            _add(archive, f"{number}.tar", own_layer)
            _add(archive, f"{number}.json", json.dumps(config).encode())
            layers = ["root.tar", f"{number}.tar"]
            manifest.append({"Config": f"{number}.json", "RepoTags": [image.name], "Layers": layers})
        _add(archive, "manifest.json", json.dumps(manifest).encode())


def _layer(programs):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as layer:
        _add(layer, "etc/image", b"")
        for path, content in programs.items():
            _add(layer, path.lstrip("/"), content, mode=0o755)
    return data.getvalue()


def _add(archive, name, content, mode=0o644):
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode = len(content), mode
    archive.addfile(entry, io.BytesIO(content))
