"""The calls by which a process of the entry script chooses a GPU, or puts something on one."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specc.programs.entry.trace import Call, Trace
from specc.programs.entry.values import Items, Outside, Record, Value, integer_in, text_in
from specc.source.patterns import regex

_ASKS_ABOUT_GPU = regex(r"torch\.cuda\.(get_device_\w+|mem_get_info|synchronize|(max_)?memory_\w+|reset_peak_\w+)")


class Placement(NamedTuple):
    call: Call
    gpu: int | None  # None if it is unknown
    is_default: bool = False  # it names no GPU, and so takes the process's current one


def placements(trace: Trace) -> list[Placement]:
    """Each call that chooses a GPU, or puts something on one."""
    return [placement for call in trace.calls if (placement := _placement(call))]


def _placement(call: Call) -> Placement | None:
    if call.function in ("set_device", "set_device_index", "set_default_device") or call.name == "torch.cuda.device":
        return _on_device(call, call.argument("device", 0))
    if call.function == "cuda":
        return Placement(call, 0, True) if call.omits("device", 0) else _on_device(call, call.argument("device", 0))
    if call.function == "to" and not call.omits("device", 0):
        return _on_device(call, call.argument("device", 0))
    if "device_id" in call.keywords:
        return _on_device(call, call.keywords["device_id"])
    if call.function == "DistributedDataParallel" and not call.omits("device_ids", 1):
        ids = call.argument("device_ids", 1)
        return _on_device(call, ids.values[0] if isinstance(ids, Items) and len(ids.values) == 1 else None)
    return None


def named_gpus(trace: Trace) -> list[Placement]:
    """Each GPU that the process certainly needs to exist: also one that it only asks about, or names to a library."""
    named = placements(trace)
    for call in trace.calls:
        named += filter(None, (_on_device(call, device) for device in _other_devices(call)))
    return [each for each in named if each.call.certain and each.gpu is not None]


def _other_devices(call: Call) -> Sequence[Value]:
    if _ASKS_ABOUT_GPU.fullmatch(call.name):
        return [call.argument("device", 0)]
    if call.function.endswith("DataParallel") and isinstance(ids := call.argument("device_ids", 1), Items):
        return ids.values
    if isinstance(whole_model := call.keywords.get("device_map"), Record):
        return [whole_model.entries.get("")]
    given = [call.keywords.get(name) for name in ("device", "device_map", "map_location")]
    return [device for device in given if text_in(device) or call.package == "torch"]


def _on_device(call: Call, device: Value) -> Placement | None:
    text, number = text_in(device), integer_in(device)
    if text == "cuda":
        return Placement(call, 0, True)
    if text is not None:
        return Placement(call, int(text[5:])) if re.fullmatch(r"cuda:[0-9]{1,4}", text) else None
    is_data_type = isinstance(device, Outside) and re.fullmatch(r"torch\.\w+", device.name)
    return None if is_data_type else Placement(call, number)
