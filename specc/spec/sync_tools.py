"""The programs that can apply a cluster's folder of `generated/`. A cluster that names one is synced."""

from typing import NamedTuple


class SyncTool(NamedTuple):
    key: str  # of its section in a cluster's settings
    name: str
    folder: str  # below `generated/`, for the files that an administrator applies
    syncing_object: str  # the kind of the object that follows a cluster's folder
    limiting_object: str  # the kind of the object that says what may be applied


ARGO_CD = SyncTool("argocd", "Argo CD", "argocd", "Application", "AppProject")
# A cluster may be named `flux`, so this folder has a name that no cluster can have.
FLUX = SyncTool("flux", "Flux", "_flux", "Kustomization", "Role")

SYNC_TOOLS = (ARGO_CD, FLUX)
SETUP_FOLDERS = tuple(tool.folder for tool in SYNC_TOOLS)
