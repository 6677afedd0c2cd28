import textwrap

import click

from specc.errors import Unusable
from specc.rules.manual import pages
from specc.rules.registry import all_rules
from specc.wording import near_misses


def _complete(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in all_rules() if name.startswith(start)]


@click.command("explain")
@click.argument("name", metavar="[RULE]", required=False, shell_complete=_complete)
def command(name: str | None) -> None:
    """Say why a rule matters, with an example. With no RULE, list them all.

    \b
    Example:
      specc explain ranks-exceed-slots
    """
    rules = all_rules()
    if name is None:
        width = max(map(len, rules))
        for rule in rules.values():
            print(f"{rule.name:{width}}  {rule.severity:7}  {rule.summary}")
        return
    if name not in rules:
        misses = near_misses(name, rules, cutoff=0.5)
        raise Unusable(
            f"there is no rule `{name}`; "
            + (f"did you mean `{misses[0]}`?" if misses else "`specc explain` lists them")
        )
    rule, page = rules[name], pages()[name]
    print(f"{rule.name} ({rule.severity}): {rule.summary}\n\n{page.why}")
    for title, files in (("Fails", page.failing), ("Passes", page.passing)):
        for path, text in files.items():
            print(f"\n{title}, in {path}:\n{textwrap.indent(text, '    ')}", end="")
    if not rule.fatal:
        print(f"\nTo silence it on one line: # specc: ignore[{rule.name}]")
