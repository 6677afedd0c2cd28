import click

from specc.cli.base_option import base_option
from specc.cli.compiling import compile_specs
from specc.targets import TARGET_NAMES


@click.command("compile")
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--check", is_flag=True, help="Write nothing; exit with 1 if generated/ is stale.")
@click.option("--stdout", "to_stdout", is_flag=True, help="Print the jobs, and leave generated/ alone.")
@click.option("--target", type=click.Choice(TARGET_NAMES), help="Compile for this target. Implies --stdout.")
@base_option
@click.option("--smoke", is_flag=True, help="Also write a short twin of each job, which tests the real cluster.")
def command(
    paths: tuple[str, ...], check: bool, to_stdout: bool, target: str | None, base: str | None, smoke: bool
) -> int:
    """Validate specs, then bring generated/ up to date.

    If anything is wrong, nothing is written. With PATHS, the jobs of other specs are left alone.
    On a cluster with `argocd` or `flux`, a job that is already pushed stays as it is.

    \b
    Examples:
      specc compile
      specc compile --check
      specc compile --base upstream/main
      specc compile specs/resnet.yaml --target mpijob-v1
    """
    if check and (to_stdout or target):
        raise click.UsageError("--check compares with generated/, so it does not go with --stdout or --target")
    return compile_specs(paths, check=check, to_stdout=to_stdout, target=target, base=base, smoke=smoke)
