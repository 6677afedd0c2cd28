"""Ray: every node joins one Ray cluster, and the user's command runs once, on the head, as the driver."""

from collections.abc import Iterator, Sequence

from specc.findings.finding import Finding
from specc.frameworks.base import Driver, Framework, Habits
from specc.launchers.ray import NODE_SCRIPT_NAME
from specc.model.quantity import parse_quantity
from specc.spec.model import RoleSpec, Spec
from specc.spec.resilience import is_preemptible
from specc.spec.rules import CONFLICTING_SETTINGS, UNSUPPORTED_SETTING

_NODES = "SPECC_RAY_NODES"
_STORE_PERCENT = 30  # of a node's memory, as Ray itself chooses
_SMALLEST_STORE = 75 * 2**20  # that Ray takes

# `ray stop` would also end the user's other jobs on the node, so this ends only the process that it has started.
# The text has no single quote, so that it stays readable between two of them.
_NODE_SCRIPT = """\
# Makes this node a member of the Ray cluster. The first node is the head, and runs the arguments as the driver.
head=${RAY_ADDRESS%:*} port=${RAY_ADDRESS##*:}
ready=$((port + 3))  # the head listens on this port while it waits for the other nodes
flags=(--block --disable-usage-stats RESOURCES)
flags+=(--min-worker-port=0 --max-worker-port=0 --dashboard-agent-listen-port=0)  # other jobs may share the node
export RAY_TMPDIR=/tmp/ray-$UID-$port  # the same on every node, and short enough for sockets
answers() { (: <>"/dev/tcp/$head/$1") 2>/dev/null; }
start_ray() {
  mkdir -p -m 700 "$RAY_TMPDIR" && [[ -O $RAY_TMPDIR ]] || { echo "cannot use $RAY_TMPDIR" >&2; exit 1; }
  set -m  # for a process group of its own
  ray start "$@" "${flags[@]}" </dev/null &
  node=$!
  set +m
  trap stop_ray EXIT
}
check_ray() { kill -0 "$node" 2>/dev/null || { echo "Ray has stopped on $HOSTNAME" >&2; exit 1; }; }
stop_ray() {
  trap "" TERM EXIT
  # Left to end by themselves, its agents would outlive the job.
  { kill -KILL -- "-$node"; wait "$node"; } 2>/dev/null
  for _ in {1..10}; do kill -0 -- "-$node" 2>/dev/null && sleep 0.5; done
  rm -rf "$RAY_TMPDIR"
}
if ((SLURM_NODEID > 0)); then
  until answers "$ready"; do ((SECONDS < 900)) || { echo "no head answers at $head:$ready" >&2; exit 1; }; sleep 1; done
  start_ray --address="$RAY_ADDRESS"
  while answers "$port"; do check_ray; sleep 1; done
  exit 0
fi
rm -rf "$RAY_TMPDIR"
! python3 -c "import grpc" 2>/dev/null || flags+=(--ray-client-server-port=$((port + 2)))
start_ray --head --port="$port" --dashboard-port=$((port + 1))
until [[ -e $RAY_TMPDIR/ray/ray_current_cluster ]]; do check_ray; sleep 1; done
python3 -c "import ray, socket, time
with socket.create_server((\\"\\", $ready), backlog=4096), ray.init(logging_level=40):
    while sum(node[\\"Alive\\"] for node in ray.nodes()) < $SPECC_RAY_NODES: time.sleep(0.5)" || exit
"$@"
status=$?
stop_ray
((status == 0)) || sleep 10  # a failure ends the other nodes at once, so they get the time to clean up first
exit "$status\""""


def _script_lines(spec: Spec) -> list[str]:
    return [
        f'export RAY_ADDRESS="${{hosts[0]}}:$port" {_NODES}={spec.nodes.value}',
        "# Without a token, anyone who can reach these nodes could run code as you. Ray reads it since 2.52.",
        'RAY_AUTH_TOKEN=${RAY_AUTH_TOKEN:-$(od -An -N32 -tx8 /dev/urandom | tr -d " \\n")}',
        'export RAY_AUTH_MODE="${RAY_AUTH_MODE:-token}" RAY_AUTH_TOKEN',
    ]


def _node_words(role: RoleSpec, cores: int, driver: Sequence[str]) -> list[str]:
    """Left to itself, Ray would count the whole node's cores and memory, and not the job's share."""
    flags = [f"--num-cpus={cores}", f"--num-gpus={role.resources.gpus.value}"]
    if size := role.resources.memory.most:
        memory = int(parse_quantity(size) or 0)
        store = max(memory * _STORE_PERCENT // 100, _SMALLEST_STORE)
        flags += [f"--object-store-memory={store}", f"--memory={max(memory - store, 0)}"]
    return ["bash", "-c", _NODE_SCRIPT.replace("RESOURCES", " ".join(flags)), NODE_SCRIPT_NAME, *driver]


def _check(spec: Spec) -> Iterator[Finding]:
    if is_preemptible(spec):
        message = "a `ray` job cannot be `preemptible`: the warning goes to Ray itself, and not to the program"
        advice = "remove it, save at intervals, and set `retries`"
        yield UNSUPPORTED_SETTING.at(spec.settings.key("preemptible"), message, advice)
    roles = spec.settings.map("roles")
    for section in (spec.settings, *(roles.map(name) for name in roles)):
        if section.has("processes_per_node"):
            message = "under `ray` the program decides how many workers it starts, so this would be lost"
            advice = "remove it: `${{ world_size }}` in `run` gives one for each GPU"
            yield CONFLICTING_SETTINGS.at(section.key("processes_per_node"), message, advice)


RAY = Framework(
    "ray",
    kind="rayjob",
    driver=Driver(("RAY_ADDRESS", _NODES), _script_lines, _node_words),
    check=_check,
    telling_variable=_NODES,
    habits=Habits(process_drives_all_gpus=True),
)
