"""A job's containers against a LimitRange and a ResourceQuota that stand in the same file."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, Finding, Rule
from specc.model.quantity import Quantity, format_decimal, parse_quantity
from specc.model.workload import Container, Role, Workload
from specc.rules.base import Context, check
from specc.source.tree import Map, Scalar

NAMESPACE_LIMIT = Rule("namespace-limit", ERROR, "The namespace's LimitRange or ResourceQuota refuses the job's pods")


@check
def namespace_takes_the_pods(job: Workload, context: Context) -> Iterator[Finding]:
    ranges, quotas = _beside(job, context, "LimitRange"), _beside(job, context, "ResourceQuota")
    bounds = [
        entry for each in ranges for entry in each.map("spec").maps("limits") if entry.text("type") == "Container"
    ]
    for entry in bounds:
        for container in (container for role in job.roles for container in role.pod.all_containers):
            yield from _against_range(container, entry)
    for quota in quotas:
        if not quota.map("spec").has("scopes") and not quota.map("spec").has("scopeSelector"):
            yield from _against_quota(job, quota.map("spec", "hard"))


def _beside(job: Workload, context: Context, kind: str) -> list[Map]:
    objects = context.of_kind(kind) if not job.platform.partial_pods else []
    return [each for each in objects if each.map("metadata").text("namespace") == job.namespace]


def _exceeds(one: Scalar | None, other: Scalar | None) -> bool:
    if one is None or other is None:
        return False
    first, second = parse_quantity(one), parse_quantity(other)
    return first is not None and second is not None and first > second


def _against_range(container: Container, entry: Map) -> Iterator[Finding]:
    for name, amount in {**container.requests, **container.limits}.items():
        most, least = entry.map("max").text(name), entry.map("min").text(name)
        default = None if name in container.limits else entry.map("default").text(name)
        if _exceeds(amount, most):
            message = f"the namespace allows a container at most {most} of `{name}`, so the pod is refused"
            yield NAMESPACE_LIMIT.at(amount, message, "ask for less", related=[(most, "the maximum")])
        elif _exceeds(amount, default):
            message = f"without a limit of its own, this request is above the namespace's default limit of {default}"
            advice = f"add `{name}: {amount}` under `limits`"
            yield NAMESPACE_LIMIT.at(amount, message, advice, related=[(default, "the default")])
        elif _exceeds(least, container.requests.get(name, amount)):
            message = f"the namespace wants a container to ask for at least {least} of `{name}`, so the pod is refused"
            yield NAMESPACE_LIMIT.at(amount, message, "ask for more", related=[(least, "the minimum")])


def _against_quota(job: Workload, hard: Map) -> Iterator[Finding]:
    """Only pods that must all run at once count."""
    if not job.platform.roles or job.elastic:
        return
    for key, allowed in hard.text_entries().items():
        name, most = key.removeprefix("requests."), parse_quantity(allowed)
        asked = sum(_requested(role, name) for role in job.roles if not role.is_other_stage)
        if most is not None and asked > most:
            message = f"the job's pods ask for {format_decimal(asked)} of `{name}`, and the namespace allows {allowed}"
            yield NAMESPACE_LIMIT.at(
                allowed, message, "raise the quota, or ask for less", related=[(job.name, "the job")]
            )


def _requested(role: Role, name: str) -> Quantity:
    return (role.replicas.value or 0) * sum(container.reserved(name) or 0 for container in role.pod.containers)
