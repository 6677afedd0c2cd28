"""A job's topology, as data and as a table."""

import shlex
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from specc.findings.wording import printable
from specc.model.totals import main_launch, processes_per_node, slots, totals_of
from specc.model.workload import Role, Workload
from specc.report.unknowns import Unknown, unknown_counts
from specc.source.origin import locate

_TITLES = {"nodes": "nodes", "gpus": "GPUs", "processes": "ranks"}


def topology(job: Workload, cluster: str) -> dict[str, Any]:
    return {
        "name": job.name,
        "file": locate(job).source.name,
        "cluster": cluster,
        "target": job.target,
        "roles": [_role(job, role) for role in job.roles],
        "totals": totals_of(job)._asdict() | {"slots": slots(job) if job.trainers else None},
        "launcher": _launcher_line(job),
        **_elastic(job),
        "unknown": {count: _unknown(why) for count, why in unknown_counts(job).items()},
    }


def _elastic(job: Workload) -> dict[str, Any]:
    if job.elastic is None:
        return {}
    return {"elastic": {"min_nodes": job.elastic[0].value, "max_nodes": job.elastic[1].value}}


def _unknown(why: Unknown) -> dict[str, Any]:
    return {"reason": why.reason, "file": why.span.source.name, "line": why.span.line}


def _role(job: Workload, role: Role) -> dict[str, Any]:
    main = role.pod.main
    return {
        "name": role.name,
        "trains": role.trains,
        "replicas": role.replicas.value,
        "slots": role.slots.value if role.slots else None,
        "processes": processes_per_node(job, role).value if role.trains else 0,
        "gpus": role.pod.gpus.value,
        "cpu": main.requests.get("cpu") or main.limits.get("cpu"),
        "memory": main.requests.get("memory") or main.limits.get("memory"),
        "image": main.image,
    }


def _launcher_line(job: Workload) -> str | None:
    launch = main_launch(job) or next((launch for _, launch in job.launches()), None)
    if launch is None:
        return None
    return " ".join(shlex.quote(word) if word.known else word for word in launch.words)


def topology_table(described: dict[str, Any]) -> RenderableType:
    totals, roles = described["totals"], described["roles"]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, show_footer=True, pad_edge=False, footer_style="bold")
    table.add_column("role", "total")
    columns = {
        "replicas": "replicas",
        "slots": "slots",
        "processes": "processes",
        "gpus": "GPUs",
        "cpu": "CPU",
        "memory": "memory",
    }
    for key, title in columns.items():
        table.add_column(title, _cell(totals[key]) if key in totals else "", justify="right")
    for role in roles:
        table.add_row(*(Text(_cell(role[key])) for key in ("name", *columns)))
    name = printable(described["name"] or described["file"])
    heading = Text.assemble((name, "bold"), f"  {described['target']} on {described['cluster']}")
    notes = [
        Text.assemble((f"{key}: ", "bold"), printable(described[key]))
        for key in ("launcher", "fit")
        if described.get(key)
    ]
    if bounds := described.get("elastic"):
        sizes = f"{_cell(bounds['min_nodes'])} to {_cell(bounds['max_nodes'])} nodes"
        notes.insert(0, Text.assemble(("elastic: ", "bold"), sizes))
    return Group(heading, table, *_reasons(described), *notes, "")


def _reasons(described: dict[str, Any]) -> list[Text]:
    lines = []
    for count, why in described["unknown"].items():
        place = f"line {why['line']}" if why["file"] == described["file"] else f"{why['file']}, line {why['line']}"
        lines.append(
            Text.assemble((f"{_TITLES[count]}: ", "bold"), printable(f"unknown, since {why['reason']}, {place}"))
        )
    return lines


def _cell(value: object) -> str:
    return printable(str(value)) if value else "-"
