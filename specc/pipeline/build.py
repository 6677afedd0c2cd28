"""A variant's settings to a Spec and its roles, with the derived placeholders filled in."""

from collections.abc import Iterator

from specc.findings.errors import Refusal
from specc.frameworks import FRAMEWORKS
from specc.model.counts import Number
from specc.pipeline.placement import target_for
from specc.source.tree import Map, Node, Scalar, scalar
from specc.spec.durations import seconds_of
from specc.spec.expand import Variant
from specc.spec.model import RoleSpec, Spec
from specc.spec.placeholders import AT_RUN_TIME, DERIVED, check_growth, fill, placeholders_in
from specc.spec.roles import number_in, run_of
from specc.spec.rules import BAD_PLACEHOLDER
from specc.spec.schema.check import check_settings
from specc.targets import load_target

_CODE_FOLDER = "/work"


def build_spec(variant: Variant, target: str | None = None) -> Spec:
    """Makes the Spec of one job. `target` takes the place of the spec's own."""
    if variant.shipment.findings:
        raise Refusal(*variant.shipment.findings)
    settings = variant.settings
    if variant.has_placeholders:
        settings = _with_derived_values(variant, target)
    return _spec(variant, settings, target)


def _with_derived_values(variant: Variant, target: str | None) -> Map:
    """Fills in the placeholders that depend on the job's size, such as `${{ world_size }}`."""
    settings = variant.settings
    used = list(placeholders_in(settings))
    if not used:
        return settings
    for size in _size_settings(settings):
        for _, text in placeholders_in(size):
            raise Refusal(BAD_PLACEHOLDER.at(text, f"`{text}` is derived from this very setting"))
    # The sizes come from the roles, and the roles need a whole spec. Any value will do for that first build.
    draft = _spec(variant, fill(settings, dict.fromkeys((*DERIVED, *AT_RUN_TIME), "1")), target)
    trainers = [role for role in load_target(draft.target).roles(draft) if role.trains]
    values = _derived_values(trainers)
    for name, text in used:
        if name not in (*values, *AT_RUN_TIME):
            raise Refusal(BAD_PLACEHOLDER.at(text, f"`{name}` is not the same on every training node"))
    if findings := list(check_growth(used, {name: len(value) for name, value in values.items()})):
        raise Refusal(*findings)
    return fill(_with_run_time_values(settings, draft, used, values), values)


def _with_run_time_values(settings: Map, draft: Spec, used: list[tuple[str, Scalar]], derived: dict[str, str]) -> Map:
    """The sizes go in first, so that a list's words are quoted as they end up."""
    late = [text for name, text in used if name in AT_RUN_TIME]
    if not late:
        return settings
    from specc.pipeline.run_time_values import with_run_time_values

    sizes = {name: value for name, value in derived.items() if name != "dollar"}
    return with_run_time_values(fill(settings, sizes), draft, late[0])


def _size_settings(settings: Map) -> Iterator[Node]:
    """The settings from which the derived placeholders come."""
    sections = [settings]
    for group in ("roles", "worker_sets"):
        sections += [settings.map(group, name) for name in settings.map(group)]
    for section in sections:
        yield from (section[key] for key in ("nodes", "processes_per_node") if key in section)
        if gpu := section.map("resources").get("gpu"):
            yield gpu


def _derived_values(trainers: list[RoleSpec]) -> dict[str, str]:
    values = {
        "dollar": "$",  # filled in last, so that `${{ dollar }}{{` stays as text
        "nodes": str(sum(role.replicas.value for role in trainers)),
        "world_size": str(sum(role.replicas.value * role.processes.value for role in trainers)),
    }
    if len(gpus := {role.resources.gpus.value for role in trainers}) == 1:
        count = gpus.pop()
        values |= {"gpus_per_node": str(count), "gpu_ids": ",".join(map(str, range(count)))}
    return values


def _spec(variant: Variant, settings: Map, target: str | None) -> Spec:
    if variant.has_placeholders and (findings := check_settings("spec", settings)):
        raise Refusal(*findings)
    identity = variant.identity
    name = scalar(identity.name, identity.stem.at)
    framework = settings.text_or("framework", "")
    timeout = settings.text("timeout")
    return Spec(
        identity=identity,
        name=name,
        framework=framework,
        target=target_for(settings, variant.cluster, target),
        cluster=variant.cluster,
        nodes=number_in(settings, "nodes", Number(1, name.at)),
        retries=number_in(settings, "retries", Number(0, name.at)),
        timeout=Number(seconds_of(timeout), timeout.at) if timeout else None,
        one_process=FRAMEWORKS[framework].launcher is None and FRAMEWORKS[framework].driver is None,
        run=run_of(settings.get("run")),
        manual=settings.text("launch") == "manual",
        setup=settings.text("setup"),
        workdir=_workdir(variant, settings),
        settings=settings,
        files=variant.shipment.files,
    )


def _workdir(variant: Variant, settings: Map) -> Scalar | None:
    """The image's own is not known, so a container that gets code also gets a folder for it."""
    brings_code = variant.shipment.files or settings.has("git")
    if brings_code and not settings.has("workdir") and variant.cluster.system in ("kubernetes", "docker"):
        return scalar(_CODE_FOLDER, settings.at)
    return settings.text("workdir")
