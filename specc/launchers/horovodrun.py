"""`horovodrun`, Horovod's own launcher."""

from specc.launchers.counts import count_faults
from specc.model.launch import Launcher
from specc.model.options import Grammar

_GRAMMAR = Grammar(
    "verbose gloo mpi jsrun tcp disable-cache check-build|cb version|v autotune no-autotune hierarchical-allreduce "
    "hierarchical-allgather no-hierarchical-allreduce no-hierarchical-allgather timeline-mark-cycles no-stall-check "
    "stall-check mpi-threads-disable log-with-timestamp log-without-timestamp log-hide-timestamp "
    "prefix-output-with-timestamp|prefix-timestamp torus-allreduce",
    "np|num-proc host|H|hosts hostfile host-discovery-script min-np|min-num-proc max-np|max-num-proc "
    "slots|slots-per-host ssh-port|p ssh-identity-file|i start-timeout network-interface|network-interfaces "
    "output-filename config-file fusion-threshold-mb cycle-time-ms cache-capacity timeline-filename mpi-args "
    "binding-args log-level elastic-timeout reset-limit autotune-log-file gloo-timeout-seconds num-nccl-streams "
    "thread-affinity stall-check-warning-time-seconds stall-check-shutdown-time-seconds",
    "blacklist-cooldown-range",
    abbreviated=True,
)

HOROVODRUN = Launcher(
    "horovodrun",
    _GRAMMAR,
    spans_nodes=True,
    task_variables=("HOROVOD_RANK", "HOROVOD_LOCAL_RANK"),
    lists_hosts=True,
    needs_host_list=True,
    reads_only_slots_hostfile=True,
    faults=count_faults,
    grammar_is_complete=True,
    unlisted_flags=("autotune-", "no-"),
)
