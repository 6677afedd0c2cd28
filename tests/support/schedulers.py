"""A real Grid Engine and a real Slurm, each private, in a network namespace that leads nowhere."""

import getpass
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import needs

_NETWORK = (
    "ip link set lo up && ip link add v0 type veth peer name v1 && ip addr add 192.0.2.1/24 dev v0"
    " && ip link set v0 up && ip link set v1 up && echo ready && exec cat"
)
_SGE = Path("/usr/share/gridengine")
_PATIENCE = 300


class Outcome(NamedTuple):
    status: int
    log: str


def _wait_for(condition, what):
    deadline = time.monotonic() + _PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return result


def _with_settings(text, **settings):
    for name, value in settings.items():
        text = re.sub(rf"(?m)^{name}\s.*", f"{name} {value}", text)
    return text


class _Scheduler:
    """Its daemons listen on every address, which is why they and their clients get a namespace."""

    programs = ()
    packages = ""

    def __enter__(self):
        for name in self.programs:
            needs.program(name, self.packages)
        needs.program("ip", "iproute2")
        needs.program("nsenter", "util-linux")
        self.folder = Path(tempfile.mkdtemp(prefix="specc-batch-"))
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LANG": "C.UTF-8"}
        self.daemons = []
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.holder = subprocess.Popen(["unshare", "--net", "sh", "-c", _NETWORK], **pipes)
        try:
            if not self.holder.stdout.readline():
                pytest.skip("the schedulers need a network namespace: run the tests as root")
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        for daemon in self.daemons:
            os.killpg(daemon.pid, signal.SIGKILL)
            daemon.wait()
        self.holder.communicate()
        shutil.rmtree(self.folder, ignore_errors=True)

    def inside(self, *command):
        return ["nsenter", "--target", str(self.holder.pid), "--net", *map(str, command)]

    def run(self, *command, cwd=None, env=(), check=False, timeout=_PATIENCE):
        options = {"capture_output": True, "text": True, "errors": "replace", "stdin": subprocess.DEVNULL}
        done = subprocess.run(
            self.inside(*command), cwd=cwd or self.folder, env=self.env | dict(env), timeout=timeout, **options
        )
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def daemon(self, *command, env=()):
        with (self.folder / "daemons.log").open("a") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, "start_new_session": True}
            self.daemons.append(
                subprocess.Popen(self.inside(*command), cwd=self.folder, env=self.env | dict(env), **options)
            )


class GridEngine(_Scheduler):
    """One host with 16 slots. `gpu` is charged for each job and `slot_gpu` for each slot; there are 4 of each."""

    programs = ("qsub", "qconf", "sge_qmaster", "sge_execd")
    packages = "Debian's gridengine-master, gridengine-exec and gridengine-client"

    def start(self):
        self.env |= {"SGE_ROOT": str(self.folder), "SGE_CELL": "default"}
        self.env |= {"SGE_QMASTER_PORT": "16444", "SGE_EXECD_PORT": "16445"}
        self._spool()
        self.daemon("sge_qmaster", env={"SGE_ND": "1"})
        _wait_for(lambda: self.run("timeout", "5", "qconf", "-sh").returncode == 0, "sge_qmaster")
        quick = {"flush_submit_sec": 1, "flush_finish_sec": 1, "job_load_adjustments": "NONE"}
        self._configure("-Msconf", _with_settings(self._show("-ssconf"), schedule_interval="0:0:1", **quick))
        self.run("qconf", "-as", "localhost", check=True)
        models = "".join(f"{name} {name} BOOL == YES NO 0 0\n" for name in ("k20", "k40", "k20duo"))
        counted = "gpu gpu INT <= YES JOB 0 0\nslot_gpu slot_gpu INT <= YES YES 0 0\n"
        self._configure("-Mc", self._show("-sc") + models + counted)
        for name in ("smp", "mpi"):
            self._configure("-Ap", (_SGE / "util/resources/pe" / name).read_text())
        queue = _with_settings(
            self._show("-sq"),
            qname="smp.q",
            hostlist="localhost",
            pe_list="smp mpi",
            slots=16,
            load_thresholds="NONE",
            complex_values="k20=true,k40=true,k20duo=true,gpu=4,slot_gpu=4",
        )
        self._configure("-Aq", queue)
        self.daemon("sge_execd", env={"SGE_ND": "1"})
        _wait_for(lambda: "smp.q" not in self.run("qstat", "-f", "-qs", "u").stdout, "sge_execd")

    def _spool(self):
        root, common, tools = self.folder, self.folder / "default/common", Path("/usr/lib/gridengine")
        for folder in (common, root / "spooldb", root / "qmaster/job_scripts", root / "execd"):
            folder.mkdir(parents=True)
        for name in ("bin", "lib", "util", "utilbin"):
            (root / name).symlink_to(f"/var/lib/gridengine/{name}")
        bootstrap, configuration = (
            (_SGE / f"default-{name}").read_text().replace("/var/spool/gridengine", str(root))
            for name in ("bootstrap", "configuration")
        )
        (common / "bootstrap").write_text(_with_settings(bootstrap, admin_user=getpass.getuser(), ignore_fqdn="true"))
        (common / "act_qmaster").write_text("localhost\n")
        (common / "host_aliases").write_text(f"localhost {socket.gethostname()}\n")
        # Debian reaches other nodes through ssh; Grid Engine's own way needs no keys.
        own = dict.fromkeys(("rsh_command", "rsh_daemon"), "builtin")
        settings = {"min_uid": 0, "min_gid": 0, "mailer": "/bin/true", "load_report_time": "00:00:02", **own}
        (root / "global").write_text(_with_settings(configuration, login_shells="none", **settings))
        self.run(tools / "spoolinit", "berkeleydb", "libspoolb", root / "spooldb", "init", check=True)
        for kind, source in (
            ("configuration", root / "global"),
            ("managers", getpass.getuser()),
            ("complexes", _SGE / "util/resources/centry"),
            ("usersets", _SGE / "util/resources/usersets"),
        ):
            self.run(tools / "spooldefaults", kind, source, check=True)

    def _show(self, flag):
        return self.run("qconf", flag, check=True).stdout

    def _configure(self, flag, text):
        (self.folder / "settings").write_text(text)
        self.run("qconf", flag, self.folder / "settings", check=True)

    def verdict(self, script):
        """Whether it would take the script and find a place for it. Nothing is queued."""
        return self.run("qsub", "-w", "v", script, cwd=script.parent)

    def submit(self, script, env=()):
        done = self.run("qsub", "-w", "e", "-sync", "y", "-terse", script, cwd=script.parent, env=env)
        logs = script.parent.glob(f"*.[oe]{done.stdout.partition(chr(10))[0]}")
        return Outcome(done.returncode, done.stderr + "".join(path.read_text(errors="replace") for path in logs))


class Slurm(_Scheduler):
    """Two nodes, which are two `slurmd` on this host. Each has 8 cores and 4 made-up K40."""

    programs = ("sbatch", "slurmctld", "slurmd")
    packages = "Debian's slurmctld, slurmd and slurm-client"
    nodes = ("127.0.0.1", "127.0.0.2")  # as names, so that they resolve

    def start(self):
        root, host = self.folder, socket.gethostname().partition(".")[0]
        self.env["SLURM_CONF"] = str(root / "slurm.conf")
        (root / "state").mkdir()
        for index in range(4):
            self.run("mknod", f"gpu{index}", "c", "1", "3", check=True)
        (root / "gres.conf").write_text(f"Name=gpu Type=k40 File={root}/gpu[0-3]\n")
        settings = (
            f"ClusterName=test SlurmctldHost={host}(127.0.0.1) SlurmUser=root AuthType=auth/none CredType=cred/none "
            f"StateSaveLocation={root}/state SlurmdSpoolDir={root}/spool-%n SlurmctldPidFile={root}/ctld.pid "
            f"SlurmdPidFile={root}/%n.pid TmpFS={root} ProctrackType=proctrack/linuxproc TaskPlugin=task/none "
            "SelectType=select/cons_tres SelectTypeParameters=CR_Core_Memory DefMemPerCPU=100 MailProg=/bin/true "
            "SlurmdParameters=config_overrides GresTypes=gpu EnforcePartLimits=ALL MessageTimeout=60 "
            "SchedulerParameters=batch_sched_delay=0,sched_min_interval=0"
        ).split()
        settings += [
            f"NodeName={name} NodeHostname={host} NodeAddr=127.0.0.1 Port={16820 + index} CPUs=8 RealMemory=16000 "
            "Gres=gpu:k40:4 Features=k40"
            for index, name in enumerate(self.nodes)
        ]
        (root / "slurm.conf").write_text("\n".join([*settings, "PartitionName=gpu Nodes=ALL Default=YES State=UP", ""]))
        self.daemon("slurmctld", "-D")
        for name in self.nodes:
            (root / f"spool-{name}").mkdir()
            self.daemon("slurmd", "-D", "-N", name)
        _wait_for(lambda: self.run("timeout", "5", "sinfo", "-h", "-o", "%t").stdout.split() == ["idle"], "slurmd")

    def verdict(self, script):
        """Whether it would take the script and find a place for it. Nothing is queued."""
        return self.run("sbatch", "--test-only", script, cwd=script.parent)

    def held(self, script):
        """What Slurm makes of a script's directives, as `scontrol` shows it."""
        job = self.run("sbatch", "--parsable", "--hold", script, cwd=script.parent, check=True).stdout.strip()
        shown = self.run("scontrol", "show", "job", job).stdout
        self.run("scancel", job)
        return shown

    def submit(self, script, env=()):
        job = self.run("sbatch", "--parsable", script, cwd=script.parent, env=env, check=True).stdout.strip()
        ended = r"(?s)JobState=(?:COMPLETED|FAILED).*ExitCode=(\d+):(\d+)"
        try:
            found = _wait_for(lambda: re.search(ended, self.run("scontrol", "show", "job", job).stdout), f"job {job}")
        finally:
            self.run("scancel", job)
        logs = script.parent.glob(f"*-{job}.out")
        return Outcome(int(found[1]) or int(found[2]), "".join(path.read_text(errors="replace") for path in logs))
