"""What the functions of Python, PyTorch and their like give a process, as far as its place in the job decides that."""

import builtins
import sys
from collections.abc import Callable

from specc.programs.entry import files
from specc.programs.entry.state import State
from specc.programs.entry.trace import Call, Group
from specc.programs.entry.values import Items, Known, Outside, Parser, Record, Value, integer_in, is_none, text_in
from specc.source.patterns import regex

# These start no processes and join no group unless the script tells them to.
PLAIN_PACKAGES = sys.stdlib_module_names | frozenset(
    "PIL cv2 datasets einops h5py hydra matplotlib numpy omegaconf pandas scipy sklearn tensorboard tensorboardX "  # noqa: SIM905
    "timm tokenizers torch torchaudio torchmetrics torchvision tqdm wandb yaml".split()
)
UNDERSTOOD_PACKAGES = PLAIN_PACKAGES | {"horovod", "jax", "peft", "ray", "tensorflow", "transformers"}
# These join a group and choose a GPU, and leave the variables that a launcher has set as they are.
_KEEP_VARIABLES = ("accelerate", "deepspeed")
# Code that specc cannot see, with such a name, may set variables, choose a GPU or join a group.
SETUP_NAME = regex(
    r"(?i)setup|set_up|init|env|dist|ddp|slurm|mpi(?!l)|launch|rank|device|idr_|submitit|Accelerator|State"
)
_ID_LIST = regex(r"[0-9]+(,[0-9]+)*")
_MAY_CHANGE_SETTINGS = regex(r"^(setattr|vars)$|update|merge|overri|overwri|resolve|adjust|scale|apply|parse")
_PLACEMENT_NAME = regex(r"(?!\w*batch)\w*(rank|gpu|world|dist|device|node)\w*")
_RANK_OWNER = (
    r"(accelerate\.\w+\(\)(\.state)?|(pytorch_)?lightning[\w.]*\(\)|deepspeed\.initialize\(\)\[0\]"
    r"|(transformers|trl)\.(\w*Trainer\(\)(\.args|\.accelerator)?|\w*TrainingArguments\(\)|[A-Z]{3,4}Config\(\)"
    r"|\w*Parser\(\)\.parse_args_\w+\(\)\[\d\]))"
)
# Many projects have helpers of these names.
ASKS_IF_FIRST = ("is_main_process", "is_master", "is_rank_zero", "is_rank_0", "is_rank0", "is_primary")
_IS_FIRST = regex(rf"{_RANK_OWNER}\.(is_main_process|is_global_zero|should_save|is_world_process_zero\(\))")
_IS_FIRST_ON_NODE = regex(rf"{_RANK_OWNER}\.(is_local_main_process|is_local_process_zero\(\))")
_RANK = regex(
    rf"{_RANK_OWNER}\.(process_index|global_rank)|"
    r"(horovod[\w.]*\.rank|deepspeed\.comm\.get_rank|jax\.process_index|mpi4py[\w.]*WORLD\.Get_rank)\(\)"
)
_LOCAL_RANK = regex(
    rf"{_RANK_OWNER}\.(local_process_index|local_rank)|"
    r"(horovod[\w.]*\.local_rank|ignite\.distributed(\.utils)?\.get_local_rank)\(\)"
)
_WORLD_SIZE = regex(rf"{_RANK_OWNER}\.num_processes|(horovod[\w.]*\.size|mpi4py[\w.]*WORLD\.Get_size)\(\)")
_ANY_PROPERTY = regex(r"rank|size|process|zero|should_save")  # in the last part of each of those names


def property_value(name: str, state: State) -> int | bool | None:
    """The value of a name such as `accelerate.Accelerator().is_main_process`, or None if it is not known."""
    process = state.process
    if "()" not in name or not _ANY_PROPERTY.search(name.rpartition(".")[2]):
        return None
    for pattern, number in (
        (_RANK, process.rank),
        (_LOCAL_RANK, process.local_rank),
        (_WORLD_SIZE, process.world_size),
    ):
        if pattern.fullmatch(name):
            return number
    for pattern, number in ((_IS_FIRST, process.rank), (_IS_FIRST_ON_NODE, process.local_rank)):
        if pattern.fullmatch(name) and number is not None:
            return number == 0
    return None


def result_of(call: Call, state: State) -> Value:
    if call.name in _FUNCTIONS:
        return _FUNCTIONS[call.name](call, state)
    _note_side_effects(call, state)
    name = f"{call.name}()"
    known = property_value(name, state)
    if call.function in ASKS_IF_FIRST and not call.keywords and (rank := _launched_rank(state)) is not None:
        known = rank == 0
    return Outside(name) if known is None else Known(known, call.at)


def _launched_rank(state: State) -> int | None:
    """The rank that the job gives this process, unless the script may start further ones."""
    process = state.process
    if not process.has_peers or state.trace.starts_processes:
        return None
    return process.rank


def _note_side_effects(call: Call, state: State) -> None:
    may_set_up = call.package not in UNDERSTOOD_PACKAGES and SETUP_NAME.search(call.function) is not None
    if may_set_up and call.package in _KEEP_VARIABLES:
        state.trace.has_hidden_setup = True
    elif (may_set_up and call.function != "__init__") or call.name.startswith(("os.environ.", "os.putenv")):
        state.trace.note_unseen_code()
    _forget_arguments(call, state, may_set_up)


def _forget_arguments(call: Call, state: State, may_set_up: bool) -> None:
    for argument in (*call.positional, *call.keywords.values()):
        if isinstance(argument, Record) and not is_understood(call):
            forget_blanks(argument, state)
        if isinstance(argument, Parser):
            argument.complete = False
        elif isinstance(argument, Record) and _MAY_CHANGE_SETTINGS.search(call.function):
            forget_entries(argument, list(argument.entries), state)
        elif isinstance(argument, Record) and may_set_up:
            for name in list(filter(_PLACEMENT_NAME.fullmatch, argument.entries)):
                state.store(argument.entries, name, None)


def is_understood(call: Call) -> bool:
    """Whether it is one of Python's or of a well-known library, as opposed to unseen code of the project."""
    return call.package in UNDERSTOOD_PACKAGES or call.package in _KEEP_VARIABLES or hasattr(builtins, call.name)


def forget_blanks(record: Record, state: State) -> None:
    """Code that specc cannot see may fill in what is still `None`."""
    for name in [name for name, value in record.entries.items() if is_none(value)]:
        state.store(record.entries, name, None)


def forget_entries(record: Record, names: list[str], state: State) -> None:
    record.complete = False
    for name in names:
        state.store(record.entries, name, None)


def _get_variable(call: Call, state: State) -> Value:
    name = text_in(call.argument("key", 0))
    if name is None:
        return None
    if state.has_variable(name) is False:
        return Known(None, call.at) if call.omits("default", 1) else call.argument("default", 1)
    return state.variable(name, call.at)


def _set_default_variable(call: Call, state: State) -> Value:
    name, value = text_in(call.argument("key", 0)), _get_variable(call, state)
    if name is None or not state.has_variable(name):
        state.set_variable(name, value)
    return value


def _conversion(convert: Callable[[str], object]) -> Callable[[Call, State], Value]:
    def converted(call: Call, state: State) -> Value:
        value = call.argument("", 0)
        if isinstance(value, Outside) and value.name.startswith(("random.", "socket.")):
            return value
        if not isinstance(value, Known) or len(call.positional) > 1 or len(str(value.value)) > 18:
            return None
        try:
            return Known(convert(value.value), value.at)
        except (TypeError, ValueError, OverflowError):
            if state.certain and text_in(value) and state.trace.failed_conversion is None:
                state.trace.failed_conversion = Known(value.value, call.at)
            return None

    return converted


def _range(call: Call, state: State) -> Value:
    length = integer_in(call.argument("", 0)) if len(call.positional) == 1 else None
    if length is None or length > 64:
        return None
    return Items(tuple(Known(index, call.at) for index in range(length)), call.at)


def _list(call: Call, state: State) -> Value:
    value = call.argument("", 0)
    return value if isinstance(value, Items) else None


def _length(call: Call, state: State) -> Value:
    value = call.argument("", 0)
    return Known(len(value.values), call.at) if isinstance(value, Items) else None


def _dictionary(call: Call, state: State) -> Value:
    return Record(dict(call.keywords), call.at, call.complete and not call.positional)


def _device_count(call: Call, state: State) -> Value:
    if "CUDA_VISIBLE_DEVICES" in state.trace.written_variables:
        listed = text_in(state.trace.visible_devices) or ""
        return Known(listed.count(",") + 1, call.at) if _ID_LIST.fullmatch(listed) else None
    return Outside(f"{call.name}()") if state.process.gpus is None else Known(state.process.gpus, call.at)


def _has_gpu(call: Call, state: State) -> Value:
    return Known(True, call.at) if state.process.gpus else None


def _device(call: Call, state: State) -> Value:
    """A device stands as its text, such as `cuda:1`."""
    kind = call.argument("type", 0)
    if call.omits("index", 1):
        return kind
    index = integer_in(call.argument("index", 1))
    return None if index is None or text_in(kind) != "cuda" else Known(f"cuda:{index}", call.at)


def _init_process_group(call: Call, state: State) -> Value:
    method = call.argument("init_method", 1)
    by_variables = call.omits("init_method", 1) or is_none(method) or text_in(method) == "env://"
    by_variables = (
        by_variables and call.omits("store", 5) and text_in(call.argument("backend", 0)) not in ("mpi", "xla")
    )

    def setting(keyword: str, position: int, variable: str) -> Value:
        given = call.argument(keyword, position)
        if not call.omits(keyword, position) and integer_in(given) != -1:
            return given
        return _as_number(state.required_variable(variable, call.at, call.function)) if by_variables else None

    rank, size = setting("rank", 4, "RANK"), setting("world_size", 3, "WORLD_SIZE")
    address, port = method, None
    if by_variables:
        address = state.required_variable("MASTER_ADDR", call.at, call.function)
        port = state.required_variable("MASTER_PORT", call.at, call.function)
    if text_in(call.argument("backend", 0)) != "fake":
        _join(Group(call, rank, size, address, port), state)
    return None


def _as_number(value: Value) -> Value:
    text = text_in(value) or ""
    return Known(int(text), value.at) if isinstance(value, Known) and text.isdecimal() and len(text) < 10 else None


def _initialize_jax(call: Call, state: State) -> Value:
    address = call.argument("coordinator_address", 0)
    _join(Group(call, call.argument("process_id", 2), call.argument("num_processes", 1), address), state)
    return None


def _join(group: Group, state: State) -> None:
    if state.trace.group is None:
        state.trace.group = group


def _group_number(name: str) -> Callable[[Call, State], Value]:
    def number(call: Call, state: State) -> Value:
        group = state.trace.group
        if group is None or not group.call.certain or not call.omits("group", 0):
            return None
        value = integer_in(getattr(group, name))
        return None if value is None else Known(value, call.at)

    return number


def _own_rank(call: Call, state: State) -> Value:
    """Where a library has joined the group for the script, it has taken the job's ranks."""
    if state.trace.group is not None:
        return _group_number("rank")(call, state)
    rank = _launched_rank(state)
    return Known(rank, call.at) if rank is not None and call.omits("group", 0) else None


def _is_initialized(call: Call, state: State) -> Value:
    group = state.trace.group
    return Known(True, call.at) if group and group.call.certain else None


def _new_parser(call: Call, state: State) -> Value:
    parser = Parser()
    parser.complete = all(map(call.omits, ("parents", "fromfile_prefix_chars", "prefix_chars", "argument_default")))
    return parser


def _add_deepspeed_flags(call: Call, state: State) -> Value:
    parser = call.argument("parser", 0)
    if isinstance(parser, Parser):
        for flag in ("--deepspeed", "--deepscale", "--deepspeed_mpi"):
            parser.declarations.append(([flag], {"action": Known("store_true", call.at)}))
        parser.declarations += [(["--deepspeed_config"], {}), (["--deepscale_config"], {})]
    return parser


_FUNCTIONS: dict[str, Callable[[Call, State], Value]] = {
    **files.FUNCTIONS,
    "int": _conversion(int),
    "float": _conversion(float),
    "str": _conversion(str),
    "bool": _conversion(bool),
    "range": _range,
    "list": _list,
    "len": _length,
    "dict": _dictionary,
    "os.getenv": _get_variable,
    "os.environ.get": _get_variable,
    "os.environ.setdefault": _set_default_variable,
    "argparse.ArgumentParser": _new_parser,
    "deepspeed.add_config_arguments": _add_deepspeed_flags,
    "torch.device": _device,
    "torch.cuda.device_count": _device_count,
    "torch.cuda.is_available": _has_gpu,
    "torch.distributed.init_process_group": _init_process_group,
    "torch.distributed.is_initialized": _is_initialized,
    "torch.distributed.is_available": _is_initialized,
    "torch.distributed.get_rank": _own_rank,
    "torch.distributed.get_world_size": _group_number("size"),
    "jax.distributed.initialize": _initialize_jax,
}
