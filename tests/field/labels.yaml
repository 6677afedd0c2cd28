# The errors and warnings that `specc validate .` gives in each folder, as `FILE SEVERITY RULE`.
# The files were written for this project, and these labels are model-labelled.

# failures/: a publicly reported failure, rewritten small. `bad` has that one mistake, and `good` has none.

# The Horovod script takes hvd.local_rank() for the global rank, so with one GPU per node every process believes it is
# rank 0.
failures/horovod-sampler-by-local-rank/bad:
  - train.py warning misused-sampler
failures/horovod-sampler-by-local-rank/good: []

# The Megatron BERT command gives no --seq-length, so argument validation fails with an assertion before training
# starts.
failures/megatron-without-sequence-length/bad:
  - job.sh error refused-megatron-argument
failures/megatron-without-sequence-length/good: []

# The script calls int() on SLURM_STEP_TASKS_PER_NODE, which on several nodes has the form "2(x2)", so every rank
# fails with a ValueError.
failures/slurms-short-form-as-number/bad:
  - train.py error failed-script-check
failures/slurms-short-form-as-number/good: []

# Options meant for the training script stand before the script name, so the deepspeed launcher parses them as its own
# and stops with a usage error.
failures/programs-flag-before-program/bad:
  - job.sh warning bad-launcher-flag
failures/programs-flag-before-program/good: []

# The Ray Tune trials request no GPU, so Ray hides the job's GPUs from them and their CUDA calls fail.
failures/tune-resources-without-gpu/bad:
  - train.py warning idle-gpus
failures/tune-resources-without-gpu/good: []

# A variable that the quoted srun body tests is set in the batch script but not exported, so the test fails on every
# task and the coordinator that the trainers wait for never starts.
failures/unexported-in-here-document/bad:
  - job.sh warning unforwarded-variable
failures/unexported-in-here-document/good: []

# No CPUs per task are requested, so each rank and its eight loader workers share one core and starve the GPU.
failures/one-default-core/bad:
  - fit.py warning starved-loader
failures/one-default-core/good: []

# The job runs CUDA training in a GPU partition but never requests a GPU, so none is exposed to it.
failures/gpu-queue-no-request/bad:
  - train.py warning missing-gpu
failures/gpu-queue-no-request/good: []

# srun starts several copies of a single-process DataParallel script, and each copy fills the same GPUs.
failures/copies-of-data-parallel/bad:
  - job.sh warning lone-ranks
failures/copies-of-data-parallel/good: []

# The container is started without --nv, so the trainer finds no GPU.
failures/singularity-without-nv/bad:
  - job.sh warning missing-gpu
failures/singularity-without-nv/good: []

# A Horovod script is run with plain python, so its size is 1 and the second GPU idles.
failures/horovod-plain-python/bad:
  - job.sh warning idle-gpus
failures/horovod-plain-python/good: []

# The launcher's variables are set as plain shell variables, neither exported nor joined to the command, so swift never
# starts its distributed processes.
failures/swift-not-exported/bad:
  - job.sh warning unforwarded-variable
failures/swift-not-exported/good: []

# Only rank 0 calls DeepSpeed's save_checkpoint, which holds a barrier for all ranks, so the job hangs at the first
# save.
failures/deepspeed-save-on-one-rank/bad:
  - train.py error lone-collective
failures/deepspeed-save-on-one-rank/good: []

# TF_CONFIG lists two workers but only worker 0 is ever started, so it waits for the other.
failures/worker-never-started/bad:
  - job.sh error world-size-mismatch
failures/worker-never-started/good: []

# torchrun is called directly in a multi-node batch script, so it starts on the first node only and waits for peers.
failures/torchrun-no-srun/bad:
  - job.sh error world-size-mismatch
failures/torchrun-no-srun/good: []

# The rendezvous address is the host the job was submitted from, not an allocated node, so clients time out.
failures/master-is-submit-host/bad:
  - job.sh error submit-host-as-master
failures/master-is-submit-host/good: []

# Each task sees one GPU under --gpus-per-task=1 but the script selects the device by local rank.
failures/gpus-per-task-local-rank/bad:
  - fit.py error ungranted-device
failures/gpus-per-task-local-rank/good: []

# $SLURM_NODEID is expanded once by the batch shell, so every node claims machine rank 0.
failures/machine-rank-expanded-early/bad:
  - job.sh error expanded-too-early
failures/machine-rank-expanded-early/good: []

# The accelerate config says MULTI_GPU but lists a single GPU id, which the launcher refuses.
failures/multi-gpu-one-id/bad:
  - accel.yaml error refused-accelerate-setting
failures/multi-gpu-one-id/good: []

# num_processes in the config is 1 for a two-machine job, though it must be the total GPU count.
failures/num-processes-not-total/bad:
  - accel.yaml error world-size-mismatch
failures/num-processes-not-total/good: []

# train_batch_size assumes two GPUs but the job launches one, so DeepSpeed asserts at start.
failures/ds-batch-arithmetic/bad:
  - ds.json error batch-size-mismatch
failures/ds-batch-arithmetic/good: []

# --include names GPU indexes 2 and 3 on hosts whose hostfile entries declare only two slots.
failures/ds-include-beyond-slots/bad:
  - job.sh warning refused-deepspeed-launch
failures/ds-include-beyond-slots/good: []

# 30 layers do not divide into 4 pipeline stages, so layers were dropped (newer versions assert).
failures/layers-vs-pipeline/bad:
  - job.sh error uneven-split
failures/layers-vs-pipeline/good: []

# Under Slurm jax.distributed.initialize() takes one GPU a process, so one task a node leaves the other GPUs idle.
failures/jax-one-task-per-node/bad:
  - train.py warning idle-gpus
failures/jax-one-task-per-node/good: []

# Without shutdownAfterJobFinishes the RayJob leaves its GPU cluster running after training ends.
failures/rayjob-left-running/bad:
  - job.yaml warning workers-outlive-job
failures/rayjob-left-running/good: []

# Three GPUs are reserved for a Hydra multirun that runs its one-GPU trials one after another.
failures/lsf-idle-gpus/bad:
  - job.sh warning idle-gpus
failures/lsf-idle-gpus/good: []

# The container is not given /dev/infiniband, so multi-node NCCL cannot use the InfiniBand network.
failures/docker-no-infiniband/bad:
  - job.sh warning missing-device
failures/docker-no-infiniband/good: []

# A squashfs file named without / or ./ is taken as a registry image and the import fails.
failures/pyxis-bare-sqsh/bad:
  - job.sh error refused-container
failures/pyxis-bare-sqsh/good: []

# Two-GPU pods run plain python rather than a launcher, so each uses one GPU.
failures/pytorchjob-plain-python/bad:
  - job.yaml warning idle-gpus
failures/pytorchjob-plain-python/good: []

# A variable set in trainer.env is not forwarded by mpirun, so remote ranks fall back to a different model.
failures/trainjob-env-not-forwarded/bad:
  - job.yaml warning unforwarded-variable
failures/trainjob-env-not-forwarded/good: []

# MASTER_ADDR uses jobset-replicatedjob as the subdomain, but the headless service is named after the JobSet alone.
failures/jobset-wrong-subdomain/bad:
  - job.yaml error unresolvable-host
failures/jobset-wrong-subdomain/good: []

# The ClusterQueue covers only the accelerator while the job also requests cpu and memory, so it is never admitted.
failures/kueue-uncovered-resources/bad:
  - job.yaml error never-admitted
failures/kueue-uncovered-resources/good: []

# Four processes are launched with only two GPUs visible, so the upper ranks ask for devices that do not exist.
failures/ranks-beyond-device-list/bad:
  - job.sh error ranks-exceed-gpus
failures/ranks-beyond-device-list/good: []

# Only rank 0 reaches the barrier after saving, so the ranks fall out of step and hang.
failures/barrier-with-unknown-count/bad:
  - train.py error lone-collective
failures/barrier-with-unknown-count/good: []

# The container options come after the image name, so --nv is taken for the command to run.
failures/apptainer-flag-after-image/bad:
  - job.sh error flag-after-image
failures/apptainer-flag-after-image/good: []

# The DeepSpeed config gives the accumulation steps as a quoted string, which does not equal the Trainer's number.
failures/ds-quoted-number/bad:
  - ds.json error refused-deepspeed-config
failures/ds-quoted-number/good: []

# The config uses "auto", which only the Hugging Face integrations fill in, with a script that calls deepspeed.initialize itself.
failures/ds-auto-clipping/bad:
  - ds.json error refused-deepspeed-config
failures/ds-auto-clipping/good: []

# The container keeps Docker's 64 MB of shared memory, so the loader workers die with a bus error.
failures/docker-loader-shared-memory/bad:
  - job.sh warning small-shared-memory
failures/docker-loader-shared-memory/good: []

# The accelerate config's DeepSpeed accumulation steps differ from the Trainer argument, which was rejected as a mismatch.
failures/accelerate-accumulation-steps/bad:
  - launch.yaml warning trainer-mismatch
failures/accelerate-accumulation-steps/good: []

# The warm-up is longer than the whole shortened run, so Megatron's scheduler asserts before the first step.
failures/warm-up-beyond-run/bad:
  - job.sh error refused-megatron-argument
failures/warm-up-beyond-run/good: []

# Every rank picks its own free port as MASTER_PORT, so the ranks never meet.
failures/free-port-on-each-rank/bad:
  - train.py error no-rendezvous
failures/free-port-on-each-rank/good: []

# Two trainings started side by side on one host use the same rendezvous port, so the second cannot bind it.
failures/two-launchers-one-port/bad:
  - job.sh error shared-port
failures/two-launchers-one-port/good: []

# false-alarms/: correct files that look wrong.
false-alarms/gpu-count-on-cpu: []
false-alarms/stock-password: []
false-alarms/directives-left-open: []
false-alarms/saved-output: []
false-alarms/deepspeed-default-hostfile: []
false-alarms/early-lightning-starts-its-processes: []
false-alarms/step-in-another-job: []
false-alarms/variable-in-own-profile: []
false-alarms/step-with-smaller-tasks: []
false-alarms/loaders-outside-a-container: []
false-alarms/world-size-counts-unstated-gpus: []
false-alarms/early-lightning-without-tasks-per-node: []
false-alarms/flags-declared-through-an-alias: []
false-alarms/placeholders-for-the-reader: []
false-alarms/nodes-without-tasks: []
false-alarms/kustomize-patch: []
false-alarms/h_rt-with-days: []
false-alarms/operator-added-volumes: []
false-alarms/placeholder-image: []
false-alarms/ps-that-exits: []
false-alarms/shm-without-nccl: []
false-alarms/size-on-qsub-line: []
false-alarms/nccl-prefixed-helper: []
false-alarms/rank-only-echoed: []
false-alarms/scaffold-without-a-spec: []
false-alarms/header-of-a-generated-script: []
false-alarms/trainer-arguments-in-an-own-loop: []
false-alarms/trainer-of-an-early-release: []
false-alarms/marks-for-sed: []
false-alarms/values-that-describe-themselves: []
false-alarms/script-for-jinja: []
false-alarms/script-for-envsubst: []
false-alarms/pinned-to-pytorch-1: []
false-alarms/pinned-to-early-deepspeed:
  - ds.json warning ignored-deepspeed-setting
false-alarms/open-mpi-that-takes-one-dash: []
false-alarms/rayjob-for-an-early-operator:
  - job.yaml warning unknown-key
false-alarms/machine-rank-beside-c10d: []
false-alarms/exported-rank-that-nothing-reads: []
false-alarms/unseen-script-starts-the-ranks: []
false-alarms/nodes-from-the-caller: []
false-alarms/experts-of-a-wrapper: []
false-alarms/made-up-samples: []
false-alarms/neox-reaches-the-nodes: []
false-alarms/mpi-ranks-share-a-gpu: []
false-alarms/exclusive-node-with-more-gpus:
  - job.sh warning ungranted-device
false-alarms/one-process-on-a-whole-node: []
false-alarms/returns-on-empty-lines:
  - run.sh warning unrunnable-script
false-alarms/late-second-job-name: []
false-alarms/directives-switched-off:
  - job.sh warning ignored-directive
false-alarms/variable-in-a-name:
  - job.sh warning variable-in-directive
false-alarms/grid-engine-matches-a-prefix: []
false-alarms/directive-to-fill-in: []
false-alarms/fork-with-uneven-stages: []
false-alarms/megatron-on-amd: []
false-alarms/pinned-to-early-accelerate: []
false-alarms/own-grpo-trainer: []
false-alarms/jax-kept-off-beside-pytorch: []
false-alarms/job-that-only-waits: []
false-alarms/list-longer-than-the-gpus:
  - job.sh warning ungranted-device
false-alarms/directives-in-a-wrapper:
  - submit.sh warning ignored-directive
false-alarms/ray-node-with-shell-text: []
false-alarms/rayjob-with-an-older-ray:
  - job.yaml warning broken-entrypoint
  - job.yaml warning webhook-refusal
false-alarms/dots-to-fill-in: []
false-alarms/script-for-kjob: []
false-alarms/script-for-brew: []
false-alarms/token-with-dots: []
false-alarms/small-job-in-megabytes: []
false-alarms/name-switched-off: []
false-alarms/driver-names-the-workers-device: []
false-alarms/prefix-from-the-caller: []
false-alarms/values-that-name-their-kind: []
false-alarms/blanks-to-fill-in: []
false-alarms/tasks-source-their-ranks: []
false-alarms/module-sets-the-ranks: []
false-alarms/steps-that-form-one-group: []
false-alarms/barrier-in-an-unseen-function: []
false-alarms/broadcast-in-a-callback: []
false-alarms/flag-declared-by-a-lambda: []
false-alarms/first-node-on-localhost: []
false-alarms/simulation-shares-a-gpu: []
false-alarms/gloo-ranks-share-a-gpu: []
false-alarms/csh-without-a-first-line: []
false-alarms/tfjob-for-an-early-operator:
  - job.yaml warning retired-api-version

# hidden-mistakes/: a mistake behind a shell construct or a wrapper. A `control` file has it in plain form.
hidden-mistakes/deepspeed-alone-on-each-node:
  - specs/ds.yaml error world-size-mismatch
hidden-mistakes/silently-skipped:
  - cron.yaml error invalid-quantity
  - cron.yaml error ranks-exceed-gpus
  - cron.yaml warning small-shared-memory
  - jaxjob.yaml error invalid-quantity
  - jaxjob.yaml error wrong-container-name
  - jobset.yaml error invalid-quantity
  - jobset.yaml error ranks-exceed-gpus
  - jobset.yaml error world-size-mismatch
  - jobset.yaml warning small-shared-memory
  - lsf.sh error ranks-exceed-slots
  - pbs.sh error ranks-exceed-gpus
  - ray.yaml error fractional-gpu
  - ray.yaml error invalid-name
  - ray.yaml error invalid-quantity
  - typo.yaml error invalid-value
  - vc.yaml error gang-never-forms
  - vc.yaml error invalid-quantity
  - vc.yaml error invalid-restart-policy
  - vc.yaml error ranks-exceed-gpus
  - vc.yaml error world-size-mismatch
  - vc.yaml warning small-shared-memory
hidden-mistakes/launcher-in-string-bash-c:
  - control.sbatch error ranks-exceed-gpus
  - job.sbatch error ranks-exceed-gpus
hidden-mistakes/launcher-in-string-unquoted:
  - control.sbatch error ranks-exceed-gpus
  - job.sbatch error ranks-exceed-gpus
hidden-mistakes/bash-array-of-flags:
  - control.sbatch error world-size-mismatch
  - job.sbatch error world-size-mismatch
hidden-mistakes/accelerate-without-num-machines:
  - control.sbatch error ranks-exceed-gpus
  - job.sbatch error ranks-exceed-gpus
hidden-mistakes/unknown-container-wrapper:
  - control.sbatch error ranks-exceed-gpus
  - control.sbatch warning missing-gpu
  - job.sbatch error ranks-exceed-gpus
hidden-mistakes/default-value-expansion:
  - colon.sbatch error ranks-exceed-gpus
  - control.sbatch error ranks-exceed-gpus
  - dash.sbatch error ranks-exceed-gpus
hidden-mistakes/slurm-variables-not-derived:
  - control.sbatch error ranks-exceed-gpus
  - job.sbatch error ranks-exceed-gpus
hidden-mistakes/source-forgets-variables:
  - control.sbatch error ranks-exceed-gpus
  - job.sbatch error ranks-exceed-gpus
hidden-mistakes/nnodes-without-srun:
  - control.sbatch error world-size-mismatch
  - job.sbatch error world-size-mismatch
hidden-mistakes/shell-syntax-error-passes:
  - brace.sbatch error shell-syntax
  - done.sbatch error shell-syntax
hidden-mistakes/unsupported-kind-named:
  - jobset.yaml error ranks-exceed-gpus
  - jobset.yaml warning small-shared-memory
hidden-mistakes/lost-spec:
  - dedented.yaml error missing-key
  - dedented.yaml error unknown-key
hidden-mistakes/variable-without-its-dollar:
  - run.sh error bad-launcher-flag
