"""What the MPI kinds share: a head pod that runs the launcher, and worker pods that wait for ranks."""

from collections.abc import Iterator, Sequence

from specc.errors import Refusal
from specc.findings import Finding
from specc.frameworks.mpi import Placement, before_launcher, implementation_of, launcher_line
from specc.frameworks.process import own_command
from specc.rules.specs import IGNORED_SETTING, UNSUPPORTED_SETTING
from specc.source.tree import Scalar
from specc.spec.model import RoleSpec, SecretValue, Spec
from specc.spec.roles import helper_role, training_role
from specc.targets.base import Draft, Roles
from specc.targets.kubernetes.write_pods import pod_template
from specc.wording import listed


def launcher_and_workers(spec: Spec) -> Roles:
    return helper_role(spec, "launcher", single=True, light=True), training_role(spec, "worker", spec.nodes)


def head_template(
    spec: Spec,
    head: RoleSpec,
    trainers: Sequence[RoleSpec],
    container: str,
    placement: Placement,
    prefix: Sequence[str] = (),
) -> Draft:
    """The pod that runs the launcher line, after the words of `prefix`."""
    if spec.manual or head.has_own_command:
        return pod_template(spec, head, container, own_command(spec, head), args=head.args)
    return pod_template(
        spec, head, container, before_launcher(spec, [*prefix, *launcher_line(spec, trainers, placement)])
    )


def waiting_template(
    spec: Spec, role: RoleSpec, container: str, idle: Sequence[str], container_fields: Draft | None = None
) -> Draft:
    """A worker, which runs `idle` unless the role has a command of its own."""
    command, args = (own_command(spec, role), role.args) if role.has_own_command else (idle, ())
    return pod_template(spec, role, container, command, args=args, container_fields=container_fields)


def shared_variables(head: RoleSpec, trainers: Sequence[RoleSpec]) -> list[str]:
    """Those that are the same on the head and on every rank, so that forwarding them changes none."""
    return [name for name, value in head.env.items() if all(_same(role.env.get(name), value) for role in trainers)]


def over_ssh(spec: Spec, head: RoleSpec, worker: RoleSpec) -> tuple[RoleSpec, Placement]:
    """Ranks get nothing from their container, so the launcher holds the workers' variables and hands them on."""
    if spec.manual or head.has_own_command:
        return head, Placement()
    head = head._replace(env={**worker.env, **head.env})
    forwarded = shared_variables(head, [worker])
    assigned = {}
    for name, value in worker.env.items():
        if name in forwarded:
            continue
        if isinstance(value, SecretValue):
            message = f"ranks take secrets from the launcher, and there `{name}` has another value"
            raise Refusal(UNSUPPORTED_SETTING.at(value, message, "give the two variables different names"))
        assigned[name] = value
    return head, Placement(forwarded, assigned)


def check_exec_transport(spec: Spec, implementations: Sequence[str]) -> Iterator[Finding]:
    """For the kinds that reach their workers through `kubectl exec`."""
    if (implementation := implementation_of(spec)) not in implementations:
        message = f"`{spec.target}` sets up {listed(implementations, 'and')} only, not `{implementation}`"
        yield UNSUPPORTED_SETTING.at(implementation, message, "use `target: mpijob`")
    if "ssh" in (settings := spec.settings.map("mpi")):
        yield IGNORED_SETTING.at(settings.key("ssh"), f"`{spec.target}` reaches its workers without ssh")


def _same(left: Scalar | SecretValue | None, right: Scalar | SecretValue) -> bool:
    if isinstance(left, SecretValue) and isinstance(right, SecretValue):
        return (left.secret, left.key) == (right.secret, right.key)
    return left == right
