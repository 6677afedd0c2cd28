"""How `files` and `git` get into a pod: a ConfigMap of the run's own, and an init container that checks out."""

import base64
import json
from collections.abc import Iterator
from typing import NamedTuple

from specc.findings.finding import Finding
from specc.findings.input_rules import MISSING_KEY
from specc.source.patterns import regex
from specc.source.tree import Map, mapping, scalar, stitch
from specc.spec.expand import slug
from specc.spec.model import RoleSpec, Spec
from specc.spec.rules import CONFLICTING_SETTINGS, UNSUPPORTED_SETTING
from specc.spec.shipping import BAD_FILE, USE_GIT, ShippedFile
from specc.targets.base import Draft, Roles
from specc.targets.kubernetes.references import escaped

FILES_VOLUME = "specc-files"
_WORK, _SECRET = "specc-work", "specc-git"
# Argo CD and `kubectl apply` keep an object's JSON in an annotation, and those may have 256 KiB in all.
_MOST_JSON_BYTES = 250 * 1024
_CONTROL_CHARACTER = regex("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")

CHECKOUT = """\
# Checks out the commit $2 of the repository $1. $3 is the folder of the credentials, if there are any.
command -v git >/dev/null || { echo "this image has no git: name one that has in git.image" >&2; exit 127; }
export HOME=. GIT_TERMINAL_PROMPT=0 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_COUNT=2 CREDENTIALS="$3"
export GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0='*' GIT_CONFIG_KEY_1=credential.helper GIT_CONFIG_VALUE_1=
if [ -n "$3" ]; then
  GIT_CONFIG_VALUE_1='!f() { for key in username password; do echo "$key=`cat "$CREDENTIALS/$key"`"; done; }; f'
fi
git init --quiet . && git fetch --quiet --depth 1 "$1" "$2" && git checkout --quiet --force "$2"
"""
# ssh refuses a key that others can read, or that lacks its last newline. The copy stays in this container.
# A plain sshd passes on too little for git to ask for one commit, so the last resort is to fetch all branches and tags.
CHECKOUT_OVER_SSH = """\
# Checks out the commit $2 of the repository $1, with the key and the known hosts in the folder $3.
for program in git ssh; do
  command -v $program >/dev/null || { echo "this image has no $program: name one that has in git.image" >&2; exit 127; }
done
for key in ssh-privatekey known_hosts; do
  [ -s "$3/$key" ] || { echo "the Secret in git.secret has no key $key" >&2; exit 1; }
done
identity=`mktemp` && { cat "$3/ssh-privatekey"; echo; } >"$identity" || exit
export HOME=. GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0='*'
export GIT_SSH_COMMAND="ssh -F /dev/null -i $identity -o IdentitiesOnly=yes -o BatchMode=yes \\
  -o StrictHostKeyChecking=yes -o UserKnownHostsFile=$3/known_hosts -o GlobalKnownHostsFile=/dev/null"
git init --quiet . && git ls-remote "$1" HEAD >/dev/null || exit
git fetch --quiet --depth 1 "$1" "$2" 2>/dev/null || git fetch --quiet --tags "$1" '+refs/heads/*:refs/remotes/origin/*'
git checkout --quiet --force "$2"
"""


class PodCode(NamedTuple):
    """What a pod needs in order to have the job's code."""

    volumes: list[Draft]
    mounts: list[Draft]
    init_containers: list[Draft]


def code_for_pod(spec: Spec, role: RoleSpec, volume_per_file: bool) -> PodCode:
    """`volume_per_file` is for a kind that mounts a volume only once."""
    code = PodCode([], [], [])
    git = spec.settings.map("git")
    needs_folder = git or (spec.files and not spec.settings.has("workdir"))
    if needs_folder and not _has_volume_at_workdir(spec, role):
        code.volumes.append({"name": _WORK, "emptyDir": {}})
        code.mounts.append({"name": _WORK, "mountPath": spec.workdir})
    if git:
        code.init_containers.append(_checkout_container(spec, role, git))
    if git.has("secret"):
        code.volumes.append({"name": _SECRET, "secret": {"secretName": git["secret"]}})
    files = _by_key(spec)
    groups = {FILES_VOLUME: files}
    if volume_per_file:
        groups = {f"{FILES_VOLUME}-{number}": {key: files[key]} for number, key in enumerate(files)}
    for volume, own_files in groups.items():
        if own_files:
            code.volumes.append(_files_volume(spec, volume, own_files))
        # A mount of its own makes each a plain file, and leaves the folders around it writable.
        for key, file in own_files.items():
            path = stitch((str(spec.workdir).rstrip("/"), "/", file.path), file.path.at)
            code.mounts.append(mapping(file.path.at, {"name": volume, "mountPath": path, "subPath": key}))
    return code


def _has_volume_at_workdir(spec: Spec, role: RoleSpec) -> bool:
    return any(volume.path.rstrip("/") == str(spec.workdir).rstrip("/") for volume in role.volumes)


def _checkout_container(spec: Spec, role: RoleSpec, git: Map) -> Draft:
    repo = git.text_or("repo", "")
    arguments = [CHECKOUT_OVER_SSH if _is_over_ssh(repo) else CHECKOUT, "specc-git", repo, git.text_or("commit", "")]
    mounts: list[Draft] = [{"name": _WORK, "mountPath": spec.workdir}]
    if git.has("secret"):
        arguments.append("/run/specc-git")
        mounts.append({"name": _SECRET, "mountPath": "/run/specc-git", "readOnly": True})
    # A quota wants every container to ask. An init container that asks for as much as the main one costs nothing.
    cpu, memory = role.resources.cpu, role.resources.memory
    resources = {
        "requests": {"cpu": cpu.request, "memory": memory.request},
        "limits": {"cpu": cpu.limit, "memory": memory.limit},
    }
    container = {
        "name": "specc-git",
        "image": git.text("image") or role.image,
        "command": ["sh", "-c", *map(escaped, arguments)],
        "workingDir": spec.workdir,
        "resources": resources,
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "volumeMounts": mounts,
    }
    return mapping(git.at, container)


def _is_over_ssh(repo: str) -> bool:
    return not repo.startswith(("https://", "http://", "git://", "file://"))


def _files_volume(spec: Spec, name: str, files: dict[str, ShippedFile]) -> Draft:
    source: Draft = {"name": _config_map_name(spec)}
    if any(file.is_executable for file in files.values()):
        modes = {key: 0o755 if file.is_executable else 0o644 for key, file in files.items()}
        source["items"] = [{"key": key, "path": key, "mode": mode} for key, mode in modes.items()]
    return {"name": name, "configMap": source}


def _by_key(spec: Spec) -> dict[str, ShippedFile]:
    """A ConfigMap's keys take few characters, so the number is what keeps them apart."""
    return {f"{slug(file.path)[-60:].strip('-') or 'file'}.{number}": file for number, file in enumerate(spec.files)}


def _config_map_name(spec: Spec) -> str:
    return stitch((spec.name, "-files"), spec.at)


def config_maps(spec: Spec) -> list[Draft]:
    """The one that holds the job's `files`, if it has any."""
    if not spec.files:
        return []
    metadata = {"name": _config_map_name(spec), "namespace": spec.namespace, "labels": spec.settings.map("labels")}
    fields = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "immutable": True, **_contents(spec)}
    return [mapping(spec.settings.key("files").at, fields)]


def _contents(spec: Spec) -> Draft:
    texts, binaries = {}, {}
    for key, file in _by_key(spec).items():
        if file.text is None or _CONTROL_CHARACTER.search(file.text):
            binaries[key] = scalar(base64.b64encode(file.content).decode(), file.path.at)
        else:
            texts[key] = file.text
    return {"data": texts, "binaryData": binaries}


def check_code(spec: Spec, roles: Roles) -> Iterator[Finding]:
    if spec.files and (size := _json_size(_contents(spec))) > _MOST_JSON_BYTES:
        message = (
            f"as a ConfigMap these files take {size // 1024} KiB, and Argo CD can apply {_MOST_JSON_BYTES // 1024} KiB"
        )
        yield BAD_FILE.at(spec.settings.key("files"), message, USE_GIT)
    repo = spec.settings.map("git").text("repo")
    if repo is None:
        return
    if repo.startswith("file://"):
        yield UNSUPPORTED_SETTING.at(repo, "a pod has no local repository", "give its `https://` or ssh address")
    elif _is_over_ssh(repo) and not spec.settings.map("git").has("secret"):
        advice = "set `git.secret` to a Secret with the keys `ssh-privatekey` and `known_hosts`"
        yield MISSING_KEY.at(repo, "a pod has no ssh key of its own", advice)
    if any(_has_volume_at_workdir(spec, role) for role in roles):
        message = f"each pod checks out into `{spec.workdir}`, where the spec also mounts a volume"
        yield CONFLICTING_SETTINGS.at(spec.settings.key("git"), message, "choose another `workdir`")


def _json_size(contents: Draft) -> int:
    text = json.dumps(contents, separators=(",", ":"), ensure_ascii=False)
    # Go writes each of these as an escape of six characters.
    return len(text.encode()) + 5 * sum(map(text.count, "<>&\u2028\u2029"))
