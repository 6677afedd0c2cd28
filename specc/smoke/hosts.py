"""Named hosts on one machine for Open MPI 4: a remote shell that starts its daemon here, as each host would."""

import shlex
from collections.abc import Mapping
from pathlib import Path

LOOPBACK_ONLY = {
    "OMPI_MCA_if_base_do_not_resolve": "1",  # or the hosts' names are looked up in DNS
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_btl_tcp_if_include": "lo",
}
_SHELL = """\
#!/bin/sh
# Called like ssh: options, a host, then shell text.
while :; do
  case $1 in
    -[bcDEeFIiJLlmOopQRSWw]) shift 2 ;;
    -*) shift ;;
    *) break ;;
  esac
done
host=$1
shift
case $host in
{hosts}
  *) echo "there is no host $host in this job" >&2; exit 255 ;;
esac
"""


def simulated_hosts(folder: Path, hosts: Mapping[str, Mapping[str, str] | None]) -> dict[str, str]:
    """Writes `folder/remote-shell`, and returns the variables that make `mpirun` use it. It still needs a hostfile.

    `hosts` holds all the variables that a process starts with on each; `None` is a host that refuses connections.
    """
    cases = []
    for position, (host, variables) in enumerate(hosts.items()):
        names = "|".join(map(shlex.quote, dict.fromkeys((host, host.partition(".")[0]))))
        if variables is None:
            cases.append(f'  {names}) echo "$host refused the connection: it runs no sshd" >&2; exit 255 ;;')
            continue
        scratch = folder / f"host-{position}"
        scratch.mkdir(parents=True, exist_ok=True)
        # Ranks of two hosts crash if they share the files behind their shared memory.
        own = {**variables, "TMPDIR": str(scratch), "OMPI_MCA_btl_vader_backing_directory": str(scratch)}
        settings = shlex.join(f"{name}={value}" for name, value in own.items())
        cases.append(f'  {names}) exec env -i {settings} /bin/sh -c "$*" ;;')
    shell = folder / "remote-shell"
    shell.write_text(_SHELL.replace("{hosts}", "\n".join(cases)))
    shell.chmod(0o700)
    return {**LOOPBACK_ONLY, "OMPI_MCA_plm_rsh_agent": str(shell)}
