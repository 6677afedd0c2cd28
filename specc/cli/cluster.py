import shutil
import sys
from pathlib import Path

import click

from specc.cli.connection import connection_options
from specc.cli.locking import project_lock
from specc.cli.output import say
from specc.findings.errors import Refusal, Unusable
from specc.fixing.saving import create_file
from specc.pipeline.selection import project_of, root_for
from specc.source.patterns import regex
from specc.spec.project import Cluster

_LABEL = regex(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")
_SURVEYED = ("kubernetes", "slurm")


@click.command("cluster")
@click.argument("name", required=False)
@click.option("--type", "system", type=click.Choice(_SURVEYED), help="Default: the cluster's, else kubernetes.")
@click.option("-n", "--namespace", metavar="NAME", help="Where jobs run. Default: the cluster's, else the context's.")
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="FILE", help="Write this new file.")
@connection_options
def command(
    name: str | None,
    system: str | None,
    namespace: str | None,
    output: Path | None,
    kubeconfig: str | None,
    context: str | None,
) -> None:
    """Print a live cluster's profile, for specc.yaml.

    For Kubernetes it has the installed targets, the nodes with their GPU models, and the namespace's quota, queues
    and claims. For Slurm it has the nodes and partitions. NAME is what the project calls the cluster. No file is
    ever overwritten.

    \b
    Examples:
      specc cluster prod --namespace ml -o specc.yaml
      specc cluster prod | diff specc.yaml -
      specc cluster campus --type slurm
    """
    _check_names(name, namespace)
    if namespace or kubeconfig or context:
        if system == "slurm":
            raise click.UsageError("--namespace, --kubeconfig and --context do not go with --type slurm")
        system = "kubernetes"
    declared = _declared(name, system)
    if declared:
        name, system = declared.name, declared.system
    if system == "slurm":
        text = _slurm_profile(name or "slurm")
    elif system in (None, "kubernetes"):
        text = _kubernetes_profile(name, declared, namespace, kubeconfig, context)
    else:
        raise Unusable(f"`{name}` is of type `{system}`, and specc can read only Kubernetes and Slurm clusters")
    if output is None:
        sys.stdout.write(text)
    else:
        _create(output, text)


def _check_names(name: str | None, namespace: str | None) -> None:
    if name is not None and not _is_cluster_name(name):
        raise click.BadParameter("use lower-case letters, digits and `-`, and not `argocd`", param_hint="NAME")
    if namespace is not None and not _LABEL.fullmatch(namespace):
        raise click.BadParameter("use lower-case letters, digits and `-`", param_hint="--namespace")


def _kubernetes_profile(
    name: str | None, declared: Cluster | None, namespace: str | None, kubeconfig: str | None, context: str | None
) -> str:
    from specc.live.contexts import Contexts, namespace_for
    from specc.live.survey import project_text, survey

    api = Contexts(kubeconfig, context).api_for(name)
    if declared:
        namespace = namespace_for(namespace, declared, api)
    if name is None:
        name = api.context if _is_cluster_name(api.context) else "kubernetes"
    return project_text(name, survey(api, namespace or api.namespace, say))


def _slurm_profile(name: str) -> str:
    from specc.live.batch.slurm_survey import survey_slurm
    from specc.live.survey import project_text

    if not shutil.which("sinfo"):
        raise Unusable("this machine has no `sinfo`, so run this on one of the cluster's login nodes")
    return project_text(name, survey_slurm())


def _is_cluster_name(name: str) -> bool:
    return bool(_LABEL.fullmatch(name)) and name != "argocd"


def _declared(name: str | None, system: str | None) -> Cluster | None:
    """The project's cluster of this name, or its only one, Kubernetes first. A broken project file counts as none."""
    try:
        clusters = [each for each in project_of([]).clusters.values() if system in (None, each.system)]
    except Refusal:
        return None
    if name:
        return next((each for each in clusters if each.name == name), None)
    for wanted in _SURVEYED:
        if candidates := [each for each in clusters if each.system == wanted]:
            return candidates[0] if len(candidates) == 1 else None
    return None


def _create(path: Path, text: str) -> None:
    with project_lock(root_for(path.absolute())):
        if not create_file(path, text):
            raise Unusable(f"{path} exists, and is left alone: without -o the profile is printed, to copy from")
    say(f"wrote {path}")
