"""Kueue's objects as the project file's `queues`: what each LocalQueue of a namespace can admit at most."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from specc.live.api import KUEUE_GROUP, Api, Forbidden, Kind, Object
from specc.live.pools import plain_number, rounded_up, taint_text
from specc.model.quantity import Quantity, parse_quantity

_Key: TypeAlias = tuple[str, str]  # a flavor and a resource


class _Member:
    """A ClusterQueue or a cohort. Each cohort has members, and may itself be a member of another."""

    def __init__(self, spec: Object) -> None:
        self.entries: dict[_Key, Object] = {
            (flavor["name"], entry["name"]): entry for flavor in _flavors_in(spec) for entry in flavor["resources"]
        }
        self.cohort: _Member | None = None
        self.members: list[_Member] = []

    def most(self, key: _Key) -> Quantity:
        """What it can use when nobody else uses any."""
        own = self._own(key)
        if self.cohort is None:
            return own
        reachable = own - self._lent(key) + self.cohort.most(key)
        limit = self._figure(key, "borrowingLimit")
        return reachable if limit is None else min(reachable, own + limit)

    def is_in_circle(self) -> bool:
        seen, member = [self], self.cohort
        while member is not None and member not in seen:
            seen.append(member)
            member = member.cohort
        return member is not None

    def _own(self, key: _Key) -> Quantity:
        return (self._figure(key, "nominalQuota") or 0) + sum(member._lent(key) for member in self.members)

    def _lent(self, key: _Key) -> Quantity:
        own, limit = self._own(key), self._figure(key, "lendingLimit")
        return own if limit is None else min(own, limit)

    def _figure(self, key: _Key, field: str) -> Quantity | None:
        return parse_quantity(str(self.entries.get(key, {}).get(field, "")))


def survey_queues(api: Api, namespace: str, labels: Mapping[str, str] | None, tell: Callable[[str], None]) -> Object:
    """`labels` are the namespace's, or None if the user may not read them."""
    local = _items(api, "LocalQueue", namespace)
    if not local:
        return {}
    try:
        shared = [_items(api, kind) for kind in ("ClusterQueue", "Cohort", "ResourceFlavor")]
    except Forbidden as error:
        tell(f"left out the quotas of `queues`, since {error}")
        return {each["metadata"]["name"]: {} for each in local}
    return queues_of(local, shared[0], shared[1], shared[2], labels)


def _items(api: Api, name: str, namespace: str | None = None) -> list[Object]:
    """An old Kueue has no Cohort, or has it in another version than its queues."""
    kinds = (Kind(version, name) for version in api.group_versions(KUEUE_GROUP))
    kind = next(filter(api.serves, kinds), None)
    return api.items(kind, namespace) if kind else []


def queues_of(
    local_queues: Sequence[Object],
    cluster_queues: Sequence[Object],
    cohorts: Sequence[Object],
    flavors: Sequence[Object],
    labels: Mapping[str, str] | None,
) -> Object:
    """A queue that is merely stopped counts as open, since the fit check asks what can never start."""
    specs, known_flavors = _specs_by_name(cluster_queues), _specs_by_name(flavors)
    members = _joined(specs, _specs_by_name(cohorts))
    queues: Object = {}
    for name, local in _specs_by_name(local_queues).items():
        behind = local.get("clusterQueue", "")
        if behind not in specs:
            queues[name] = {"closed": f"its ClusterQueue {behind} does not exist"}
        elif fault := _fault_of(specs[behind], members[behind], known_flavors, labels):
            queues[name] = {"closed": f"its ClusterQueue {behind} {fault}"}
        else:
            names = [flavor["name"] for flavor in _flavors_in(specs[behind])]
            queues[name] = {"flavors": {each: _flavor(each, known_flavors[each], members[behind]) for each in names}}
    return queues


def _specs_by_name(objects: Sequence[Object]) -> dict[str, Object]:
    return {each["metadata"]["name"]: each.get("spec", {}) for each in objects}


def _flavors_in(spec: Object) -> list[Object]:
    return [flavor for group in spec.get("resourceGroups", []) for flavor in group["flavors"]]


def _joined(queues: Mapping[str, Object], cohorts: Mapping[str, Object]) -> dict[str, _Member]:
    """Each ClusterQueue by name, as a member of its cohort. A cohort needs no object of its own."""
    of_queues = {name: _Member(spec) for name, spec in queues.items()}
    of_cohorts = {name: _Member(spec) for name, spec in cohorts.items()}
    # These fields were renamed between the versions of Kueue's API.
    links = [(of_queues[name], spec.get("cohortName", spec.get("cohort"))) for name, spec in queues.items()]
    links += [(of_cohorts[name], spec.get("parentName", spec.get("parent"))) for name, spec in cohorts.items()]
    for member, name in links:
        if name:
            member.cohort = of_cohorts.setdefault(name, _Member({}))
            member.cohort.members.append(member)
    return of_queues


def _fault_of(spec: Object, member: _Member, flavors: Object, labels: Mapping[str, str] | None) -> str | None:
    """Why a ClusterQueue admits nothing from the namespace."""
    selector = spec.get("namespaceSelector")
    if selector is None or (labels is not None and not _selects(selector, labels)):
        return "does not select this namespace"
    for flavor in _flavors_in(spec):
        if flavor["name"] not in flavors:
            return f"has the flavor {flavor['name']}, which does not exist"
    return "is in a circle of cohorts" if member.is_in_circle() else None


def _selects(selector: Object, labels: Mapping[str, str]) -> bool:
    for term in selector.get("matchExpressions", []):
        operator = term["operator"]
        holds = labels.get(term["key"]) in term["values"] if operator in ("In", "NotIn") else term["key"] in labels
        if holds != (operator in ("In", "Exists")):
            return False
    return all(labels.get(key) == value for key, value in selector.get("matchLabels", {}).items())


def _flavor(name: str, spec: Object, member: _Member) -> Object:
    quota = {key[1]: _written(key[1], member.most(key)) for key in member.entries if key[0] == name}
    tolerations = spec.get("tolerations", [])
    taints = [each for each in spec.get("nodeTaints", []) if not any(_tolerates(one, each) for one in tolerations)]
    fields = {"labels": spec.get("nodeLabels"), "taints": sorted(map(taint_text, taints))}
    return {"quota": quota} | {key: value for key, value in fields.items() if value}


def _written(resource: str, amount: Quantity) -> int | str:
    return rounded_up(amount) if amount and resource in ("memory", "ephemeral-storage") else plain_number(amount)


def _tolerates(toleration: Object, taint: Object) -> bool:
    if any(toleration.get(field) not in (None, "", taint[field]) for field in ("key", "effect")):
        return False
    return bool(toleration.get("operator", "Equal") != "Equal" or toleration.get("value", "") == taint.get("value", ""))
