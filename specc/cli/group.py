"""The parser of the command line. A subcommand's module is loaded only when it runs."""

import os
from importlib import import_module

import click

from specc import __version__

COMMANDS = "validate compile show explain smoke plan rerun retire import init cluster status logs lsp".split()  # noqa: SIM905


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"specc.cli.{module}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="specc")
@click.option(
    "-C", "directory", type=click.Path(exists=True, file_okay=False), help="Run as if started in this folder."
)
def specc(directory: str | None) -> None:
    """Compile short training specs to Kubernetes jobs and batch scripts, and catch wrong numbers at commit time.

    \b
    Examples:
      specc init                 start a repository
      specc validate             check the specs in specs/
      specc validate manifests/  check hand-written jobs too
      specc compile              bring generated/ up to date
    """
    if directory:
        os.chdir(directory)


def parse_and_run(arguments: list[str]) -> int:
    """Returns the exit status."""
    try:
        status = specc.main(arguments, "specc", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    return status if isinstance(status, int) else 0
