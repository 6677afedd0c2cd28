"""Files that hold a training job which specc cannot read. Each gets a note, so that none passes for checked."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from specc.documents.load import load_documents
from specc.documents.repository import current_memory, read_inside, repository_root
from specc.findings.errors import Refusal
from specc.findings.finding import Finding
from specc.findings.input_rules import UNREAD_JOB
from specc.launchers.registry import WITHOUT_SCHEDULER, call_pattern
from specc.source.origin import Source, Span
from specc.source.patterns import regex
from specc.source.tree import Map, Node, Scalar, Seq

_OTHER_SCHEDULERS = {
    "FLUX": "Flux",
    "flux:": "Flux",
    "COBALT": "Cobalt",
    "OAR": "OAR",
    "PJM": "Fujitsu's scheduler",
    "MSUB": "Moab",
    "DSUB": "Donau",
}
_OTHER_DIRECTIVE = regex(rf"(?m)^#({'|'.join(_OTHER_SCHEDULERS)})(?=[ \t]+-)")
_HTCONDOR = regex(r"(?mi)^request_gpus(?=[ \t]*=)")
_ANY_DIRECTIVE = regex(r"(?m)^[ \t]*(#(?:SBATCH|PBS|BSUB|\$))[ \t]+-")
# A launcher with a flag after it. A bare name may be a package to install, or a word of a message.
_LAUNCHER = rf"(?<![\w.-])({call_pattern(WITHOUT_SCHEDULER)})(?:run|launch)?[\s\\,\"']+-"
_CALL = regex(_LAUNCHER)
_ONLY_MENTIONS = r"\b(?:echo|printf|install|which|grep|pkill|pgrep)\b"
_CALL_IN_SCRIPT = regex(rf"(?m)^(?:(?!{_ONLY_MENTIONS})[^#\n])*?{_LAUNCHER}(?!-?(?:version|help|[Vh])\b)")
_KIND_OF_A_JOB = regex(r"""kind["']?\s*:\s*["']?(\w+Job|AppWrapper)\b""")
_KUBEFLOW_VERSION = regex(r"""(?m)^(apiVersion| {0,4}"apiVersion"): *["']?kubeflow\.org/""")
_ROLES = regex(r"""(?m)^ +"?(\w+ReplicaSpecs)"?:""")
_OBJECT_KEYS = frozenset({"apiVersion", "kind", "metadata", "spec", "status"})
KUSTOMIZATIONS = ("kustomization.yaml", "kustomization.yml", "Kustomization")


def unread_script(source: Source) -> Finding | None:
    """For a script in which no reader found a job. None if it does not look like one either."""
    text = source.text
    if match := _OTHER_DIRECTIVE.search(text):
        return _note(Span(source, *match.span()), f"specc does not read jobs for {_OTHER_SCHEDULERS[match[1]]}")
    if match := _HTCONDOR.search(text):
        return _note(Span(source, *match.span()), "specc does not read jobs for HTCondor")
    if match := _ANY_DIRECTIVE.search(text):
        advice = "check the script that it writes: `specc validate -` reads standard input"
        return _note(Span(source, *match.span(1)), "these directives belong to a script that this one writes", advice)
    if _CALL.search(text) and (match := _CALL_IN_SCRIPT.search(text)):
        return _note(Span(source, *match.span(1)), f"specc could not follow the script as far as `{match[1]}`")
    return None


def may_hold_unread_object(text: str) -> bool:
    """A quick look, which spares most manifests the parser."""
    return "kind" in text and bool(_KIND_OF_A_JOB.search(text) or _CALL.search(text))


def unread_objects(objects: Sequence[Map]) -> Iterator[Finding]:
    """For the objects of a file that no reader took."""
    for document in objects:
        kind, version = document.text_or("kind", ""), document.text_or("apiVersion", "")
        if version and _is_training(document, kind, version):
            yield _note(kind, f"specc does not read the kind `{kind}` of `{version}`")


def scaffold(document: Map) -> Finding | None:
    """For a job whose `spec` is left to fill in. One that lost it by wrong indentation has further keys instead."""
    if "spec" not in document or set(document) - _OBJECT_KEYS:
        return None
    if document.has("spec") and document["spec"] != {}:
        return None
    return _note(document.key("spec"), "its `spec` is empty, so it is no job yet", "fill it in before you apply it")


def job_without_kind(source: Source) -> Finding | None:
    """For a file in which nothing was read, although it has the roles of a Kubeflow job."""
    roles = _ROLES.search(source.text)
    if roles is None or not _KUBEFLOW_VERSION.search(source.text):
        return None
    return _note(Span(source, *roles.span(1)), "its `kind` is missing, or is none that specc knows")


def _is_training(document: Map, kind: str, version: str) -> bool:
    wrapped = _mappings_in(document) if kind == "AppWrapper" else [document]
    if any(map(_is_of_a_training_kind, wrapped)):
        return True
    if any(_CALL.search(command) for command in _commands_in(document)):
        return True
    is_a_job = kind == "AppWrapper" or (kind.endswith("Job") and not version.startswith("batch/"))
    return is_a_job and any(key.endswith("/gpu") for holder in _mappings_in(document) for key in holder)


def _is_of_a_training_kind(document: Map) -> bool:
    is_for_training = re.search(r"kubeflow\.org/|ray\.io/|sagemaker", document.text_or("apiVersion", ""))
    return is_for_training is not None and document.text_or("kind", "").endswith("Job")


def _commands_in(document: Map) -> Iterator[str]:
    for holder in _mappings_in(document):
        if "image" in holder:
            yield " ".join([*holder.texts("command"), *holder.texts("args"), *holder.texts("source")])


def _mappings_in(node: Node) -> Iterator[Map]:
    if isinstance(node, Map):
        yield node
        for child in node.values():
            yield from _mappings_in(child)
    elif isinstance(node, Seq):
        for child in node:
            yield from _mappings_in(child)


def kustomize_patch(source: Source) -> Finding | None:
    """For a file that a kustomization in its folder, or in one above it, names as a patch."""
    if source.path is None:
        return None
    root = repository_root(source.path.parent)
    folders = [folder for folder in source.path.parents if folder.is_relative_to(root)]
    known = current_memory().patches  # a folder may hold a thousand jobs
    for folder in folders:
        if folder not in known:
            known[folder] = _patches_named_in(folder, root)
        for name in known[folder]:
            if Path(name) == source.path.relative_to(folder):
                advice = "check what it renders: `specc validate --render`"
                message = "this is a Kustomize patch and no whole job, so it was not checked"
                return UNREAD_JOB.at(source.start, message, advice, related=[(name, "named as a patch here")])
    return None


def _patches_named_in(folder: Path, root: Path) -> list[Scalar]:
    source = next(filter(None, (read_inside(folder / name, root) for name in KUSTOMIZATIONS)), None)
    try:
        documents = load_documents(source) if source else []
    except Refusal:
        return []
    names = []
    for document in documents:
        if isinstance(document, Map):
            names += [*document.texts("patchesStrategicMerge"), *document.texts("patches")]
            names += [path for entry in document.maps("patches") if (path := entry.text("path"))]
    return names


def _note(place: Span | Scalar, why: str, advice: str = "") -> Finding:
    return UNREAD_JOB.at(place, f"this job was not checked: {why}", advice)
