"""DeepSpeed's launcher."""

from collections.abc import Sequence

from specc.launchers.counts import count_faults
from specc.launchers.lines import Nodes, flag_with, python_command
from specc.model.launch import FindFile, Launcher
from specc.model.options import Grammar, Option, Options
from specc.shell.quoting import Code
from specc.source.origin import Origin
from specc.source.tree import Scalar, scalar, stitch

_MODULE = "deepspeed.launcher.runner"
_GRAMMAR = Grammar(
    "module no-python no-local-rank no-ssh no-ssh-check force-multi save-pid bind-cores-to-rank elastic-training "
    "quiet|q",
    "hostfile|H include|i exclude|e nnodes|num-nodes npernode|num-gpus|num-accelerators node-rank master-addr "
    "master-port launcher launcher-args ssh-port autotuning enable-each-rank-log min-elastic-nodes "
    "max-elastic-nodes bind-core-list venv-script log-level",
    abbreviated=True,
)


def _settings_in_files(options: Options, find: FindFile) -> list[Option]:
    if not options.last("hostfile", "include"):
        return []
    from specc.programs.deepspeed_hosts import counts_of_hosts

    return counts_of_hosts(options, find)


DEEPSPEED = Launcher(
    "deepspeed",
    _GRAMMAR,
    settings_in_files=_settings_in_files,
    modules=(_MODULE,),
    runs_python=True,
    task_variables=("RANK", "LOCAL_RANK"),
    shared_variables=("WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT"),
    can_log_in_to_nodes=True,
    reads_only_slots_hostfile=True,
    default_processes="gpu",
    faults=count_faults,
    own_flags=frozenset({"hostfile"}),
    grammar_is_complete=True,
)


def hostfile_line(nodes: Nodes) -> str:
    """Shell text that has to come before the line. Without ssh, DeepSpeed only counts the hosts, so any names do."""
    if not nodes.are_several:
        return ""
    hosts = f'printf "node%d slots={nodes.processes}\\n" {{1..{nodes.number}}}'
    return f'hostfile=$(mktemp) && {hosts} >|"$hostfile" || exit'


def write_line(words: Sequence[str], nodes: Nodes, flags: Sequence[Scalar], at: Origin) -> list[str]:
    """The line that runs the command `words` in each process."""
    line: list[str] = [scalar("deepspeed", at)]
    command, values = python_command(words), nodes.values
    if command and command.interpreter:
        line = [command.interpreter, "-m", scalar(_MODULE, at)]
    line.append(stitch(("--num_nodes=", nodes.number), nodes.number.at))
    line.append(stitch(("--num_gpus=", nodes.processes), nodes.processes.at))
    if nodes.are_several:
        line += ["--no_ssh", Code('--hostfile="$hostfile"')]
        line += [flag_with("--node_rank", values.node_rank), flag_with("--master_addr", values.master_addr)]
    line += [flag_with("--master_port", values.master_port), *flags]
    if command is None:
        # `--local_rank` would come right after the first word, where `bash` or `python` takes it for its own.
        return [*line, "--no_python", "--no_local_rank", *words]
    if command.is_module:
        return [*line, "--module", *command.program]
    return [*line, *command.program]
