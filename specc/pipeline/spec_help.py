"""Chooses the advice for a finding on a job that was compiled from a spec."""

from specc.findings.finding import Finding
from specc.source.origin import locate
from specc.source.patterns import regex
from specc.source.tree import Map
from specc.spec.model import Spec

_CHANGES_A_KEY = regex(r"\b(?:remove|raise|lower|leave) `([a-z_.]+)[`:]")


def with_spec_help(finding: Finding, spec: Spec) -> Finding:
    """Advice in a spec's terms is better, unless it says to change a key that this spec does not have."""
    keys = _CHANGES_A_KEY.findall(finding.spec_help)
    if "${{" in finding.spec_help and not _is_in_spec(finding, spec):
        return finding  # a placeholder is not filled in inside a script or a config file
    if finding.spec_help and all(_is_set(key, spec.settings) for key in keys):
        return finding._replace(help=finding.spec_help)
    return finding


def _is_in_spec(finding: Finding, spec: Spec) -> bool:
    """Whether it points into the spec's own file, or into one that the spec extends."""
    return any(locate(value).source is finding.span.source for value in (spec, *spec.settings.values()))


def _is_set(dotted_key: str, settings: Map) -> bool:
    sections = [settings]
    for group in ("roles", "worker_sets"):
        sections += [settings.map(group, name) for name in settings.map(group)]
    *parents, key = dotted_key.split(".")
    return any(section.map(*parents).has(key) for section in sections)
