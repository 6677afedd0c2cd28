"""Health checks for Argo CD, which otherwise shows a failed job as Healthy."""

from specc.targets import REGISTRY, load_target
from specc.targets.base import ManifestTarget

# The type of the condition with which every kind says that a job has failed. Flux's checks ask for it too.
FAILED_CONDITION = "Failed"

# Argo CD has checks of its own for the kinds of these API groups.
_BUILT_IN = ("batch",)

# Argo CD's Lua has no `string` or `math`. Operators leave old conditions in the list, so the outcomes go first.
_SCRIPT = """\
local holding = {}
if obj.status ~= nil and obj.status.conditions ~= nil then
  for _, condition in ipairs(obj.status.conditions) do
    if condition.status == "True" and condition.type ~= nil then
      holding[condition.type] = condition.message or condition.reason or condition.type
    end
  end
end
if holding.FAILED then
  return {status = "Degraded", message = holding.FAILED}
elseif holding.SUCCEEDED then
  return {status = "Healthy", message = holding.SUCCEEDED}
elseif holding.Suspended then
  return {status = "Suspended", message = holding.Suspended}
end
return {status = "Progressing", message = holding.Restarting or holding.Running or holding.Created or "Not finished"}
"""


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def health_checks() -> dict[str, str]:
    """The scripts, by their keys in `argocd-cm`."""
    checks = {}
    for name, entry in REGISTRY.items():
        group = group_of(entry.api_version)
        if entry.kind and group not in _BUILT_IN and isinstance(target := load_target(name), ManifestTarget):
            key = f"resource.customizations.health.{group}_{entry.kind}"
            usual = _SCRIPT.replace("SUCCEEDED", target.succeeded).replace("FAILED", FAILED_CONDITION)
            checks[key] = target.own_status.health_script if target.own_status else usual
    return dict(sorted(checks.items()))
