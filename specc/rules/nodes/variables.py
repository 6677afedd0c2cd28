"""A container's variables: credentials typed into them, and values that the operator replaces."""

import re
from collections.abc import Iterator

from specc.findings.finding import WARNING, Finding, Rule
from specc.model.platform import Duty
from specc.model.workload import Role, Workload
from specc.rules.base import Context, check
from specc.source.patterns import regex

CREDENTIAL_IN_ENV = Rule("credential-in-env", WARNING, "A password or token is typed into a variable")
OVERRIDDEN_VARIABLE = Rule("overridden-variable", WARNING, "The operator replaces this variable's value")

_SECRET_NAME = regex(r"(^|_)(PASSWORD|PASSWD|TOKEN|SECRET|API_?KEY|ACCESS_KEY|SECRET_KEY|PRIVATE_KEY)$", re.IGNORECASE)
_NOT_A_CREDENTIAL = regex(r"(^|_)(PAD|EOS|BOS|UNK|SEP|CLS|MASK|STOP|START|END|PER|MAX|USE)_", re.IGNORECASE)
_KNOWN_TOKEN = regex(
    r"AKIA[0-9A-Z]{16}|hf_[A-Za-z0-9]{30,}|gh[pousr]_[A-Za-z0-9]{30,}|sk-[\w-]{32,}|xox[bp]-[\w-]{20,}"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY|\w+://[^/:@\s]+:[^/@\s$]{4,}@"
)
# A path, a placeholder, several words, a switch, or the password that a tool ships with.
_NOT_A_REAL_VALUE = regex(
    r"[/<{$.]|.*( |\.\.\.|\*\*\*|your|xxx|change|example|dummy|todo|replace)|(true|false|none|null|\d{1,5})$"
    r"|(minio(admin|123)?|admin|password|secret|postgres|testing)[0-9]{0,3}$",
    re.IGNORECASE,
)


def looks_like_credential(name: str, value: str) -> bool:
    if _KNOWN_TOKEN.match(value):
        return True
    if not _SECRET_NAME.search(name) or _NOT_A_CREDENTIAL.search(name):
        return False
    return len(value) > 5 and not _NOT_A_REAL_VALUE.match(value)


@check
def credentials_are_not_typed(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for container in role.pod.all_containers:
            advice = "export it before the job starts"
            if container.document:
                advice = "take it from a Secret, with `valueFrom.secretKeyRef`"
            for name, value in container.env.values():
                if value and value.known and looks_like_credential(name, value):
                    yield CREDENTIAL_IN_ENV.at(
                        name,
                        f"`{name}` looks like a credential, and git would keep it for ever",
                        advice,
                        spec_help=f"write `{name}: {{secret: NAME, key: KEY}}`",
                    )


@check
def variables_keep_their_values(job: Workload, context: Context) -> Iterator[Finding]:
    for role in job.roles:
        for name, _ in role.pod.main.env.values():
            if name in job.platform.reserved_variables and _is_overridden(job, role, name):
                message = f"the operator sets `{name}` itself, and its value wins"
                yield OVERRIDDEN_VARIABLE.at(name, message, "remove it")


def _is_overridden(job: Workload, role: Role, name: str) -> bool:
    if job.platform.partial_pods:
        return False  # the job is refused, which is a finding of its own
    if name == "TF_CONFIG":
        return [other.replicas.value for other in job.roles] != [1]
    # With a launcher, the operator sets MPI's variables there alone.
    return name == "K_MPI_JOB_ROLE" or role.duty is Duty.LAUNCHER or not job.with_duty(Duty.LAUNCHER)
