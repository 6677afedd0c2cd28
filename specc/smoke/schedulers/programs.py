"""Stand-ins for `srun`, `qrsh`, `docker` and their kin. A script of its own: `programs.py STATE NAME ARGUMENTS`."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any, NoReturn

State = dict[str, Any]
_SRUN_VALUES = "nodes N ntasks n ntasks-per-node cpus-per-task c nodelist w mpi gres gpus G mem output o error e export"


def split(words: Sequence[str], with_value: Container[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """The flags with their values, and the words after them."""
    flags, rest = [], list(words)
    while rest and rest[0].startswith("-"):
        word = rest.pop(0)
        name, equals, value = word.lstrip("-").partition("=")
        if word[1:2] != "-" and len(word) > 2 and word[1] in with_value and word[1:] not in with_value:
            name, value = word[1], word[2:]
        elif name in with_value and not equals and rest:
            value = rest.pop(0)
        flags.append((name, value))
    return flags, rest


def node_of(state: State, host: str) -> int:
    for node, address in enumerate(state["hosts"]):
        if host in (address, f"node-{node}"):
            return node
    sys.exit(f"there is no host {host} in this job")


def on_node(state: State, node: int) -> dict[str, str]:
    """Both schedulers hand the caller's variables on. Ranks of two hosts must not share their memory files."""
    scratch = Path(state["folder"], f"node-{node}")
    scratch.mkdir(exist_ok=True)
    own = {"HOSTNAME": f"node-{node}", "TMPDIR": str(scratch), "OMPI_MCA_btl_vader_backing_directory": str(scratch)}
    return {**os.environ, **own}


def become(command: Sequence[str], env: dict[str, str]) -> NoReturn:
    # Python ignores this signal, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvpe(command[0], list(command), env)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        sys.exit(127)


def remote_shell(state: State, words: list[str]) -> None:
    """Like `qrsh -inherit`, it joins its arguments and has a shell split them again."""
    _, (host, *command) = split(words, ())
    become(["bash", "-c", " ".join(command)], on_node(state, node_of(state, host)))


def srun(state: State, words: list[str]) -> None:
    given, command = split(words, _SRUN_VALUES.split())
    flags = dict(given)
    named = flags.get("nodelist") or flags.get("w")
    nodes = [node_of(state, host) for host in (named.split(",") if named else state["hosts"])]
    nodes = nodes[: int(flags.get("nodes") or flags.get("N") or len(nodes))]
    each = int(flags.get("ntasks-per-node") or os.environ["SLURM_NTASKS_PER_NODE"])
    tasks = int(flags.get("ntasks") or flags.get("n") or len(nodes) * each)
    if tasks > len(nodes) * each:
        sys.exit(f"srun: {tasks} tasks are more than the job has reserved")
    each = -(-tasks // len(nodes))
    if flags.get("mpi", "none") != "none":
        # Only Open MPI's own launcher can wire its ranks up here.
        placement = ["-np", str(tasks), "-map-by", f"ppr:{each}:node", "-bind-to", "none"]
        become(["mpirun", "--allow-run-as-root", *placement, *command], dict(os.environ))
    children = []
    for task in range(tasks):
        place = {"PROCID": task, "NODEID": task // each, "LOCALID": task % each, "NTASKS": tasks}
        env = on_node(state, nodes[task // each]) | {f"SLURM_{name}": str(value) for name, value in place.items()}
        children.append(subprocess.Popen(command, env=env))
    sys.exit(first_failure(children))


def first_failure(children: list["subprocess.Popen[bytes]"]) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        for _ in children:
            if status := os.waitstatus_to_exitcode(os.wait()[1]):
                return status if status > 0 else 128 - status
        return 0
    finally:
        for child in children:
            child.terminate()


def scontrol(state: State, words: list[str]) -> None:
    if words[:1] != ["show"] or words[1:2] not in (["hostname"], ["hostnames"]):
        sys.exit("under `specc smoke`, scontrol knows only `show hostnames`")
    print(*(words[2].split(",") if len(words) > 2 else state["hosts"]), sep="\n")


def docker(state: State, words: list[str]) -> None:
    """This machine stands in for the image. Of the job's variables, the command gets only those that are passed."""
    flags, (_, *command) = split(words[1:], state["flags_with_value"])
    env = {name: value for name, value in os.environ.items() if name not in state["job_variables"] or name == "PATH"}
    for flag, value in flags:
        name, equals, text = value.partition("=")
        if flag in ("env", "e") and (equals or name in os.environ):
            env[name] = text if equals else os.environ[name]
        elif flag in ("workdir", "w") and Path(value).is_dir():
            os.chdir(value)
        elif flag == "entrypoint" and value:
            command.insert(0, value)
    become(command or sys.exit("the image's own command cannot run without the image"), env)


def getcfg(state: State, words: list[str]) -> None:
    print(state["folder"])


if __name__ == "__main__":
    programs = {"srun": srun, "scontrol": scontrol, "docker": docker, "getcfg": getcfg}
    programs.get(sys.argv[2], remote_shell)(json.loads(Path(sys.argv[1]).read_text()), sys.argv[3:])
