"""A shell script that starts training, with no scheduler or container to say what it runs on.

Nothing is known of its nodes, so only the checks apply that hold its lines against each other and against the
files that they name.
"""

from specc.documents.named_files import files_beside
from specc.findings.finding import Finding
from specc.launchers.behaviour import behaviour_of_text
from specc.launchers.processes import with_launched_processes
from specc.launchers.registry import WITHOUT_SCHEDULER, call_pattern
from specc.model.behaviour import Behaviour, Program
from specc.model.counts import Count
from specc.model.launch import Launch
from specc.model.options import Options
from specc.model.platform import Duty, Platform, RoleFacts
from specc.model.totals import main_launch
from specc.model.workload import Container, JobScript, Pod, Role, Workload
from specc.programs.command_line import CommandLine
from specc.rules import program_checks
from specc.rules.base import Check, Context
from specc.rules.commands import arithmetic, exports, launch_lines, programs, settings, shell_text, variables, words
from specc.rules.mpi import flags
from specc.rules.nodes import interfaces
from specc.rules.topology import parallelism, ranks
from specc.shell.script import Surroundings
from specc.source.patterns import regex
from specc.source.tree import Scalar, scalar

_PLATFORM = Platform("shell script", system="shell", is_plain_script=True)
_LAUNCHER = regex(call_pattern(WITHOUT_SCHEDULER))
_TRAINING_TOOL = regex(
    r"(swift|megatron) (sft|pt|rlhf)|(llamafactory-cli|axolotl|xtuner) train|litgpt (pretrain|finetune)"
    r"|(tune|colossalai) run|trl (sft|dpo|grpo|kto|vllm-serve)|fairseq-(hydra-)?train"
)
_MAY_TRAIN = regex(rf"\.py\b|python\S* +-[um]|{_TRAINING_TOOL.pattern}")
# These show a distributed program even where its script is not in the repository.
_TELLING_WORD = regex(
    r"(--(dist[-_]url|world[-_]size|num[-_]machines|launcher|deepspeed|tensor.model.parallel.size)"
    r"|\+?trainer\.(n_gpus_per_node|num_nodes))(=|$)|(.*/)?(deepy|train_net)\.py$"
)
_LAUNCHERS_FLAG = regex(r"--(nproc.per.node|num.processes|multi.gpu)(=|$)")
_CALLS_SCRIPT = regex(r"(?m)^[^#\n]*\w\.sh\b")
_LOOP = regex(r"\bdone\b")
_IMPORTS_FRAMEWORK = regex(
    r"(?m)^\s*(import|from) (torch|tensorflow|keras|jax|horovod|deepspeed|accelerate|transformers"
    r"|trl|ray|(pytorch_)?lightning)\b"
)
_SIGN_OF_TRAINING = regex(
    r"Trainer|\.backward\(|\bfit\(|init_process_group|DataParallel|Strategy\(|\.initialize\(|hvd\."
    r"|Accelerator\(|Fabric\(|tune\.run\("
)
_OTHER_LANGUAGE = regex(r"#!(?!.*\b(ba|da|k|z)?sh\b)")
_DEVICE_LIST = regex(r"[0-9]+(,[0-9]+)*")
# Some job script may call this one.
_SCHEDULERS = ("SLURM", "PBS_", "LSB_", "SGE_", "OMPI_", "PMI_", "PET_")
_CHECKS: tuple[Check, ...] = (
    words.continued_lines,
    launch_lines.arguments_pass_torchrun,
    launch_lines.containers_get_their_flags,
    launch_lines.launchers_take_their_lines,
    launch_lines.ray_nodes_start,
    arithmetic.arithmetic_is_worked_out,
    exports.assignments_are_exported,
    exports.inner_shells_get_their_variables,
    flags.flags_are_taken,
    flags.flags_come_first,
    parallelism.numbers_of_one_line,
    program_checks.program_settings,
    programs.logins_are_served,
    programs.programs_can_start,
    ranks.ranks_against_named_hosts,
    settings.settings_are_usable,
    shell_text.commands_were_read,
    shell_text.shell_slips,
    variables.variables_of_a_script_are_set,
)


def read_plain_script(text: Scalar) -> Workload | None:
    """`None` if the text is no such script."""
    if not (_LAUNCHER.search(text) or _MAY_TRAIN.search(text) or _calls_few_scripts(text)) or _OTHER_LANGUAGE.match(
        text
    ):
        return None
    surroundings = Surroundings(run_time_prefixes=_SCHEDULERS, files=files_beside(text))
    behaviour = behaviour_of_text(text, surroundings, follows_logins=True)
    script = behaviour.scripts[0]
    is_broken = script.syntax_error and text.startswith("#!") and _LAUNCHER.search(text)
    if not (behaviour.launches or is_broken or any(_trains(each, behaviour) for each in behaviour.programs)):
        return None
    at, unknown = text.at, Count(None, text.at)
    host = Container(at, None, None, (), (), {}, {}, {}, env_complete=False)
    role = Role(scalar("worker", at), RoleFacts(Duty.WORKER), True, unknown, Pod(at, host, unknown, (host,)), behaviour)
    return Workload(at, "", _PLATFORM, None, (role,), script=JobScript(text, Options((), (), True), script.commands))


def _calls_few_scripts(text: str) -> bool:
    """A sweep calls the same script many times. Following each call is slow, and that script is checked anyway."""
    return 0 < len(_CALLS_SCRIPT.findall(text)) <= 2 and not _LOOP.search(text)


def _trains(program: Program, behaviour: Behaviour) -> bool:
    """Whether a program that has no launcher is a training tool, or a Python file that imports a framework."""
    command = program.command
    if _TRAINING_TOOL.match(" ".join((command.program, *command.words[1:2]))):
        return True
    if any(map(_LAUNCHERS_FLAG.match, command.words)) and (command.is_python or command.program == "accelerate"):
        return True
    if not program.is_python:
        return False
    if (
        "TF_CONFIG" in command.exported
        or "WORLD_SIZE" in command.exported
        or any(map(_TELLING_WORD.match, command.words))
    ):
        return True
    return _script_trains(program, behaviour)


def _script_trains(program: Program, behaviour: Behaviour) -> bool:
    line = CommandLine(program, behaviour.files)
    text = line.find(line.script_path) if line.script_path else None
    return text is not None and bool(_IMPORTS_FRAMEWORK.search(text) and _SIGN_OF_TRAINING.search(text))


def check_plain_script(job: Workload, context: Context) -> list[Finding]:
    findings = [finding for check in _CHECKS for finding in check(job, context)]
    if _has_several_machines(job):
        findings += interfaces.interfaces(with_stated_sizes(job), context)
    return findings


def _has_several_machines(job: Workload) -> bool:
    """Several lines that run side by side here may only play the nodes of a larger job."""
    (role,) = job.roles
    launched = [program for program in role.behaviour.programs if program.launch]
    return len(launched) == 1 or (len(launched) > 1 and all(program.host for program in launched))


def with_stated_sizes(job: Workload) -> Workload:
    """For showing it: the job with the nodes and GPUs that its last launcher line expects to find."""
    (role,) = job.roles
    launch = main_launch(job) or next(reversed(role.behaviour.launches), None)
    if launch is None:
        return job
    named = len({str(host) for host, _ in launch.hosts}) if all(host.known for host, _ in launch.hosts) else 0
    nodes = launch.nodes or Count(1 if _stays_on_one_node(launch) else named or None, launch.word.at)
    devices = launch.exported.get("CUDA_VISIBLE_DEVICES")
    gpus = Count(None, launch.word.at)
    if devices and _DEVICE_LIST.fullmatch(devices):
        gpus = Count(devices.count(",") + 1, devices.at)
    role = role._replace(replicas=nodes, pod=role.pod._replace(gpus=gpus))
    return job._replace(target="shell", roles=(with_launched_processes(role, is_alone=nodes.value == 1),))


def _stays_on_one_node(launch: Launch) -> bool:
    names_others = launch.options.last("hostfile", "host", "config-file") or "PET_NNODES" in launch.exported
    return launch.options.complete and not names_others and not launch.spans_nodes
