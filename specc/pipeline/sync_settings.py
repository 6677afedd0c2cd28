"""Checks a cluster's `argocd` or `flux` section, beyond what the schema can say."""

import re
from collections.abc import Iterator

from specc.findings.finding import Finding
from specc.findings.input_rules import INVALID_VALUE
from specc.source.tree import Map
from specc.spec.project import Cluster
from specc.spec.sync_tools import FLUX, SYNC_TOOLS

_FLUX_SCHEMES = ("https://", "http://", "ssh://")
_SHORT_SSH_ADDRESS = re.compile(r"([-\w.]+@[-\w.]+):/?(.+)")


def check_sync_settings(cluster: Cluster) -> Iterator[Finding]:
    settings = cluster.settings
    tools = [tool for key in settings for tool in SYNC_TOOLS if tool.key == key and settings.has(key)]
    if len(tools) > 1:
        first, second = tools
        message = f"this cluster has `{first.key}` too, and only one of them can apply its jobs"
        yield INVALID_VALUE.at(settings.key(second.key), message, "remove one of the two")
    elif tools and cluster.system != "kubernetes":
        yield INVALID_VALUE.at(settings.key(tools[0].key), f"{tools[0].name} applies jobs to Kubernetes clusters only")
    elif tools == [FLUX]:
        yield from _check_flux_source(settings.map(FLUX.key))


def url_for_flux(repo: str) -> str | None:
    """The repository's address as Flux takes it, or None if Flux cannot read from there."""
    if repo.startswith(_FLUX_SCHEMES):
        return repo
    short = _SHORT_SSH_ADDRESS.fullmatch(repo)
    return f"ssh://{short[1]}/{short[2]}" if short else None


def _check_flux_source(flux: Map) -> Iterator[Finding]:
    repo = flux.text_or("repo", "")
    url = url_for_flux(repo)
    if url != repo:
        message = "Flux reads only addresses that start with `https://`, `http://` or `ssh://`"
        yield INVALID_VALUE.at(repo, message, f"write `{url}`" if url else "")
    elif repo.startswith("ssh://") and not flux.has("secret"):
        advice = "set `secret` to the name of a Secret that `flux create secret git` has made"
        yield INVALID_VALUE.at(repo, "Flux needs a key to read a repository over SSH", advice)
