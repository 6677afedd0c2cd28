"""What the nodes of a Ray cluster need in order to run on this machine, and to stay on it."""

import secrets
from pathlib import Path

from specc.findings.errors import Unusable
from specc.smoke.pod_network import why_no_pod_network

# Without this file in the home folder, Ray's dashboard asks the clouds' metadata servers where it runs.
# It does so even where usage statistics are off.
CLUSTER_DESCRIPTION = "ray_bootstrap_config.yaml"
# A node starts some twenty programs. Where all nodes share one busy machine, Ray's own limits are too short for that.
PATIENCE = {
    "RAY_DASHBOARD_STARTUP_TIMEOUT_S": "300",
    "RAY_DASHBOARD_SUBPROCESS_MODULE_WAIT_READY_TIMEOUT": "300",
    "RAY_agent_register_timeout_ms": "300000",
    "RAY_raylet_start_wait_time_s": "300",
    "RAY_worker_register_timeout_seconds": "300",
}


def require_own_network() -> None:
    if reason := why_no_pod_network():
        raise Unusable(f"Ray runs code for anyone who reaches it, so it needs a network of its own, and {reason}")


def node_variables(run_folder: Path, own_command: bool, has_gpus: bool) -> dict[str, str]:
    """Makes a home folder for the nodes. For a user's own command, it has links to all that the real one has."""
    home = run_folder / "ray-home"
    home.mkdir()
    (home / CLUSTER_DESCRIPTION).write_text("{}\n")
    if own_command and Path.home().is_dir():
        for entry in Path.home().iterdir():
            if entry.name != CLUSTER_DESCRIPTION:
                (home / entry.name).symlink_to(entry)
    variables = {**PATIENCE, "HOME": str(home), "RAY_USAGE_STATS_ENABLED": "0"}
    # This takes the place of the token that KubeRay makes for a job with `authOptions`.
    variables["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
    if not has_gpus:
        # CUDA finds no device in this list, and Ray counts one. So a task that asks for a GPU still starts.
        variables["CUDA_VISIBLE_DEVICES"] = "-1"
    return variables
