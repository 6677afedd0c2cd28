"""The limits that only a script can meet, since it need not say how many nodes it takes, or reserve what it uses."""

from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding
from specc.fit.profile import Profile
from specc.fit.rules import NODE_TOO_SMALL, TOO_FEW_NODES
from specc.fit.words import figure, words
from specc.model.quantity import parse_quantity
from specc.model.workload import JobScript, Role, Workload


def check_script(job: Workload, profile: Profile) -> Iterator[Finding]:
    for role in job.trainers:
        if job.script and role.replicas.value is None:
            yield from _check_slots(job.script, profile)
        yield from _check_memory_limit(role, profile)


def _check_slots(script: JobScript, profile: Profile) -> Iterator[Finding]:
    slots, cluster = script.slots, profile.cluster
    if not slots or not slots.value or script.options.last("overcommit") or not _all_state(profile, "cpu"):
        return
    cores = sum(pool.number * pool.offers["cpu"] for pool in profile.pools)
    if slots.value > cores:
        yield TOO_FEW_NODES.at(
            slots,
            f"the job needs {slots.value} slots at once, "
            f"and the nodes of {profile.title} have {words('cpu', cores)} in all",
            "ask for fewer",
            related=[(cluster.settings.key("nodes"), "its nodes")],
        )


def _check_memory_limit(role: Role, profile: Profile) -> Iterator[Finding]:
    main = role.pod.main
    limit = main.limits.get("memory")
    if not limit or "memory" in main.requests or not _all_state(profile, "memory"):
        return
    largest = max(profile.pools, key=lambda pool: pool.offers["memory"])
    if (allowed := parse_quantity(limit) or 0) > (most := largest.offers["memory"]):
        yield NODE_TOO_SMALL.at(
            limit,
            f"the job may use {words('memory', allowed)}, "
            f"and no node of {profile.title} has more than {figure('memory', most)}",
            "lower it: the host would run out of memory before the job reaches its limit",
            related=[(largest.cite("memory"), "the most on one node")],
            severity=WARNING,
        )


def _all_state(profile: Profile, resource: str) -> bool:
    return all(resource in pool.offers for pool in profile.pools)
