"""Variables of NCCL, Gloo and CUDA whose name or value their reader passes over."""

import re
from collections.abc import Iterator
from functools import lru_cache

from specc.findings.finding import WARNING, Finding, Rule
from specc.findings.wording import near_misses
from specc.rules.commands.settings import UNUSABLE_SETTING
from specc.rules.job_text import without_comments
from specc.rules.programs.run import Run
from specc.shell.history import names_passing
from specc.source.origin import locate
from specc.source.tree import Scalar

MISSPELT_VARIABLE = Rule("misspelt-variable", WARNING, "Nothing reads a variable that is nearly a well-known one")

_NCCL_SWITCHES = ("NCCL_IB_DISABLE", "NCCL_P2P_DISABLE", "NCCL_SHM_DISABLE")
_WELL_KNOWN = (
    *_NCCL_SWITCHES,
    *("NCCL_SOCKET_IFNAME", "NCCL_IB_HCA", "NCCL_IB_GID_INDEX", "NCCL_IB_TIMEOUT", "NCCL_NET_GDR_LEVEL"),
    *("GLOO_SOCKET_IFNAME", "FI_PROVIDER", "FI_EFA_USE_DEVICE_RDMA", "CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS"),
    *("CUDA_DEVICE_MAX_CONNECTIONS", "PYTORCH_CUDA_ALLOC_CONF", "MASTER_ADDR", "MASTER_PORT"),
)
# These look like slips for the above, and are read by other programs.
_REAL = frozenset({"NCCL_PXN_DISABLE", "NCCL_NVB_DISABLE", "NCCL_RMA_DISABLE", "RCCL_SOCKET_IFNAME", "MASTER_PORTS"})
# Most jobs have some of these, and none is near a well-known name.
_REAL_FAMILIES = ("NCCL_DEBUG", "OMPI_MCA_", "OMPI_ALLOW_")
_OTHER_NAMES = {"NCCL_IFNAME": "NCCL_SOCKET_IFNAME", "NCCL_SOCKET_INTERFACE": "NCCL_SOCKET_IFNAME"}
# For each variable: the values that its reader cannot use, what then completes its name, and the advice.
_UNUSABLE = (
    (
        "GLOO_SOCKET_IFNAME",
        r"[\^=].*",
        "takes whole names, and no `^` or `=` as NCCL's list does",
        "write one such as `eth0`",
    ),
    ("NCCL_SOCKET_IFNAME", r"=?mlx\d.*", "takes interfaces, and this is an adapter", "move it to `NCCL_IB_HCA`"),
    ("NCCL_SOCKET_IFNAME", r"""["'].*|\w+ +\w.*""", "takes bare names with commas between them", "write `eth0,eth1`"),
    (
        "NCCL_IB_HCA",
        r"=?(ib|eth|bond)\d+(,.*)?",
        "takes adapters, and this is an interface",
        "write a name such as `mlx5_0`",
    ),
    *((name, r"(?i)true|yes|on", "takes a number, and reads this as 0", "write 1") for name in _NCCL_SWITCHES),
)


def findings(run: Run) -> Iterator[Finding]:
    yield from _names(run)
    yield from _values(run)


def _names(run: Run) -> Iterator[Finding]:
    env, exported = run.role.pod.main.env, run.command.exported
    doubtful = {name: entry.name for name, entry in env.items() if _meant(name)}
    doubtful |= {name: exported[name] for name in names_passing(exported, _meant)}
    for name, value in doubtful.items():
        meant = _meant(name)
        if meant and meant not in env and meant not in exported and not _is_read(run, name):
            place = name if isinstance(name, Scalar) else value
            yield MISSPELT_VARIABLE.at(place, f"nothing reads `{name}`", f"did you mean `{meant}`?")


def _values(run: Run) -> Iterator[Finding]:
    for name, pattern, problem, advice in _UNUSABLE:
        setting = run.known_variable(name)
        if setting and re.fullmatch(pattern, setting):
            yield UNUSABLE_SETTING.at(setting, f"`{name}` {problem}", advice, severity=WARNING)
    network = run.known_variable("NCCL_NET")
    if network and network.upper() == "IB" and run.known_variable("NCCL_IB_DISABLE") == "1":
        message = "`NCCL_NET` demands InfiniBand, which `NCCL_IB_DISABLE` switches off"
        yield UNUSABLE_SETTING.at(network, message, "remove one")


@lru_cache(maxsize=1024)
def _meant(name: str) -> str | None:
    if name in _WELL_KNOWN or name in _REAL or name.startswith(_REAL_FAMILIES):
        return None
    if not name.upper().startswith(("NC", "GL", "FI", "CU", "OM", "MA", "PYT")):
        return None
    candidates = [each for each in _WELL_KNOWN if each[:2] == name[:2].upper()]
    misses = ["MASTER_ADDR"] if name == "MASTER_ADDRESS" else near_misses(name, candidates, cutoff=0.92)
    return _OTHER_NAMES.get(name) or next(iter(misses), None)


def _is_read(run: Run, name: str) -> bool:
    """Whether the job or its script uses the name in any other place than where it is set."""
    script = run.line.script
    is_expanded = run.role.behaviour.mentions(name) or f"$({name})" in without_comments(locate(run.job).source.text)
    # Any program may have a name of its own for the first node.
    may_be_own = name.upper().startswith("MASTER") and script is None
    return is_expanded or may_be_own or (script is not None and name in script.text)
