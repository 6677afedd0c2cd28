"""`specc cluster`: a live cluster's section of the project file."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import yaml

from specc.documents.load import kind_of
from specc.findings.errors import Unusable
from specc.live.api import KUEUE_GROUP, NAMESPACE, NODE, Api, Forbidden, Kind, Object
from specc.live.kueue_survey import survey_queues
from specc.live.pools import devices_of, plain_number, pools_of, rounded_up
from specc.model.quantity import Quantity, parse_quantity
from specc.model.workload import is_gpu
from specc.source.tree import TEXT
from specc.targets import REGISTRY

_QUEUES = {"kueue": KUEUE_GROUP, "volcano": "scheduling.volcano.sh"}
# The one that lets the most pods share a claim comes first.
_ACCESS_MODES = ("ReadWriteMany", "ReadOnlyMany", "ReadWriteOnce", "ReadWriteOncePod")
_ONE_LINE = 72


def survey(api: Api, namespace: str, tell: Callable[[str], None]) -> Object:
    """The nodes are a must. Any other part that the user may not read is left out, and `tell` hears of it."""

    @contextmanager
    def optional(key: str) -> Iterator[None]:
        try:
            yield
        except Forbidden as error:
            tell(f"left out `{key}`, since {error}")

    nodes = api.items(NODE)
    pools, models = pools_of(nodes)
    kinds = {name: Kind(entry.api_version, entry.kind) for name, entry in REGISTRY.items() if entry.kind}
    settings: Object = {
        "type": "kubernetes",
        "targets": [name for name, kind in kinds.items() if api.serves(kind)],
        "namespace": namespace,
        "nodes": pools,
        "gpus": models,
        "queueing": _queueing(api),
    }
    labels = None
    with optional("sidecar_injection"):
        found = api.get(NAMESPACE, None, namespace)
        if found is None:
            raise Unusable(f"{api} has no namespace `{namespace}`: name another with --namespace")
        settings["sidecar_injection"] = _mesh(found["metadata"])
        labels = found["metadata"].get("labels", {})
    if settings["queueing"] == "kueue":
        with optional("queues"):
            settings["queues"] = survey_queues(api, namespace, labels, tell)
    with optional("quota"):
        settings["quota"] = _quota(api.items(Kind("v1", "ResourceQuota"), namespace), nodes)
    with optional("claims"):
        claims = api.items(Kind("v1", "PersistentVolumeClaim"), namespace)
        settings["claims"] = {
            claim["metadata"]["name"]: min(claim["spec"]["accessModes"], key=_ACCESS_MODES.index) for claim in claims
        }
    # An empty `queues` says that the namespace has none.
    return {key: value for key, value in settings.items() if value or key == "queues"}


def _queueing(api: Api) -> str | None:
    return next((name for name, group in _QUEUES.items() if api.group_versions(group)), None)


def _mesh(namespace: Object) -> str | None:
    labels = namespace.get("labels", {})
    if labels.get("istio-injection", "enabled" if "istio.io/rev" in labels else None) == "enabled":
        return "istio"
    return "linkerd" if namespace.get("annotations", {}).get("linkerd.io/inject") == "enabled" else None


def _lowest_limits(quotas: Sequence[Object]) -> dict[str, Quantity]:
    limits: dict[str, Quantity] = {}
    for quota in quotas:
        spec = quota["spec"]
        if spec.get("scopes") or spec.get("scopeSelector"):
            continue  # it binds only some pods
        for key, text in spec.get("hard", {}).items():
            name, amount = key.removeprefix("requests."), parse_quantity(text) or 0
            limits[name] = min(amount, limits.get(name, amount))
    return limits


def _quota(quotas: Sequence[Object], nodes: Sequence[Object]) -> Object:
    """The namespace's ResourceQuotas as the project file's `quota`."""
    limits = _lowest_limits(quotas)
    gpus = {name for name in (*limits, *(name for node in nodes for name in devices_of(node))) if is_gpu(name)}
    found: Object = {}
    # The project file has one figure for all kinds of GPU, so it holds only if each has a limit.
    if gpus and gpus <= limits.keys():
        found["gpu"] = int(sum(limits[name] for name in gpus))
    if "cpu" in limits:
        found["cpu"] = plain_number(limits["cpu"])
    if "memory" in limits:
        found["memory"] = rounded_up(limits["memory"])
    return found


def project_text(name: str, settings: Object) -> str:
    """A whole project file, laid out as a person would."""
    document = {"version": 1, "clusters": {name: settings}}
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=10_000, allow_unicode=True)


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_data(self, data: Any) -> yaml.Node:
        node: yaml.Node = super().represent_data(data)
        if isinstance(node, yaml.CollectionNode):
            values = data.values() if isinstance(data, dict) else data
            flat = not any(isinstance(value, dict | list) for value in values)
            node.flow_style = flat and (len(str(data)) < _ONE_LINE or isinstance(data, list))
        elif isinstance(node, yaml.ScalarNode) and isinstance(data, str) and (kind_of(data) is not TEXT or ":" in data):
            node.style = '"'
        return node
