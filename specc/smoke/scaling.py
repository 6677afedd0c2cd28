"""Scales a large job down to a size that one machine can run, and keeps as much of its shape as fits."""

from functools import partial

from specc.frameworks import FRAMEWORKS
from specc.pipeline.build import build_spec
from specc.smoke.twin import in_every_section, needing_every_node, roles_of, without
from specc.source.tree import Map, mapping, number, scalar
from specc.spec.expand import Variant
from specc.spec.model import Spec


def size_of(spec: Spec) -> tuple[int, int]:
    """Returns the numbers of training nodes and of training processes."""
    trainers = [role for role in roles_of(spec) if role.trains]
    nodes = sum(role.replicas.value for role in trainers)
    return nodes, sum(role.replicas.value * role.processes.value for role in trainers)


def scaled_down(variant: Variant, target: str | None, most: int) -> Spec:
    """Returns the job with at most `most` ranks.

    The settings are scaled before the spec is built, so that `${{ world_size }}` gives the size that runs.
    """
    whole = build_spec(variant, target)
    variant = variant._replace(settings=needing_every_node(variant.settings, whole.nodes.value))
    settings = _with_few_helpers(whole, variant.settings, most)
    # Without a launcher, one GPU is all that a node takes here.
    one_per_node = FRAMEWORKS[whole.framework].launcher is None
    if size_of(whole)[1] <= most:
        if one_per_node:
            settings = in_every_section(settings, partial(_capped, nodes=most, per_node=1))
        return build_spec(variant._replace(settings=settings), target)
    if sets := settings.map("worker_sets"):
        settings["worker_sets"] = mapping(sets.at, list(sets.items())[: most - 1])
    candidates = []
    for nodes in range(1, most + 1):
        most_per_node = 1 if one_per_node else most // nodes
        for per_node in range(1, most_per_node + 1):
            capped = in_every_section(settings, partial(_capped, nodes=nodes, per_node=per_node))
            candidates.append(build_spec(variant._replace(settings=capped), target))
    return max((spec for spec in candidates if size_of(spec)[1] <= most), key=_preference)


def _preference(spec: Spec) -> tuple[bool, bool, int, int]:
    """Orders the sizes that fit. Most faults show between nodes, and some only between the processes of one node."""
    nodes, processes = size_of(spec)
    return nodes > 1, processes > nodes, processes, nodes


def _with_few_helpers(spec: Spec, settings: Map, most: int) -> Map:
    """Caps the number of servers and other helpers, and drops the counts that only repeat `nodes`."""
    result, sections = without(settings, "expect"), without(settings.map("roles"))
    for role in roles_of(spec):
        section = sections.map(role.name)
        if not section.has("replicas"):
            continue
        changed = without(section, "replicas")
        if not role.trains:
            changed["replicas"] = number(min(role.replicas.value, most), role.replicas.at)
        sections[role.name] = changed
    if sections:
        result["roles"] = sections
    return result


def _capped(section: Map, nodes: int, per_node: int) -> Map:
    """Returns the section with at most this many nodes, and this many processes and GPUs on each."""
    result = without(section)
    for key, cap in (("nodes", nodes), ("processes_per_node", per_node)):
        if given := section.text(key):
            result[key] = number(min(int(given), cap), given.at)
    if result.has("elastic"):
        result = needing_every_node(result, int(result.text_or("nodes", "1")))
    resources = section.map("resources")
    if gpu := resources.text("gpu"):
        model, colon, count = gpu.rpartition(":")
        fewer = scalar(f"{model}{colon}{min(int(count), per_node)}", gpu.at)
        result["resources"] = mapping(resources.at, {**resources, "gpu": fewer})
    return result
