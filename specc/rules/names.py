"""Names of jobs, containers and labels, with the suffixes that operators add to them."""

import re
from collections.abc import Iterator

from specc.findings import ERROR, NOTE, Finding, Rule
from specc.rules.base import Context, check
from specc.source.edits import Replace
from specc.source.tree import Map
from specc.wording import shortened
from specc.workload.model import Workload

INVALID_NAME = Rule("invalid-name", ERROR, "Kubernetes or the scheduler does not take this name")
NAME_TOO_LONG = Rule("name-too-long", ERROR, "A job's name is too long once the operator adds its suffixes")
NO_ROOM_FOR_REVISION = Rule("no-room-for-revision", NOTE, "A job's name leaves no room for a rerun's suffix")
WRONG_CONTAINER_NAME = Rule("wrong-container-name", ERROR, "The operator looks for a container of another name")
INVALID_LABEL = Rule("invalid-label", ERROR, "Kubernetes does not take this label or annotation")
RESERVED_NAME = Rule("reserved-name", ERROR, "The operator uses this name or path for something of its own")

_DNS_LABEL = re.compile(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_JOB_NAME = re.compile(r"[a-z]([-a-z0-9]*[a-z0-9])?")
_LABEL_VALUE = re.compile(r"([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?", re.ASCII)
_LABEL_KEY = re.compile(r"([a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?", re.ASCII)
_LONGEST_REVISION = "-r99"


@check
def job_name(job: Workload, context: Context) -> Iterator[Finding]:
    name, limit = job.name, job.name_limit
    if job.platform.system != "kubernetes":
        return
    if name is None:
        if not job.documents[0].map("metadata").has("generateName"):
            yield INVALID_NAME.at(job.documents[0].map("metadata"), "the job has no `name`", "add `metadata.name`")
    elif not _JOB_NAME.fullmatch(name):
        yield INVALID_NAME.at(
            name, f"`{shortened(name)}` {_fault_in(name)}, and it goes into host names", _better(name)
        )
    elif limit and len(name) > limit.length:
        message = f"`{shortened(name, 80)}` has {len(name)} characters, and {limit.length} fit, because {limit.reason}"
        yield NAME_TOO_LONG.at(name, message, f"shorten it by {len(name) - limit.length}")
    elif limit and context.compiled and len(re.sub(r"-r\d+$", "", name) + _LONGEST_REVISION) > limit.length:
        message = (
            f"`{name}` has {len(name)} of {limit.length} characters, which leaves no room for `{_LONGEST_REVISION}`"
        )
        yield NO_ROOM_FOR_REVISION.at(name, message, "shorten it before its first run, since a new name is a new run")
    if job.namespace and not _DNS_LABEL.fullmatch(job.namespace):
        yield INVALID_NAME.at(job.namespace, f"`{shortened(job.namespace)}` is no namespace", _better(job.namespace))


def _fault_in(name: str) -> str:
    if stray := re.search(r"[^-a-z0-9]", name):
        return f"holds `{stray[0]}`"
    return "ends with `-`" if name[:1].isalpha() else "does not start with a letter"


def _better(name: str) -> str:
    better = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")
    return f"write `{shortened(better if better[:1].isalpha() else f'job-{better}'.rstrip('-'))}`"


@check
def container_names(job: Workload, context: Context) -> Iterator[Finding]:
    wanted = job.platform.container
    for role in job.roles:
        pod = role.pod
        if pod.template is None or not pod.containers:
            continue
        # ChainerJob names a lone container itself.
        named_by_operator = len(pod.containers) == 1 and job.platform.names_lone_container
        for container in pod.containers + pod.init_containers:
            if container.name is None and not named_by_operator:
                yield INVALID_NAME.at(container, "this container has no `name`", f"add `name: {wanted or 'main'}`")
            elif container.name is not None and not _DNS_LABEL.fullmatch(container.name):
                yield INVALID_NAME.at(
                    container.name, f"`{shortened(container.name)}` is no container name", _better(container.name)
                )
        if wanted and (name := pod.main.name) and name != wanted:
            message = f"a {job.platform.title} needs a container named `{wanted}` in each role, not `{name}`"
            fix = Replace(name, wanted) if len(pod.containers) == 1 else None
            yield WRONG_CONTAINER_NAME.at(name, message, f"write `name: {wanted}`", fix=fix)


@check
def labels(job: Workload, context: Context) -> Iterator[Finding]:
    templates = [role.pod.template for role in job.roles if role.pod.template]
    for holder in (*job.documents, *templates):
        metadata = holder.map("metadata")
        for section in (metadata.map("labels"), holder.map("spec", "nodeSelector")):
            yield from _check_keys(section)
            for value in section.text_entries().values():
                if not _LABEL_VALUE.fullmatch(value):
                    advice = "use at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end"
                    yield INVALID_LABEL.at(value, f"`{shortened(value)}` cannot be a label's value", advice)
        yield from _check_keys(metadata.map("annotations"))


def _check_keys(section: Map) -> Iterator[Finding]:
    for key in section:
        if not _LABEL_KEY.fullmatch(key):
            advice = "use at most 63 letters, digits, `-`, `_` and `.`, after an optional `example.com/`"
            yield INVALID_LABEL.at(section.key(key), f"`{shortened(key)}` cannot be a key here", advice)


@check
def reserved_names(job: Workload, context: Context) -> Iterator[Finding]:
    platform = job.platform
    for role in job.roles:
        for volume in role.pod.template.map("spec").maps("volumes") if role.pod.template else ():
            if (name := volume.text("name")) and name in platform.reserved_volumes:
                yield RESERVED_NAME.at(name, f"the operator adds a volume named `{name}` itself", "choose another name")
        for mount in role.pod.main.mounts:
            if mount.path.rstrip("/") in platform.reserved_mounts:
                yield RESERVED_NAME.at(
                    mount.path, f"the operator mounts its own files at `{mount.path}`", "choose another path"
                )
    for other in context.neighbours if job.name else ():
        kind, name = other.text("kind"), other.map("metadata").text("name")
        if name and any(kind == taken and name == f"{job.name}{suffix}" for taken, suffix in platform.reserved_objects):
            message = f"the operator creates the {kind} `{name}` for this job, and stops if it exists"
            yield RESERVED_NAME.at(name, message, f"rename the {kind}", related=[(job.name, "the job")])
