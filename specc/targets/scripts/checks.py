"""Settings that a script cannot express."""

import math
from collections.abc import Callable, Container, Iterator

from specc.findings.errors import Refusal
from specc.findings.finding import WARNING, Finding
from specc.findings.wording import shortened
from specc.frameworks import FRAMEWORKS
from specc.model.quantity import Quantity, parse_quantity
from specc.model.workload import Directive
from specc.source.tree import Map, Scalar, stitch
from specc.spec.model import RoleSpec, SecretValue, Spec
from specc.spec.project import PROJECT_FILE
from specc.spec.rules import CONFLICTING_SETTINGS, IGNORED_SETTING, UNSUPPORTED_SETTING
from specc.targets.base import Roles
from specc.targets.keys import NO_ELASTICITY, NO_PREEMPTION, ONE_GROUP_OF_NODES, ignored, refused, supported
from specc.targets.scripts import containers, supervision
from specc.targets.scripts.body import is_mpi, reaches_nodes_by_itself
from specc.targets.scripts.code import check_code

_BASHS_OWN = ("UID", "EUID", "PPID", "RANDOM", "SECONDS", "LINENO", "SHELLOPTS", "BASHOPTS", "_")


# What holds for every target that writes a script with `body`, and then for every scheduler among them.
SCRIPT_KEYS = {
    **supported("run", "setup", "launch", "workdir", "env", "processes_per_node", "retries", "timeout", "roles", "mpi"),
    **supported("resources.gpu", "resources.cpu", "resources.memory", "files", "git", "launch_args"),
    "worker_sets": ONE_GROUP_OF_NODES,
    "preemptible": NO_PREEMPTION,
    "elastic": NO_ELASTICITY,
    "namespace": ignored("only Kubernetes has namespaces"),
    "annotations": ignored("only Kubernetes has annotations"),
}
SCHEDULER_KEYS = {
    **SCRIPT_KEYS,
    **supported("nodes", "queue", "priority", "notify", "resources.extra"),
    "labels": ignored("the scheduler has no labels"),
    "image": ignored(
        "the job runs on the nodes themselves, unless the cluster has `container`", standard_finding=False
    ),
    "resources.shm_size": ignored("a job uses its node's own `/dev/shm`", standard_finding=False),
    "args": refused("no image's entrypoint runs that could take them", standard_finding=False),
    "volumes": refused(
        "only a `host` folder is taken, and only at its own path unless the cluster has `container`",
        standard_finding=False,
    ),
}


def own_or_site(spec: Spec, key: str) -> Scalar | None:
    """A setting of the target's own section: the spec's, or else the cluster's."""
    return spec.settings.map(spec.target).text(key) or spec.cluster.settings.map(spec.target).text(key)


def queue_of(spec: Spec) -> Scalar | None:
    return spec.settings.text("queue") or spec.cluster.settings.map(spec.target).text("queue")


def cores_of(role: RoleSpec) -> int | None:
    """Schedulers hand out whole cores."""
    cores = role.resources.cpu.request or role.resources.cpu.limit
    amount = parse_quantity(cores) if cores else None
    return math.ceil(amount) if amount else None


def memory_of(role: RoleSpec) -> Quantity | None:
    """A scheduler ends a job that outgrows what it reserved, so the limit counts."""
    size = role.resources.memory.most
    return parse_quantity(size) if size else None


def in_directive(value: Scalar, forbidden: dict[str, str]) -> str:
    """A value for a directive. `forbidden` has the characters that it cannot carry, each with the reason."""
    for character in value:
        reason = "a directive is one line of plain text" if not character.isprintable() else forbidden.get(character)
        if reason:
            message = f"`{shortened(value)}` cannot stand in a directive, because of {character!r}: {reason}"
            raise Refusal(UNSUPPORTED_SETTING.at(value, message, "write it without that character"))
    return stitch(('"', value, '"'), value.at) if any(character in value for character in " '#") else value


def raw_directives(spec: Spec, prefix: str, read: Callable[[Scalar], Directive], derived: Container[str]) -> list[str]:
    """The cluster's and then the spec's own directives. None may replace one that is `derived`."""
    lines: list[str] = []
    for section in (spec.cluster.settings.map(spec.target), spec.settings.map(spec.target)):
        for text in section.texts("directives"):
            if not text.isprintable() or not text.startswith("-"):
                message = f"`{shortened(text)}` is not one directive"
                raise Refusal(
                    UNSUPPORTED_SETTING.at(text, message, f"write one line that starts with `-`, with no `{prefix}`")
                )
            line = stitch((prefix, " ", text), text.at)
            for option in read(line).options.given:
                if option.name in derived:
                    message = f"specc derives `{option.flag}` from the spec"
                    advice = "remove it, and set `name`, `nodes`, `processes_per_node` or `resources`"
                    raise Refusal(CONFLICTING_SETTINGS.at(text, message, advice))
            lines.append(line)
    return lines


def check_for_scripts(spec: Spec, roles: Roles, *, through_bash: bool) -> Iterator[Finding]:
    """`through_bash`: a shell of specc's own holds the job's variables."""
    if is_mpi(spec) and "ssh" in (mpi := spec.settings.map("mpi")):
        yield IGNORED_SETTING.at(mpi.key("ssh"), f"`{spec.target}` starts its ranks without ssh")
    yield from _check_variables(roles, _variables_of_script(spec, roles, through_bash))
    yield from _check_commands(spec, roles)
    yield from _check_helpers(spec, roles)
    yield from check_code(spec)


def _variables_of_script(spec: Spec, roles: Roles, through_bash: bool) -> list[str]:
    """The names that the script or its shell sets."""
    names: list[str] = []
    if through_bash:
        names += _BASHS_OWN
    if through_bash and spec.retries.value:
        names += ("attempt", "status")
    if sum(role.replicas.value for role in roles) > 1:
        names += supervision.reserved_variables(spec)
    if driver := FRAMEWORKS[spec.framework].driver:
        names += ("hosts", "port", *driver.variables)
    return names


def _check_variables(roles: Roles, taken: list[str]) -> Iterator[Finding]:
    sources: dict[str, SecretValue] = {}
    for role in roles:
        for name, value in role.env.items():
            if isinstance(value, SecretValue) and sources.setdefault(name, value)[:2] != value[:2]:
                message = f"a script takes `{name}` from its environment, so two roles cannot have different ones"
                yield UNSUPPORTED_SETTING.at(value, message, "give the two variables different names")
            elif name in taken:
                message = f"the script or its shell sets `{name}` itself, so this value would be lost"
                yield UNSUPPORTED_SETTING.at(value, message, "remove it, or give it another name")
            elif isinstance(value, Scalar) and "\0" in value:
                yield UNSUPPORTED_SETTING.at(value, f"no variable can hold the NUL character in `{name}`")


def _check_commands(spec: Spec, roles: Roles) -> Iterator[Finding]:
    for role in roles:
        run = role.run if isinstance(role.run, tuple) else (role.run,)
        for word in (spec.setup, *run, *role.args):
            if word and "\0" in word:
                yield UNSUPPORTED_SETTING.at(word, "no command can hold a NUL character")


def _check_helpers(spec: Spec, roles: Roles) -> Iterator[Finding]:
    for helper in roles[1:]:
        if helper.resources.gpus.value:
            message = f"on `{spec.target}` the `{helper.name}` runs beside the workers, and gets no GPU of its own"
            yield UNSUPPORTED_SETTING.at(helper.resources.gpus, message, "remove it")
        elif "resources" in helper.settings:
            message = f"on `{spec.target}` the `{helper.name}` shares what the training nodes reserve"
            yield IGNORED_SETTING.at(helper.settings.key("resources"), message)


def check_for_schedulers(spec: Spec, roles: Roles) -> Iterator[Finding]:
    yield from check_for_scripts(spec, roles, through_bash=True)
    for role in roles:
        if size := role.resources.shm_size:
            yield IGNORED_SETTING.at(size, f"on `{spec.target}` a job uses its node's own `/dev/shm`")
        for name, amount in role.resources.extra.items():
            if "/" in name:
                message = f"`{name}` is a Kubernetes resource, which `{spec.target}` does not know"
                yield UNSUPPORTED_SETTING.at(amount, message, "use the site's own name for it, through `overrides`")
    if containers.runtime_of(spec) is None:
        yield from _check_without_container(spec, roles)
        return
    yield from containers.check(spec, roles)
    if reaches_nodes_by_itself(spec, roles):
        message = "`run` starts the job's processes itself, so specc cannot put each into the `image`"
        advice = "remove `launch: manual` and the launcher, or remove `image` and start the container in `run`"
        yield UNSUPPORTED_SETTING.at(spec.settings.key("launch"), message, advice)


def _check_without_container(spec: Spec, roles: Roles) -> Iterator[Finding]:
    sections: list[Map] = [spec.settings, *(role.settings for role in roles)]
    for section in sections:
        if "image" in section:
            message = f"`image` has no effect on `{spec.target}`: the job runs on the nodes themselves"
            advice = f"`setup` can load its software, or the cluster's `container` in {PROJECT_FILE} can run the image"
            # The job does differ. It is no error only because such specs have always compiled.
            yield IGNORED_SETTING.at(section.key("image"), message, advice, severity=WARNING)
    for role in roles:
        for volume in role.volumes:
            if volume.kind != "host" or volume.source.rstrip("/") != volume.path.rstrip("/"):
                message = f"`{spec.target}` mounts nothing, so the job would not find this at `{volume.path}`"
                advice = "use the path that the nodes have, or remove the volume for this cluster through `overrides`"
                yield UNSUPPORTED_SETTING.at(volume.path, message, advice)
            elif volume.read_only:
                yield IGNORED_SETTING.at(volume.path, f"on `{spec.target}` the folder's own permissions apply")
