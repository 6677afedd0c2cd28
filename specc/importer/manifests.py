"""A Kubernetes job to a spec: guess, compile, patch what differs, and account for the rest."""

from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from specc.compiler import Job
from specc.importer.align import Shape, aligned
from specc.importer.lift import Guess, guess, has_limit, section_of
from specc.importer.original import Original, prepared
from specc.importer.outcome import ADDED, CHANGED, LOST, Data, Difference, Draft
from specc.importer.patches import ABSENT, beyond, common, copy_over, keyed, merged, mismatches, patch_between, shown
from specc.importer.trial import Trial
from specc.source.tree import Map, Node, Scalar, as_data
from specc.workload.model import Role, Workload

_ALWAYS_ADDED = (
    "metadata.namespace",
    "metadata.labels.*",
    "metadata.annotations.*",
    "spec.runPolicy.schedulingPolicy.*",
)
# Where the original leaves these out, its operator fills in what specc writes.
_DEFAULTS = (
    "replicas",
    "slots",
    "slotsPerWorker",
    "backend",
    "mpiImplementation",
    "parallelism",
    "completions",
    "mainContainer",
)


def draft_of_manifest(written: Workload, trial: Trial) -> Draft:
    original = prepared(written)
    first = guess(original, trial)
    settings, differences = first.settings, [*original.differences, *first.differences]
    job = trial.compile(settings)
    # The compiled job's name for each role that the original has too.
    names = {
        spec.name: str(role.name)
        for spec, role in zip(job.roles, job.workload.roles, strict=True)
        if spec.name in original.roles
    }
    shapes = {}
    for name, role in _roles(job, names).items():
        shapes[name], found = aligned(original, name, role, name in first.rewritten)
        differences += found
    for part in ("container", "pod"):
        job = _patch_pods(settings, part, shapes, _roles(job, names), trial) or job
    frames = _frames(original.job, original, {names[name]: original.roles[name] for name in names})
    written_frames = _frames(
        job.workload, original, {str(role.name): role for role in _roles(job, names).values()}, job
    )
    for key in frames.keys() & written_frames.keys():
        differences += _align_frame(frames[key], written_frames[key], original, first)
    patches = [
        patch_between(written_frames[key], frame)
        for key, frame in frames.items()
        if key in written_frames and key != "Service"
    ]
    if patch := common(patches):
        settings = merged(settings, {"kubernetes": {"job": patch}})
    settings = trial.shortest(settings)
    differences += _renamed_roles(original, names)
    return Draft(settings, [*differences, *_left_over(original, trial.compile(settings), names, shapes, frames)])


def _roles(job: Job, names: Mapping[str, str]) -> dict[str, Role]:
    return {name: role for name in names for role in job.workload.roles if role.name == names[name]}


def _patch_pods(
    settings: Data, part: str, shapes: Mapping[str, Shape], roles: Mapping[str, Role], trial: Trial
) -> Job | None:
    def piece(shape: Shape) -> Data:
        return shape.main if part == "container" else shape.template

    patches = {name: patch_between(piece(Shape.of(role)), piece(shapes[name])) for name, role in roles.items()}
    if not any(patches.values()):
        return None
    if shared := common(list(patches.values())):
        settings.setdefault("kubernetes", {})[part] = shared
    for name, patch in patches.items():
        if own := beyond(patch, shared):
            section_of(settings, name).setdefault("kubernetes", {})[part] = own
    return trial.compile(settings)


def _frames(
    job: Workload, original: Original, roles: Mapping[str, Role], compiled: Job | None = None
) -> dict[str, Data]:
    """The job's objects without the pods of `roles`, and with those under their new names."""
    templates = {id(role.pod.template) for role in roles.values()}
    renamed = {id(role.document): name for name, role in roles.items() if name != role.name}

    def frame(node: Node) -> Any:
        if not isinstance(node, Map):
            return as_data(node)
        entries = ((key, value) for key, value in node.items() if id(value) not in templates)
        return {renamed.get(id(value), str(key)): frame(value) for key, value in entries}

    frames = {}
    documents = job.documents if compiled is None or isinstance(compiled.output, Scalar) else compiled.output
    for document in documents:
        own = next((role for role in job.roles if role.document is document.get("spec")), None)
        data = frame(document)
        if original.kind.without_pods:
            original.kind.without_pods(data)
        frames[f"{own.name} Job" if own else data["kind"]] = keyed(data)
    return frames


def _align_frame(want: Data, have: Data, original: Original, first: Guess) -> Iterator[Difference]:
    kind, job = original.kind, original.job
    allowed = [*_ALWAYS_ADDED, *kind.additions, *kind.further_additions(job, first.has_own_launcher)]
    # A limit of 0 would undo a restart policy that the original spells out.
    restarts = any(_spelt_restart(role) not in (None, "Never") for role in job.trainers or job.roles)
    restarts |= (
        any(_spelt_restart(role) not in (None, "Never") for role in job.roles) and job.platform.restarts_need_limit
    )
    allowed += [] if restarts and not has_limit(original) else [kind.limit]
    metadata, name = want["metadata"], have["metadata"]["name"]
    if (old := metadata.pop("generateName", None) or metadata.get("name")) != name and len(job.documents) == 1:
        metadata["name"] = name
        yield Difference(CHANGED, f"the name is `{name}`, not `{old}`")
    if "mainContainer" in want.get("spec", {}):
        workers = [role.pod.main.name for role in job.trainers]
        want["spec"]["mainContainer"] = (
            have["spec"]["mainContainer"] if want["spec"]["mainContainer"] in workers else want["spec"]["mainContainer"]
        )
    for path, value, wanted in list(mismatches(have, want)):
        is_allowed = any(_matches(path, pattern) for pattern in allowed) and _holds(want, path)
        if wanted is ABSENT and (is_allowed or have["kind"] == "Service"):
            copy_over(have, want, path)
            kept = path[-1] == "restartPolicy" and any(
                (role.name, role.restart) == (path[-2], value) for role in job.roles
            )
            if path[-1] not in _DEFAULTS and not kept:
                yield Difference(ADDED, shown(path[1:], value))


def _spelt_restart(role: Role) -> str | None:
    return None if role.document is None else role.document.text("restartPolicy")


def _matches(path: tuple[str, ...], pattern: str) -> bool:
    parts = pattern.split(".")
    return len(path) == len(parts) and all(map(fnmatchcase, path, parts))


def _holds(want: Data, path: tuple[str, ...]) -> bool:
    """A role that the original lacks is not made by adding its fields."""
    is_of_a_role = len(path) > 3 and path[1] not in ("runPolicy", "master")
    return not is_of_a_role or path[2] in want["spec"].get(path[1], {})


def _renamed_roles(original: Original, names: Mapping[str, str]) -> Iterator[Difference]:
    for name, new in names.items():
        if (old := original.roles[name].name) != new:
            yield Difference(CHANGED, f"`{old}` is now called `{new}`")


def _left_over(
    original: Original, job: Job, names: Mapping[str, str], shapes: Mapping[str, Shape], frames: Mapping[str, Data]
) -> Iterator[Difference]:
    """The last word: whatever the finished spec's job has otherwise than it should."""
    roles = _roles(job, names)
    written = _frames(job.workload, original, {str(role.name): role for role in roles.values()}, job)
    pairs = [(name, Shape.of(roles[name]).template if name in roles else {}, shapes[name].template) for name in shapes]
    pairs += [(key * (len(frames) > 1), written[key], frame) for key, frame in frames.items() if key in written]
    for owner, have, want in pairs:
        for path, value, wanted in mismatches(have, want):
            if wanted is ABSENT:
                yield Difference(LOST, f"specc cannot leave out {shown(path, value)}", owner)
            else:
                yield Difference(LOST, shown(path, wanted), owner)
    yield from (Difference(LOST, f"the {key}") for key in frames if key not in written)
    for key in (key for key in written if key not in frames):
        yield Difference(ADDED, "a headless Service") if key == "Service" else Difference(LOST, f"specc adds a {key}")
