"""Finds a file that a job's command needs, and that its spec forgets under `files`."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from specc.documents.repository import is_file_inside
from specc.findings.finding import Finding
from specc.model.workload import Workload
from specc.source.patterns import regex
from specc.source.tree import Scalar
from specc.spec.model import Spec
from specc.spec.shipping import UNSHIPPED_FILE

_CODE_OR_SETTINGS = (".py", ".sh", ".json", ".yaml", ".yml", ".toml")
_SEVERAL_COMMANDS = regex(r"[;&|<>`(]|\n\s*\S")
_WRITES = regex(r"(?i)--?[\w-]*(out|save|log|result|report|dump)|-o$")


def check_unshipped(spec: Spec, workload: Workload, root: Path) -> Iterator[Finding]:
    if not _has_only_its_files(spec):
        return
    shipped = {str(file.path) for file in spec.files}
    for word in _possible_inputs(workload):
        path = PurePosixPath(word)
        if path.suffix not in _CODE_OR_SETTINGS or path.is_absolute() or ".." in path.parts:
            continue
        if str(path) not in shipped and is_file_inside(root / path, root):
            message = f"`{path}` is not under `files`, so the job's working directory lacks it"
            related = [(spec.settings.key("files"), "all that the job gets")]
            yield UNSHIPPED_FILE.at(word, message, f"add `{path}` to `files`", related=related)


def _has_only_its_files(spec: Spec) -> bool:
    """Whether the job starts one command, in a folder into which nothing else can have put a file."""
    if not spec.files or any(spec.settings.has(key) for key in ("git", "workdir", "setup", "roles")):
        return False
    if spec.settings.map("kubernetes").has("pod") or spec.settings.map("kubernetes").has("container"):
        return False
    if any(path.startswith("/work") for path in spec.settings.map("volumes")):
        return False
    return not (isinstance(spec.run, Scalar) and _SEVERAL_COMMANDS.search(spec.run.replace("\\\n", "")))


def _possible_inputs(workload: Workload) -> Iterator[Scalar]:
    """The known words of the programs and their launchers, but for the value of a flag that names an output."""
    for role in workload.roles:
        lines = [command.words for command in role.behaviour.commands]
        lines += [launch.words for launch in role.behaviour.launches]
        for words in lines:
            previous = ""
            for word in words:
                flag, value = previous, word
                if len(halves := word.parts("=", 1)) == 2:
                    flag, value = halves
                if value.known and not _WRITES.match(flag):
                    yield value
                previous = "" if "=" in word else word
