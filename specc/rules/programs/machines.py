"""Whether `accelerate launch` and DeepSpeed's launcher reach all of the job's nodes, and reach each only once."""

from collections.abc import Iterator

from specc.findings.finding import ERROR, WARNING, Finding
from specc.findings.wording import counted, listed
from specc.model.counts import value_of
from specc.model.launch import Launch
from specc.model.platform import Transport
from specc.model.totals import training_nodes
from specc.programs.accelerate_config import AccelerateSettings
from specc.rules.frameworks.rendezvous import NO_RENDEZVOUS, SAME_NODE_RANK, WORLD_SIZE_MISMATCH, copies_of_line
from specc.rules.mpi.remote import UNFORWARDED_VARIABLE
from specc.rules.programs.deepspeed_launcher import may_have_default_hostfile
from specc.rules.programs.engines import accelerate_of
from specc.rules.programs.run import Run
from specc.rules.topology.ranks import NESTED_LAUNCHER, NO_LAUNCHER
from specc.source.tree import scalar

# Training depends on these, and DeepSpeed hands on only those that start with `NCCL`, `PYTHON` and a few others.
_NEEDED_ON_EACH_NODE = ("FI_", "GLOO_", "HF_", "TRANSFORMERS_", "WANDB_", "CUDA_DEVICE_MAX_CONNECTIONS")


def findings(run: Run) -> Iterator[Finding]:
    launch, settings = run.launched_by("accelerate", "deepspeed"), accelerate_of(run)
    if launch is None or not launch.options.complete or launch.conditional or launch.unknown_wrapper:
        return
    if settings is None:
        yield from _deepspeed(run, launch)
    elif (value_of(launch.nodes) or 0) > 1:
        yield from _accelerate(run, launch, settings)
    yield from _first_node_only(run, launch)


def _accelerate(run: Run, launch: Launch, settings: AccelerateSettings) -> Iterator[Finding]:
    # Without `--config_file`, it reads one in the home directory, if there is one.
    severity = ERROR if settings.config is not None else WARNING
    if launch.nodes is None or (settings.config is None and launch.options.last("config-file")):
        return
    if settings.logs_in_to_nodes and settings.value("deepspeed_hostfile") is None:
        message = "for several machines accelerate calls DeepSpeed's launcher, which has no hostfile and stays on one"
        advice = "set `deepspeed_multinode_launcher` to `standard`, and start the line on each node"
        yield WORLD_SIZE_MISMATCH.at(
            launch.nodes, message, advice, severity=ERROR if _is_spec_in_image(run) else severity
        )
    elif settings.logs_in_to_nodes:
        yield from _started_on_each_node(run, launch, "set `deepspeed_multinode_launcher` to `standard`")
    elif settings.mode in ("MULTI_CPU", "XLA"):
        return
    elif settings.value("main_process_ip") is None:
        message = f"accelerate expects {launch.nodes.value} machines, and has no address to meet them at"
        advice = "give it the first node as `--main_process_ip`"
        yield NO_RENDEZVOUS.at(launch.nodes, message, advice, severity=severity)
    elif _all_take_first_rank(run, launch):
        advice = "give each node its own number, or add `--rdzv_backend c10d`"
        message = "with no `--machine_rank`, every node takes rank 0"
        yield SAME_NODE_RANK.at(launch.word, message, advice, severity=severity)


def _all_take_first_rank(run: Run, launch: Launch) -> bool:
    is_static = launch.options.value("rdzv-backend") in (None, "static")
    return is_static and not launch.options.last("node-rank") and (copies_of_line(run.job, run.role, launch) or 0) > 1


def _deepspeed(run: Run, launch: Launch) -> Iterator[Finding]:
    options = launch.options
    if options.last("no-ssh"):
        return
    if options.last("hostfile"):
        yield from _started_on_each_node(run, launch, "call it only once, or add `--no_ssh` and `--node_rank`")
        yield from _variables_stay_behind(run, launch)
        return
    copies = copies_of_line(run.job, run.role, launch) or 0
    if copies > 1 and not may_have_default_hostfile(run) and (value_of(launch.nodes) or 1) == 1:
        yield WORLD_SIZE_MISMATCH.at(
            launch.word,
            f"without a hostfile, `{launch.word}` takes its node for the only one, and {copies} of them run",
            "start the program with `torchrun` on each node",
            severity=ERROR if run.job.platform.roles or run.job.is_one_world else WARNING,
        )


def _started_on_each_node(run: Run, launch: Launch, advice: str) -> Iterator[Finding]:
    copies = copies_of_line(run.job, run.role, launch) or 0
    if copies > 1 and value_of(launch.nodes) != 1:
        message = f"`{launch.word}` logs in to every host by itself, and the job calls it {copies} times"
        yield NESTED_LAUNCHER.at(launch.word, message, advice)


def _variables_stay_behind(run: Run, launch: Launch) -> Iterator[Finding]:
    job = run.job
    nodes = value_of(launch.nodes) or training_nodes(job) or 0
    if nodes < 2 or job.script is None or launch.options.value("launcher") not in (None, "pdsh"):
        return
    has_file = run.find(scalar(".deepspeed_env", launch.word.at)) is not None
    is_written = any(name.endswith("deepspeed_env") for name in run.command.written)
    if has_file or is_written or "DS_ENV_FILE" in launch.exported:
        return
    names = list(filter(_is_needed_on_each_node, launch.exported))
    if names:
        message = f"DeepSpeed logs in to each node, and does not hand on {listed(names, 'and')}"
        advice = "write a line `NAME=value` for each into `.deepspeed_env`"
        yield UNFORWARDED_VARIABLE.at(launch.exported[names[0]], message, advice)


def _is_needed_on_each_node(name: str) -> bool:
    """A switch such as `WANDB_DISABLED` only turns off something that training does not need."""
    return name.startswith(_NEEDED_ON_EACH_NODE) and "DISABLE" not in name


def _first_node_only(run: Run, launch: Launch) -> Iterator[Finding]:
    """For a batch script that calls the launcher itself."""
    reserved, reached = training_nodes(run.job) or 0, value_of(launch.nodes)
    if run.job.platform.transport is not Transport.SCHEDULER or launch.inside or not _is_only_launcher(run):
        return
    if launch.launcher.name == "deepspeed" and not launch.options.last("hostfile"):
        reached = None if may_have_default_hostfile(run) else reached or 1
    if reached and reached < reserved:
        message = f"the job reserves {reserved} nodes, and `{launch.word}` reaches {counted(reached, 'node')}"
        advice = "start it on each node and tell it their number, or give it a hostfile with all of them"
        yield NO_LAUNCHER.at(launch.nodes or launch.word, message, advice, related=[(run.role.replicas, "the nodes")])


def _is_only_launcher(run: Run) -> bool:
    behaviour = run.role.behaviour
    reaches_others = any(each.background or each.program in ("ssh", "pdsh") for each in behaviour.commands)
    is_supervised = run.job.script is not None and run.job.script.is_supervised
    return len(behaviour.launches) == 1 and not reaches_others and not is_supervised


def _is_spec_in_image(run: Run) -> bool:
    """Its container has no user's home directory, and so no settings that `accelerate config` has saved."""
    return run.context.compiled and bool(run.job.documents)
