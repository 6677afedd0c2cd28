"""What a cluster's `argocd` or `flux` section says, with its defaults."""

from specc.spec.project import Cluster
from specc.spec.sync_tools import FLUX, SyncTool

DEFAULT_BRANCH = "main"


def prunes(cluster: Cluster) -> bool:
    return cluster.sync_settings.flag("prune", True)


def default_namespace(cluster: Cluster) -> str:
    """Where Argo CD puts an object that names no namespace."""
    return str(cluster.settings.text_or("namespace", "default"))


def sync_name(cluster: Cluster) -> str:
    """The name of the cluster's Application or Kustomization."""
    key = "name" if cluster.sync_tool is FLUX else "application"
    return str(cluster.sync_settings.text_or(key, f"specc-{cluster.name}"))


def setup_path(cluster: str, tool: SyncTool) -> str:
    """The file below `generated/` with which an administrator connects the cluster's folder to the tool."""
    return f"{tool.folder}/{cluster}.yaml"
