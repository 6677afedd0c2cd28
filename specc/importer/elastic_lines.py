"""The `torchrun` line that specc writes for `elastic`, back to that key."""

from specc.frameworks.launch_settings import ELASTIC_FLAGS
from specc.importer import node_lines
from specc.launchers.torchrun import TORCHRUN
from specc.model.workload import Workload
from specc.targets.importing.outcome import Data
from specc.targets.importing.values import present, value_or_zero


def settings_of_elastic_line(job: Workload) -> Data | None:
    """A guess, which holds only if it compiles to the job's own command."""
    launch = next((each for _, each in job.launches() if each.launcher is TORCHRUN), None)
    if launch is None or job.elastic is None or not launch.program:
        return None
    restarts = launch.options.value("max-restarts")
    if restarts is None or not restarts.isdigit():
        return None
    settings = node_lines.settings_of_line(launch, value_or_zero(launch.per_node))
    # specc's flags are one word each, and come before the spec's own.
    settings["launch_args"] = settings.get("launch_args", [])[len(ELASTIC_FLAGS) :]
    elastic = {"min_nodes": job.elastic[0].value, "restarts": int(restarts)}
    return present(**settings) | {"framework": "pytorch", "elastic": elastic}
