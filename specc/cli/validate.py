import click

from specc.cli.base_option import base_option
from specc.cli.connection import connection_options
from specc.cli.validating import validate

_FORMATS = ("text", "json", "sarif", "github", "gitlab")


@click.command("validate")
@click.argument("paths", nargs=-1, type=click.Path(readable=False, allow_dash=True))
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", "form", type=click.Choice(_FORMATS), default="text", help="How to print findings.")
@click.option("--cluster", metavar="NAME", help="Check every job against this cluster of the project file.")
@click.option("--fix", is_flag=True, help="Mend, in place, what has one right answer.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and write nothing.")
@click.option("--write-baseline", is_flag=True, help="Record today's findings, so that only new ones fail a run.")
@click.option("--render", is_flag=True, help="Run `helm template` and `kustomize build`, and check their output.")
@click.option("--server", is_flag=True, help="Also ask the API server, with a dry run.")
@base_option
@connection_options
def command(
    paths: tuple[str, ...],
    strict: bool,
    form: str,
    cluster: str | None,
    fix: bool,
    diff: bool,
    write_baseline: bool,
    render: bool,
    server: bool,
    base: str | None,
    kubeconfig: str | None,
    context: str | None,
) -> int:
    """Check specs, manifests and job scripts.

    With no PATHS, checks the project's specs. A base spec or the project file stands for the specs that depend
    on it, and `-` for standard input. Other files are passed over.

    \b
    Examples:
      specc validate
      specc validate . --fix
      specc validate . --write-baseline
      helm template charts/train | specc validate -
    """
    _refuse_flags_that_conflict(paths, form, fix, diff, server, write_baseline)
    if (kubeconfig or context) and not server:
        raise click.UsageError("--kubeconfig and --context are for --server")
    return validate(
        paths,
        strict=strict,
        form=form,
        cluster=cluster,
        fix=fix,
        diff=diff,
        write_baseline=write_baseline,
        render=render,
        server=server,
        base=base,
        kubeconfig=kubeconfig,
        context=context,
    )


def _refuse_flags_that_conflict(
    paths: tuple[str, ...], form: str, fix: bool, diff: bool, server: bool, write_baseline: bool
) -> None:
    if write_baseline and (diff or "-" in paths):
        raise click.UsageError("--write-baseline records the findings of files, so it does not go with --diff or `-`")
    if (fix or diff) and "-" in paths:
        raise click.UsageError("standard input cannot be fixed: name the files")
    if diff and (form != "text" or server):
        raise click.UsageError("--diff prints a diff, so it does not go with --format or --server")
