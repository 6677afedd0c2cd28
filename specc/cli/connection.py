"""The options of every command that talks to a cluster."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def connection_options(command: F) -> F:
    """Adds the parameters `kubeconfig` and `context`, each `str | None`."""
    context = click.option(
        "--context", metavar="NAME", help="Its context. Default: the one named like the cluster, else the current one."
    )
    kubeconfig = click.option(
        "--kubeconfig",
        type=click.Path(readable=False),
        metavar="FILE",
        help="The kubeconfig. Default: $KUBECONFIG, else ~/.kube/config.",
    )
    return kubeconfig(context(command))
