"""Whether the nodes of a job can reach each other: names, DNS and the service mesh."""

from collections.abc import Iterator
from typing import NamedTuple

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.launchers.environment import launcher_setting, typed_values
from specc.model.counts import total
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.rules.frameworks.rendezvous import host_in
from specc.source.edits import Insert
from specc.source.patterns import regex
from specc.source.tree import Map, Scalar

SIDECAR_INJECTED = Rule("sidecar-injected", WARNING, "A service mesh adds a proxy to the job's pods")
UNRESOLVABLE_HOST = Rule("unresolvable-host", ERROR, "A pod is addressed by a name that will not resolve")


class _Mesh(NamedTuple):
    name: str
    pod_key: str  # by which a pod opts out or in
    section: str  # of the pod's metadata, where that key belongs
    off: str
    on: str
    namespace_key: str  # switches it on for a whole namespace


_MESHES = (
    _Mesh("istio", "sidecar.istio.io/inject", "labels", "false", "true", "istio-injection"),
    _Mesh("linkerd", "linkerd.io/inject", "annotations", "disabled", "enabled", "linkerd.io/inject"),
)
_ENDS_PROXY = regex(r"quitquitquit|linkerd-await|scuttle|native-?[sS]idecar")
_OPERATOR_HOST = regex(r"([-a-z0-9]+)-(master|worker|chief|scheduler)-([0-9]{1,6})(\..*)?")
_INDEXED_HOST = regex(r"([-a-z0-9]+)-[0-9]+\.([-a-z0-9]+)(\..*)?")


@check
def sidecars(job: Workload, context: Context) -> Iterator[Finding]:
    for mesh in _MESHES:
        by_default = _injects_by_default(mesh, job, context)
        for role in job.roles:
            template = role.pod.template
            if template is None:
                continue
            said = _setting(template, mesh.pod_key)
            is_injected = by_default if said is None else said.lower() == mesh.on
            if not is_injected or _copes_with_proxy(role, template):
                continue
            can_fix = said is None and not job.platform.partial_pods and not context.compiled
            yield SIDECAR_INJECTED.at(
                said or template,
                f"{mesh.name.title()} adds a proxy to `{role.name}`, which gets between the ranks and never exits",
                f'give the pod template `{mesh.pod_key}: "{mesh.off}"` under `metadata.{mesh.section}`',
                fix=Insert(template, ("metadata", mesh.section, mesh.pod_key), mesh.off) if can_fix else None,
            )


def _injects_by_default(mesh: _Mesh, job: Workload, context: Context) -> bool:
    if context.cluster.settings.text("sidecar_injection") == mesh.name:
        return True
    namespace = context.named("Namespace", job.namespace)
    return namespace is not None and _setting(namespace, mesh.namespace_key) == "enabled"


def _copes_with_proxy(role: Role, template: Map) -> bool:
    """A pod on the host's network gets no proxy, and a pod may end its proxy itself."""
    texts = (*role.pod.main.argv, *template.map("metadata", "annotations"))
    return role.pod.spec.flag("hostNetwork") or any(map(_ENDS_PROXY.search, texts))


def _setting(holder: Map, key: str) -> Scalar | None:
    metadata = holder.map("metadata")
    return metadata.map("labels").text(key) or metadata.map("annotations").text(key)


@check
def host_network(job: Workload, context: Context) -> Iterator[Finding]:
    # The MPI kinds set the policy themselves, or need no DNS.
    if job.platform.transport or job.platform.sets_dns_policy:
        return
    if (total(role.replicas.value for role in job.roles) or 0) < 2:
        return
    for role in job.roles:
        pod = role.pod.spec
        uses_names = job.platform.roles or job.platform.has_service or pod.has("subdomain")
        if uses_names and _uses_dns_of_node(pod):
            policy = "ClusterFirstWithHostNet"
            yield UNRESOLVABLE_HOST.at(
                pod.key("hostNetwork"),
                "on the host's network a pod uses the node's DNS, which does not know the other pods",
                f"set `dnsPolicy: {policy}`",
                fix=None if pod.has("dnsPolicy") else Insert(pod, ("dnsPolicy",), policy),
                severity=WARNING,
            )


def _uses_dns_of_node(pod: Map) -> bool:
    return pod.flag("hostNetwork") and pod.text("dnsPolicy") in (None, "ClusterFirst", "Default")


@check
def typed_hosts(job: Workload, context: Context) -> Iterator[Finding]:
    if job.name is None or job.platform.partial_pods:
        return
    for role in job.roles:
        for address in meeting_addresses(job, role):
            fault = _operator_fault(job, address) if job.platform.roles else _indexed_fault(job, address, context)
            if fault:
                yield UNRESOLVABLE_HOST.at(address, f"`{host_in(address)}` will not resolve: {fault[0]}", fault[1])


def meeting_addresses(job: Workload, role: Role) -> Iterator[Scalar]:
    """The addresses at which this role's processes look for the other pods."""
    for launch in role.behaviour.launches:
        yield from (host for host, _ in launch.hosts)
        if not launch.spans_nodes:
            for flag in ("rdzv-endpoint", "master-addr"):
                if address := launcher_setting(job, role, launch, flag):
                    yield address
    for name in ("MASTER_ADDR", "DMLC_PS_ROOT_URI", "JAX_COORDINATOR_ADDRESS"):
        yield from typed_values(job, role, name)


def _operator_fault(job: Workload, address: Scalar) -> tuple[str, str] | None:
    """Why a name such as `<job>-worker-0` is no pod of this job, and the advice."""
    if not (match := _OPERATOR_HOST.fullmatch(host_in(address))):
        return None
    stem, kind, index, _ = match.groups()
    replicas = total(role.replicas.value for role in job.roles if role.name.lower() == kind)
    if stem != job.name:
        return f"this job is named `{job.name}`", f"write `{job.name}-{kind}-{index}`"
    if replicas is not None and int(index) >= replicas:
        return f"the job has {replicas} of that role, counted from 0", "name one of the job's pods"
    return None


def _indexed_fault(job: Workload, address: Scalar, context: Context) -> tuple[str, str] | None:
    """A plain Job's pod is `<job>-<index>.<subdomain>`, given an index and a headless Service that selects it."""
    match = _INDEXED_HOST.fullmatch(host_in(address))
    if match is None:
        return _bare_name_fault(job, host_in(address), context)
    name, subdomain, _ = match.groups()
    owner = next((document for document in job.documents if document.map("metadata").text("name") == name), None)
    if owner is None or owner.text("kind") != "Job":
        return None
    template = owner.map("spec", "template")
    if owner.map("spec").text("completionMode") != "Indexed":
        return "only an Indexed Job numbers its pods", "set `completionMode: Indexed`"
    if template.map("spec").text("subdomain") != subdomain:
        return "the pods are not in that subdomain", f"set `subdomain: {subdomain}` in the pod"
    service = context.named("Service", subdomain)
    if service is None:
        return None
    if service.map("spec").text("clusterIP") != "None":
        return f"the Service `{subdomain}` is not headless", "give it `clusterIP: None`"
    return _selector_fault(service, name, template)


def _bare_name_fault(job: Workload, host: str, context: Context) -> tuple[str, str] | None:
    """Only the pod itself knows its name without the subdomain, unless a Service or a search path has it too."""
    role = job.roles[0]
    if job.documents[0].text("kind") != "Job" or host != f"{job.name}-0" or (role.replicas.value or 0) < 2:
        return None
    subdomain = role.pod.spec.text("subdomain")
    if subdomain is None or role.pod.spec.has("dnsConfig") or context.named("Service", host):
        return None
    return "other pods find it only with the job's subdomain", f"write `{host}.{subdomain}`"


def _selector_fault(service: Map, job_name: str, template: Map) -> tuple[str, str] | None:
    labels = {"job-name": job_name, "batch.kubernetes.io/job-name": job_name, **template.map("metadata", "labels")}
    for key, value in service.map("spec", "selector").text_entries().items():
        if labels.get(key) != value and "completion-index" not in key:
            return f"the Service selects `{key}: {value}`, which the pods lack", f"select `job-name: {job_name}`"
    return None
