"""`--base`, for the commands that must know what is pushed."""

import click

base_option = click.option(
    "--base",
    metavar="REF",
    help="The commit whose generated/ counts as pushed, or `none`. Default: the branch that Argo CD or Flux follows.",
)
