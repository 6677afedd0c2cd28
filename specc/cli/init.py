import sys
from pathlib import Path

import click

from specc.cli.locking import project_lock
from specc.cli.output import say
from specc.documents.files import shown
from specc.findings.errors import Unusable
from specc.findings.wording import printable
from specc.gitops.git import repository_root
from specc.pipeline.missing_project_file import check_project_file_is_not_lost
from specc.pipeline.sync_settings import url_for_flux
from specc.scaffold.files import CHAINERJOB_CRD, Scaffold
from specc.scaffold.forges import FORGES, forge_of
from specc.scaffold.places import installed_release, release_named, remote_and_branch
from specc.scaffold.writing import File, create
from specc.spec.project import find_root
from specc.spec.sync_tools import FLUX, SYNC_TOOLS

_TOOLS = {tool.key: tool for tool in SYNC_TOOLS}


@click.command("init")
@click.option(
    "--sync",
    type=click.Choice(list(_TOOLS)),
    default="argocd",
    help="The tool that applies the jobs. Default: argocd.",
)
@click.option("--repo", metavar="URL", help="Where the tool reads this repository. Default: the URL of `origin`.")
@click.option("--branch", metavar="NAME", help="The branch that it follows. Default: the remote's main one.")
@click.option(
    "--from",
    "source",
    metavar="URL@REVISION",
    help="Where the hook and the CI file get specc. Default: the git repository that it was installed from.",
)
@click.option("--ci", type=click.Choice(list(FORGES)), help="The forge whose CI file to write. Default: by the remote.")
@click.option("--chainerjob-crd", "crd", is_flag=True, help="Only print the CRD that installs the ChainerJob kind.")
def command(sync: str, repo: str | None, branch: str | None, source: str | None, ci: str | None, crd: bool) -> None:
    """Start a project in this folder. No file is overwritten.

    Writes the project file, a first spec, schemas for your editor, a pre-commit config, .gitattributes and a CI
    file for GitHub or GitLab.

    \b
    Examples:
      specc init
      specc init --repo https://git.example.com/ml/jobs.git
      specc init --sync flux
      specc init --chainerjob-crd | kubectl apply -f -
    """
    if crd:
        sys.stdout.write(CHAINERJOB_CRD.read_text(encoding="utf-8"))
        return
    root = find_root(Path.cwd()) or Path.cwd()
    click.get_current_context().with_resource(project_lock(root))
    check_project_file_is_not_lost(root)
    remote, main = remote_and_branch(root)
    release = release_named(source) if source else installed_release()
    forge = ci or forge_of(repository_root(root) or root, remote or repo)
    tool = _TOOLS[sync]
    url = _url_for_flux(repo, remote) if tool is FLUX else repo or remote
    advice = []
    for file in list(Scaffold(root, url, branch or main, release, forge, tool).files()):
        advice += _write(file)
    say("\n" + "\n".join([*advice, "Next: `specc validate`, `specc compile` and `pre-commit install`."]))


def _url_for_flux(repo: str | None, remote: str | None) -> str | None:
    """A remote that Flux cannot read, such as a folder, counts as none."""
    if repo is None:
        return url_for_flux(remote) if remote else None
    url = url_for_flux(repo)
    if url is None:
        raise Unusable("--repo: Flux reads only addresses that start with https://, http:// or ssh://")
    return url


def _write(file: File) -> list[str]:
    """Writes the file unless it exists. Returns what is left for the user to do about it."""
    name = printable(shown(file.path))
    if not create(file):
        say(f"kept {name}")
        return [f"Add this to {name}:\n{file.addition.rstrip()}"] if file.lacks_addition else []
    say(f"wrote {name}")
    return [file.to_fill_in.format(name)] if file.to_fill_in else []
