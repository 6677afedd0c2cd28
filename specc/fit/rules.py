"""Findings about a job that can never start on the cluster that the project file describes."""

from specc.findings.finding import ERROR, Rule

KIND_NOT_INSTALLED = Rule("kind-not-installed", ERROR, "The cluster has no operator for this kind of job")
NODE_TOO_SMALL = Rule("node-too-small", ERROR, "A pod needs more than any one node has")
NO_MATCHING_NODE = Rule("no-matching-node", ERROR, "A GPU model, selector or taint rules out every node")
TOO_FEW_NODES = Rule("too-few-nodes", ERROR, "The nodes cannot hold all of the job's pods at once")
QUOTA_EXCEEDED = Rule("quota-exceeded", ERROR, "The job alone needs more than the whole quota")
UNKNOWN_QUEUE = Rule("unknown-queue", ERROR, "The cluster has no queue or partition of this name")
NEVER_ADMITTED = Rule("never-admitted", ERROR, "Kueue holds the job in its queue for ever")
OVER_TIME_LIMIT = Rule("over-time-limit", ERROR, "A job asks for more time than the site gives")
