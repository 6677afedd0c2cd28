"""Findings about jobs that are already pushed, made by `validate`, `compile` and `plan`."""

from specc.findings.finding import ERROR, NOTE, WARNING, Rule

PUSHED_JOB_CHANGED = Rule(
    "pushed-job-changed", ERROR, "A spec's settings changed for a pushed job", fatal=True, always_fails=True
)
REVISION_FELL = Rule(
    "revision-fell", ERROR, "A higher revision of the job is already pushed", fatal=True, always_fails=True
)
PUSHED_JOB_KEPT = Rule("pushed-job-kept", NOTE, "A change from outside the spec waits for the job's next revision")
PUSHED_JOB_FAULT = Rule("pushed-job-fault", WARNING, "A pushed job has a fault that a new run would not have")
PUSHED_FILE_EDITED = Rule("pushed-file-edited", WARNING, "A pushed job's file in `generated/` was altered")
STALE_COMMIT = Rule("stale-commit", ERROR, "The committed `generated/` would start or stop a job against the specs")
BLOCKS_SYNC = Rule("blocks-sync", ERROR, "A hand-written file makes Argo CD or Flux refuse the whole folder")
UNSYNCED_FILE = Rule("unsynced-file", WARNING, "Flux passes over a file of a synced folder")
REMOVED_IN_HANDOVER = Rule("removed-in-handover", ERROR, "One merge removes a job and changes what syncs its cluster")
INCOMPLETE_CHECKOUT = Rule("incomplete-checkout", ERROR, "A part of the project is not checked out", fatal=True)
MISSING_BASE = Rule("missing-base", WARNING, "This clone lacks the branch that Argo CD or Flux follows")
