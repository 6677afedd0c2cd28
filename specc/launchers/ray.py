"""Ray's command line. `ray start` joins a node to a cluster, and `ray job submit` runs a command on that cluster."""

import json
from collections.abc import Iterator, Mapping

from specc.launchers.wrappers.base import WrapperProgram
from specc.model.launch import StartFault
from specc.model.options import Grammar, Options
from specc.shell.commands import Command
from specc.source.tree import Scalar, scalar

_START = Grammar(
    "head block no-monitor no-redirect-output disable-usage-stats enable-object-reconstruction verbose|v "
    "enable-resource-isolation",
    "address port node-ip-address node-name num-cpus num-gpus resources memory object-store-memory redis-password "
    "redis-username redis-shard-ports redis-max-memory include-dashboard dashboard-host dashboard-port "
    "dashboard-agent-listen-port dashboard-agent-grpc-port dashboard-grpc-port runtime-env-agent-port temp-dir "
    "object-manager-port node-manager-port gcs-server-port min-worker-port max-worker-port worker-port-list "
    "ray-client-server-port metrics-export-port plasma-directory object-spilling-directory autoscaling-config storage "
    "system-config labels labels-file ray-debugger-external log-style log-color include-log-monitor",
)
_SUBMIT = Grammar(
    "no-wait verbose|v",
    "address job-id submission-id runtime-env runtime-env-json working-dir metadata-json entrypoint-num-cpus "
    "entrypoint-num-gpus entrypoint-memory entrypoint-resources verify headers log-style log-color",
)
NODE_SCRIPT_NAME = "specc-ray"  # in `bash -c SCRIPT specc-ray DRIVER...`, with which specc starts each node
_ONLY_FOR_HEAD = ("port", "redis-shard-ports", "include-dashboard")
_WHOLE_NUMBERS = ("port", "num-cpus", "num-gpus", "memory", "object-store-memory", "dashboard-port")


def _variables_of_job(options: Options, exported: Mapping[str, Scalar]) -> Mapping[str, Scalar]:
    """The command runs on the cluster, with the variables of its runtime environment."""
    text = options.value("runtime-env-json")
    environment = json_object(text) if text and text.known else None
    variables = environment.get("env_vars") if environment else None
    if text is None or not isinstance(variables, dict):
        return {}
    return {name: scalar(value, text.at) for name, value in variables.items() if isinstance(value, str)}


RAY_JOB = WrapperProgram(
    ("ray job submit",), _SUBMIT, variables=_variables_of_job, folder_flag="working-dir", is_engine=True
)


def driver_of(command: Command) -> Command | None:
    """What specc's own script for the nodes of a Ray cluster runs once, on the head. None for any other command."""
    words = command.words
    if len(words) > 4 and words[3] == NODE_SCRIPT_NAME and words[:2] == ("bash", "-c"):
        return command._replace(words=words[4:])
    return None


def start_options(command: Command) -> Options | None:
    """The flags of a `ray start` line. None for any other command."""
    if command.program != "ray" or command.words[1:2] != ("start",):
        return None
    options = _START.parse(command.words[2:])
    return options._replace(complete=options.complete and not options.rest)


def start_faults(command: Command, options: Options) -> Iterator[StartFault]:
    if options.complete and not options.last("head"):
        yield from _faults_of_worker(command, options)
    for option in options.all(*_WHOLE_NUMBERS):
        if option.values and option.value.known and not option.value.replace("_", "").isdigit():
            message = f"`ray start` takes a whole number for `--{option.name}`, not `{option.value}`"
            yield StartFault(option.value or option.flag, message, "write digits, with no unit")
    resources = options.value("resources")
    if resources and resources.known and json_object(resources) is None:
        advice = """keep its quotes from the shell: `--resources='{"name": 1}'`"""
        yield StartFault(resources, "`--resources` is no JSON object", advice)


def _faults_of_worker(command: Command, options: Options) -> Iterator[StartFault]:
    if options.last("address") is None:
        message = "`ray start` needs `--address`, unless it starts the head with `--head`"
        yield StartFault(command.words[1], message, "add one of the two")
    elif option := options.last(*_ONLY_FOR_HEAD):
        message = f"`ray start` takes `--{option.name}` only together with `--head`"
        yield StartFault(option.flag, message, "remove it: the head's port belongs in `--address`")


def json_object(text: str) -> dict[str, object] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
