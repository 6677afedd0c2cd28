"""What Ray Train, Ray Tune, verl and vLLM ask of their cluster, against what the job gives it."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from specc.findings.finding import ERROR, WARNING, Finding, Rule
from specc.findings.wording import counted
from specc.model.totals import totals_of
from specc.programs.arguments import Arguments
from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import Function, Items, Known, Record, Value, text_in
from specc.programs.settings_file import number_in
from specc.rules.programs.ray_cluster import Capacity, capacity_of
from specc.rules.programs.run import Run
from specc.rules.topology.gpus import IDLE_GPUS
from specc.source.origin import Origin

UNMET_DEMAND = Rule("unmet-demand", ERROR, "The program asks for more GPUs or cores than the job has")
REFUSED_RAY_INIT = Rule(
    "refused-ray-init", ERROR, "`ray.init` is given resources for a cluster that is already running"
)
UNSHARED_STORAGE = Rule("unshared-storage", WARNING, "Ray's workers save checkpoints where its head cannot read them")

_DEFAULT_STORAGE = "/home/ray/ray_results"
_VLLM_SIZES = ("tensor_parallel_size", "pipeline_parallel_size", "data_parallel_size")


class Demand(NamedTuple):
    asker: str
    at: Origin
    in_all: float
    on_one_node: float  # the most that must be together
    is_all_it_uses: bool = False  # no other part of the program takes any


def findings(run: Run) -> Iterator[Finding]:
    yield from _refused_init(run)
    yield from _storage(run)
    if run.command.conditional:
        return
    for resource in ("GPU", "CPU"):
        demand = _demand(run, resource)
        capacity = capacity_of(run, resource) if demand else None
        if demand and capacity and (finding := _unmet(demand, capacity, resource) or _unused(run, demand, capacity)):
            yield finding
        elif demand and capacity and resource == "CPU":
            yield from _no_core_for_trainer(run, demand, capacity)


def _demand(run: Run, resource: str) -> Demand | None:
    trace = run.trace
    if trace and (demand := _ray_train(run, trace, resource) or _trial(run, trace, resource)):
        return demand
    if resource == "GPU" and (demand := _verl(run.line.settings) or _openrlhf(run.line.arguments) or _vllm(run)):
        return demand
    return (_ray_task(trace, resource) or _trial_without_gpu(run, trace, resource)) if trace else None


def _unmet(demand: Demand, capacity: Capacity, resource: str) -> Finding | None:
    on_node = capacity.largest_node.value or 0
    if demand.in_all > capacity.in_all:
        message = f"{demand.asker} asks for {demand.in_all:g} {resource}s, and the job has {capacity.in_all}"
        advice = "ask for fewer, or reserve more"
    elif demand.on_one_node > on_node:
        wanted = f"{demand.on_one_node:g} {resource}s on one node"
        message = f"{demand.asker} asks for {wanted}, and none has more than {on_node}"
        advice = "ask for fewer on each, or reserve larger nodes"
    else:
        return None
    # A plain script may start only the first node of several.
    if not capacity.is_certain and demand.on_one_node <= on_node and demand.asker in ("verl", "OpenRLHF"):
        return None
    related = [(capacity.largest_node, f"{counted(on_node, resource)} on a node")]
    return UNMET_DEMAND.at(
        demand.at, message, advice, related=related, severity=None if capacity.is_certain else WARNING
    )


def _unused(run: Run, demand: Demand, capacity: Capacity) -> Finding | None:
    if not demand.is_all_it_uses or demand.in_all > capacity.in_all - 1 or not capacity.is_certain:
        return None
    if not _is_only_work(run):
        return None
    message = f"{demand.asker} uses {demand.in_all:g} of the job's {capacity.in_all} GPUs"
    related = [(capacity.largest_node, f"{counted(capacity.largest_node.value or 0, 'GPU')} on a node")]
    return IDLE_GPUS.at(demand.at, message, "use them all, or reserve fewer", related=related)


def _no_core_for_trainer(run: Run, demand: Demand, capacity: Capacity) -> Iterator[Finding]:
    call = run.trace.first_certain(("ray",), "ScalingConfig") if run.trace else None
    if call and call.omits("trainer_resources") and demand.in_all == capacity.in_all:
        message = f"the workers take all {capacity.in_all} CPUs, and leave none for the trainer or for Ray Data"
        advice = "leave one free: unless Ray Train V2 is switched on, the run then waits for ever"
        related = [(capacity.largest_node, "the CPUs")]
        yield UNMET_DEMAND.at(demand.at, message, advice, related=related, severity=WARNING)


def _is_only_work(run: Run) -> bool:
    programs = [each for role in run.job.roles for each in role.behaviour.programs if each.is_python]
    is_single = (run.world_size or 1) == 1 and not run.command.background and not run.command.looped
    return is_single and all(each.command is run.command for each in programs)


def _ray_train(run: Run, trace: Trace, resource: str) -> Demand | None:
    call = trace.first_certain(("ray",), "ScalingConfig")
    if call is None or run.line.script is None or call.positional:
        return None
    settings = call.settings
    workers, each = settings.number_or("num_workers", 1), _share_of_worker(settings, resource)
    if workers is None or each is None:
        return None
    is_alone = resource == "GPU" and not run.line.script.mentions(r"\btune\b|Tuner|num_gpus|vllm")
    at = settings.value("num_workers" if each else "use_gpu", "num_workers") or run.line.entry
    return Demand("Ray Train", at.at, workers * each, each, is_alone)


def _share_of_worker(settings: Arguments, resource: str) -> float | None:
    if not settings.lacks("use_tpu") or not all(value.known for value in settings.values.values()):
        return None
    if stated := settings.value(f"resources_per_worker.{resource}"):
        return number_in(stated)
    by_default = "GPU" if settings.switch("use_gpu") else "CPU"
    return 1 if resource == by_default else 0


def _trial(run: Run, trace: Trace, resource: str) -> Demand | None:
    """A trial or a placement group gets all of its bundles at once, or none."""
    for call in trace.calls:
        bundles = _bundles_of(call) if call.certain and call.package == "ray" else ()
        amounts = [_amount_in(bundle, resource) for bundle in bundles]
        known = [amount for amount in amounts if amount is not None]
        if known and len(known) == len(amounts):
            asker = "this placement group" if call.function == "placement_group" else "one trial"
            is_all_it_uses = resource == "GPU" and not any(known) and not _may_use_gpus_elsewhere(run)
            return Demand(asker, call.at, sum(known), max(known), is_all_it_uses)
    return None


def _may_use_gpus_elsewhere(run: Run) -> bool:
    script = run.line.script
    return script is None or script.mentions(r"""(?i)["']gpu["']|use_gpu|\.(remote|options)\(|Trainer|CUDA_VISIBLE""")


def _trial_without_gpu(run: Run, trace: Trace, resource: str) -> Demand | None:
    """Ray hides all GPUs from a trial that asks for none."""
    call = next((each for each in trace.calls if each.name in ("ray.tune.Tuner", "ray.tune.run")), None)
    if resource != "GPU" or call is None or not isinstance(call.argument("trainable", 0), Function):
        return None
    may_ask = not call.complete or run.line.script is None or run.line.script.mentions("(?i)gpu|resources|Trainer")
    return None if may_ask else Demand("Ray Tune", call.at, 0, 0, is_all_it_uses=True)


def _bundles_of(call: Call) -> tuple[Value, ...]:
    if call.function in ("PlacementGroupFactory", "placement_group"):
        bundles = call.argument("bundles", 0)
        return bundles.values if isinstance(bundles, Items) else ()
    given = call.argument("resources", 1) if call.function == "with_resources" else call.argument("resources_per_trial")
    return (given,) if isinstance(given, Record) else ()


def _amount_in(bundle: Value, resource: str) -> float | None:
    if not isinstance(bundle, Record) or not bundle.complete:
        return None
    amount = bundle.entries.get(resource, bundle.entries.get(resource.lower(), Known(0, bundle.at)))
    return amount.value if isinstance(amount, Known) and isinstance(amount.value, int | float) else None


def _ray_task(trace: Trace, resource: str) -> Demand | None:
    """The task or actor that needs most, all of which must be on one node."""
    calls = [call for call in trace.called("remote") if call.package == "ray"]
    stated = [value for call in calls if (value := call.settings.value(f"num_{resource.lower()}s"))]
    if not stated:
        return None
    largest = max(stated, key=lambda value: number_in(value) or 0)
    return Demand("this task", largest.at, number_in(largest) or 0, number_in(largest) or 0)


def _refused_init(run: Run) -> Iterator[Finding]:
    call = next((each for each in run.trace.calls if each.name == "ray.init"), None) if run.trace else None
    if call is None or not call.certain:
        return
    address = text_in(call.argument("address", 0))
    has_cluster = run.job.platform.framework == "ray" or run.variable("RAY_ADDRESS") is not None
    joins = has_cluster if call.omits("address", 0) else address not in (None, "local")
    stated = call.settings.value("num_gpus", "num_cpus")
    if joins and stated is not None and stated.known:
        message = "`ray.init` joins a running cluster here, and then takes no `num_cpus` or `num_gpus`"
        yield REFUSED_RAY_INIT.at(stated, message, "remove it: each node states its own when it starts")


def _storage(run: Run) -> Iterator[Finding]:
    """Pods share no disk, unless they mount one."""
    script, trace, job = run.line.script, run.trace, run.job
    if script is None or trace is None or not job.documents or (totals_of(job).replicas or 0) < 2:
        return
    call, path = trace.first_certain(("ray",), "ScalingConfig"), _storage_path(trace)
    saves = script.mentions(r"checkpoint *=|ReportCallback") and not script.mentions("storage_filesystem|RAY_STORAGE")
    if call and saves and path and not _is_mounted(run, path):
        message = f"checkpoints go to `{path}`, which each pod has for itself, so Ray Train stops at the first one"
        advice = "set `storage_path` in a `RunConfig` to a shared volume or a bucket"
        yield UNSHARED_STORAGE.at(call.at, message, advice)


def _is_mounted(run: Run, path: str) -> bool:
    mounts = [mount for role in run.job.roles for mount in role.pod.main.mounts if not mount.volume.has("emptyDir")]
    return any(path.startswith(mount.path) or "ray_results" in mount.path for mount in mounts)


def _storage_path(trace: Trace) -> str | None:
    """None unless it is known, and a folder."""
    configs = trace.called("RunConfig")
    if not configs:
        trainers = [call for call in trace.calls if call.function.endswith("Trainer")]
        return _DEFAULT_STORAGE if all(call.omits("run_config") for call in trainers) else None
    if configs[0].omits("storage_path", 1) and configs[0].omits("local_dir"):
        return _DEFAULT_STORAGE
    path = text_in(configs[0].argument("storage_path", 1)) or ""
    return path if path.startswith("/") else None


def _verl(settings: Arguments) -> Demand | None:
    per_node, nodes = settings.number("trainer.n_gpus_per_node"), settings.number("trainer.nnodes")
    if not per_node or not nodes:
        return None
    # Rollouts and reward models may have nodes of their own.
    is_alone = sum(name.endswith(("nnodes", "n_gpus_per_node")) for name in settings.values) == 2
    at = settings.values["trainer.nnodes" if nodes > 1 else "trainer.n_gpus_per_node"]
    return Demand("verl", at.at, per_node * nodes, per_node, is_alone and settings.complete)


def _openrlhf(given: Arguments) -> Demand | None:
    """The least that it needs: its actor, and its vLLM engines unless they share the actor's GPUs."""
    per_node, nodes = given.number("actor_num_gpus_per_node"), given.number("actor_num_nodes")
    if not per_node or not nodes:
        return None
    engines = (given.number("vllm_num_engines") or 0) * (given.number("vllm_tensor_parallel_size") or 1)
    in_all = per_node * nodes + (engines if given.lacks("colocate_all_models") else 0)
    return Demand("OpenRLHF", given.values["actor_num_gpus_per_node"].at, in_all, 1)


def _vllm(run: Run) -> Demand | None:
    call = run.trace.first_certain(("vllm",), "LLM") if run.trace else None
    subcommand = run.line.words[:1]
    is_server = subcommand == ("vllm-serve",) or (run.line.name.startswith("vllm") and subcommand != ("bench",))
    if call is None and not is_server:
        return None
    settings = call.settings if call else run.line.settings
    stated = settings.value(*_VLLM_SIZES)
    if stated is None:
        return None
    sizes = [settings.number_or(name, 1) for name in _VLLM_SIZES]
    return Demand("vLLM", stated.at, prod(size or 1 for size in sizes), 1, is_server and None not in sizes)
