"""Ports, addresses, interfaces and other settings in a form that their library cannot use."""

import json
import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from specc.findings.finding import ERROR, Finding, Rule
from specc.launchers.environment import typed_values
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.source.tree import Scalar

UNUSABLE_SETTING = Rule(
    "unusable-setting", ERROR, "A port, address or other setting has a form that its reader refuses"
)

_Fault: TypeAlias = tuple[str, str] | None  # what completes the setting's name, and the advice
_Judge: TypeAlias = Callable[[str], _Fault]
_Setting: TypeAlias = tuple[str, Scalar, _Judge]  # its name as the user knows it, its value, and its form


def _port(value: str) -> _Fault:
    if not value or (re.fullmatch(r"\s*[0-9]{1,9}\s*", value) and int(value) < 65536):
        return None
    return f"has `{value}` for a port", "write a number up to 65535"


def _endpoint(value: str) -> _Fault:
    if scheme := re.match(r"\w+://", value):
        return f"takes a host and a port, with no `{scheme[0]}`", "remove that"
    match = re.search(r"(?<!:):([0-9]+)$", value)
    return _port(match[1]) if match else None


def _host(value: str) -> _Fault:
    if re.fullmatch(r"[0-9]{4,5}", value):
        return f"takes a host, and `{value}` looks like a port", "write the first node's name or address"
    if re.fullmatch(r"\w+://.*|([\w.-]+|[$`][^:]*):[0-9]+", value):
        return f"takes a bare host, not `{value}`", "leave out the scheme, and give the port by its own setting"
    return None


def _interfaces(value: str) -> _Fault:
    if re.fullmatch(r"=?[0-9]+(\.[0-9]+){3}(/[0-9]+)?(,.*)?", value):
        return "takes the names of interfaces, not addresses", "write the name that `ip addr` shows, such as `eth0`"
    return None


def _mxnet_role(value: str) -> _Fault:
    # BytePS adds `joint`.
    if value in ("", "worker", "server", "scheduler", "joint"):
        return None
    return f"has no role `{value}`", "write `worker`, `server` or `scheduler`"


def _json(value: str) -> _Fault:
    try:
        json.loads(value or "{}")
    except (ValueError, RecursionError):
        return "is not JSON", "put keys and texts in double quotes, and keep those from the shell"
    return None


def _threads(value: str) -> _Fault:
    if re.fullmatch(r"[0-9]*\.[0-9]+|[0-9]+m", value):
        return f"takes a whole number, not `{value}`", "write the cores of one process, at least 1"
    return None


def _devices(value: str) -> _Fault:
    if value.startswith(("[", "(", "cuda:")):
        return f"hides every GPU when it is `{value}`", "write bare numbers with commas, such as `0,1`"
    return None


def _backend(value: str) -> _Fault:
    # Others can be registered, but not these, which are what the ranks talk with.
    if value.lower() in ("nccl", "gloo", "mpi"):
        return f"says how the nodes meet, which `{value}` does not do", "write `c10d`"
    return None


def _allocator(value: str) -> _Fault:
    if match := re.search(r"(?:^|,)\s*(\w+)=(\w+)", value):
        return "takes no `=` between an option and its value", f"write `{match[1]}:{match[2]}`"
    if match := re.search(r"expandable_segments:\s*(true|false|1|0)\b", value):
        right = "True" if match[1] in ("true", "1") else "False"
        return f"does not take `{match[1]}` for `expandable_segments`", f"write `{right}`"
    return None


def _debug_level(value: str) -> _Fault:
    if value.upper() in ("", "OFF", "INFO", "DETAIL"):
        return None
    return f"has no level `{value}`, so `import torch` fails", "write `OFF`, `INFO` or `DETAIL`"


_VARIABLES: dict[str, _Judge] = {
    "MASTER_PORT": _port,
    "MASTER_ADDR": _host,
    "DMLC_PS_ROOT_PORT": _port,
    "DMLC_PS_ROOT_URI": _host,
    "DMLC_ROLE": _mxnet_role,
    "DMLC_INTERFACE": _interfaces,
    "NCCL_SOCKET_IFNAME": _interfaces,
    "GLOO_SOCKET_IFNAME": _interfaces,
    "CUDA_VISIBLE_DEVICES": _devices,
    "OMP_NUM_THREADS": _threads,
    "TF_CONFIG": _json,
    "PYTORCH_CUDA_ALLOC_CONF": _allocator,
    "TORCH_DISTRIBUTED_DEBUG": _debug_level,
}
# A scheme or a port may be typed in these, though the host is computed.
_ADDRESS_FLAGS = {"rdzv-endpoint": _endpoint, "master-addr": _host}
_OVERRIDDEN_BY = {"rdzv-endpoint": ("standalone",), "master-addr": ("standalone", "rdzv-endpoint")}
_FLAGS = {
    "master-port": _port,
    "ssh-port": _port,
    "network-interface": _interfaces,
    "rdzv-backend": _backend,
}


@check
def settings_are_usable(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for name, value, judge in (*_variables_of(job, role), *_launcher_flags_of(role)):
            if fault := judge(value):
                problem, advice = fault
                yield UNUSABLE_SETTING.at(value, f"`{name}` {problem}", advice)


def _variables_of(job: Workload, role: Role) -> Iterator[_Setting]:
    names = set(_VARIABLES)
    if any(not launch.spans_nodes for launch in role.behaviour.launches):
        names -= {"MASTER_ADDR", "MASTER_PORT"}  # `torchrun` replaces them, so only its flags count
    for name in sorted(names):
        for value in typed_values(job, role, name):
            # The kubelet or a wrapper may still fill in what looks like a reference.
            if "$" not in value:
                yield name, value, _VARIABLES[name]


def _launcher_flags_of(role: Role) -> Iterator[_Setting]:
    for launch in role.behaviour.launches:
        for option in launch.options.given:
            if not option.values:
                continue
            flag = option.flag.partition("=")[0]
            if option.name in _ADDRESS_FLAGS:
                if not launch.options.last(*_OVERRIDDEN_BY[option.name]):
                    yield flag, option.value, _ADDRESS_FLAGS[option.name]
            elif option.name in _FLAGS and option.value.known and "$" not in option.value:
                yield flag, option.value, _FLAGS[option.name]
