"""A real Grid Engine and a real Slurm, each a private cluster of two hosts, used by an ordinary user."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from specc.smoke.environments import cache_folder
from tests.support import needs
from tests.support.hosts import HOME, NAMES, USER, USER_ID, Hosts

_SGE = Path("/usr/share/gridengine")
_PATIENCE = 300
GRACE_SECONDS = 15


class Outcome(NamedTuple):
    status: int
    log: str


def wait_for(condition, what):
    deadline = time.monotonic() + _PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return result


def _with_settings(text, **settings):
    for name, value in settings.items():
        text = re.sub(rf"(?m)^{name}\s.*", f"{name} {value}", text)
    return text


def _software():
    """The folders of the tests' Python and of the frameworks, and the Pythons that these link to."""
    folders = [Path(sys.prefix), *cache_folder().glob("environments/*/")]
    pythons = [folder / "bin/python" for folder in folders]
    return folders + [python.resolve().parent.parent for python in pythons if python.exists()]


class _Scheduler:
    """The first host is also the master, and the place where the user submits."""

    programs = ()
    packages = ""

    def __enter__(self):
        for name in self.programs:
            needs.program(name, self.packages)
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="specc-batch-")))
            self.folder.chmod(0o755)
            self.daemons = []
            stack.callback(self._collect_daemons)
            self.hosts = stack.enter_context(Hosts())
            for folder in (self.folder, *_software()):
                self.hosts.share(folder)
            self.env = {"PATH": os.environ["PATH"], "HOME": str(HOME), "LANG": "C.UTF-8"}
            self.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def _collect_daemons(self):
        """They have ended with their hosts."""
        for daemon in self.daemons:
            daemon.wait()

    def run(self, *words, cwd=None, env=(), check=False, as_root=False):
        command = self.hosts.command(NAMES[0], words, cwd=cwd or self.folder, as_root=as_root)
        options = {"capture_output": True, "text": True, "errors": "replace", "stdin": subprocess.DEVNULL}
        done = subprocess.run(command, env=self.env | dict(env), timeout=_PATIENCE, **options)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def administer(self, *words):
        return self.run(*words, check=True, as_root=True).stdout

    def daemon(self, host, *words, env=()):
        command = self.hosts.command(host, words, cwd=self.folder, as_root=True)
        with (self.folder / "daemons.log").open("a") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, "start_new_session": True}
            self.daemons.append(subprocess.Popen(command, env=self.env | dict(env), **options))

    def specc(self, *words, cwd):
        """Runs specc as the user, on the host where jobs are submitted."""
        self.hosts.share(needs.REPOSITORY)
        self.hosts.hand_over(cwd)
        env = {"PYTHONPATH": str(needs.REPOSITORY), "COLUMNS": "200"}
        return self.run(sys.executable, "-m", "specc", *words, cwd=cwd, env=env)

    def send(self, script, *words, env=(), check=False):
        """Gives the script to `qsub` or `sbatch`. The job may write in the script's folder."""
        self.hosts.hand_over(script.parent)
        return self.run(*words, script, cwd=script.parent, env=env, check=check)


def _logs(script, pattern):
    paths = list(script.parent.glob(pattern))
    assert all(path.stat().st_uid == USER_ID for path in paths), f"the job did not run as {USER}"
    return "".join(path.read_text(errors="replace") for path in paths)


class GridEngine(_Scheduler):
    """Each host has 16 slots, 4 `gpu` that are charged for each job, and 4 `slot_gpu` that are charged for each slot.

    `smp` keeps to one host, `mpi` fills one host first, and `mpi-N` gives N slots on each, for N from 1 to 3.
    """

    programs = ("qsub", "qconf", "sge_qmaster", "sge_execd")
    packages = "Debian's gridengine-master, gridengine-exec and gridengine-client"

    def start(self):
        self.env |= {"SGE_ROOT": str(self.folder), "SGE_CELL": "default"}
        self.env |= {"SGE_QMASTER_PORT": "16444", "SGE_EXECD_PORT": "16445"}
        self._spool()
        self.daemon(NAMES[0], "sge_qmaster", env={"SGE_ND": "1"})
        wait_for(lambda: self.run("timeout", "5", "qconf", "-sh", as_root=True).returncode == 0, "sge_qmaster")
        quick = {"flush_submit_sec": 1, "flush_finish_sec": 1, "job_load_adjustments": "NONE"}
        self._configure("-Msconf", _with_settings(self._show("-ssconf"), schedule_interval="0:0:1", **quick))
        for flag in ("-ah", "-as"):
            self.administer("qconf", flag, ",".join(NAMES))
        models = "".join(f"{name} {name} BOOL == YES NO 0 0\n" for name in ("k20", "k40", "k20duo"))
        counted = "gpu gpu INT <= YES JOB 0 0\nslot_gpu slot_gpu INT <= YES YES 0 0\n"
        self._configure("-Mc", self._show("-sc") + models + counted)
        for name in ("smp", "mpi"):
            self._configure("-Ap", (_SGE / "util/resources/pe" / name).read_text())
        for slots in (1, 2, 3):
            fixed = _with_settings(self._show("-sp", "mpi"), pe_name=f"mpi-{slots}", allocation_rule=slots)
            self._configure("-Ap", fixed)
        queue = _with_settings(
            self._show("-sq"),
            qname="smp.q",
            hostlist=" ".join(NAMES),
            pe_list="smp mpi mpi-1 mpi-2 mpi-3",
            slots=16,
            load_thresholds="NONE",
            complex_values="k20=true,k40=true,k20duo=true,gpu=4,slot_gpu=4",
        )
        self._configure("-Aq", queue)
        for host in NAMES:
            self.daemon(host, "sge_execd", env={"SGE_ND": "1"})
        wait_for(lambda: "smp.q" not in self.run("qstat", "-f", "-qs", "u").stdout, "sge_execd")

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
        (common / "bootstrap").write_text(_with_settings(bootstrap, admin_user="root", ignore_fqdn="true"))
        (common / "act_qmaster").write_text(f"{NAMES[0]}\n")
        # Debian reaches other nodes through ssh; Grid Engine's own way needs no keys.
        own = dict.fromkeys(("rsh_command", "rsh_daemon"), "builtin")
        settings = {"mailer": "/bin/true", "load_report_time": "00:00:02", **own}
        settings["reporting_params"] = "accounting=true reporting=false flush_time=00:00:02"
        (root / "global").write_text(_with_settings(configuration, login_shells="none", **settings))
        self.administer(tools / "spoolinit", "berkeleydb", "libspoolb", root / "spooldb", "init")
        for kind, source in (
            ("configuration", root / "global"),
            ("managers", "root"),
            ("complexes", _SGE / "util/resources/centry"),
            ("usersets", _SGE / "util/resources/usersets"),
        ):
            self.administer(tools / "spooldefaults", kind, source)

    def _show(self, *words):
        return self.administer("qconf", *words)

    def _configure(self, flag, text):
        (self.folder / "settings").write_text(text)
        self.administer("qconf", flag, self.folder / "settings")

    def verdict(self, script):
        """Whether it would take the script and find a place for it. Nothing is queued."""
        return self.send(script, "qsub", "-w", "v")

    def enqueue(self, script, *flags):
        """Returns the job's number, and does not wait."""
        return self.send(script, "qsub", "-terse", *flags, check=True).stdout.strip()

    def submit(self, script, env=()):
        done = self.send(script, "qsub", "-w", "e", "-sync", "y", "-terse", env=env)
        job = done.stdout.partition("\n")[0]
        return Outcome(done.returncode, done.stderr + _logs(script, f"*.[oe]{job}"))


class Slurm(_Scheduler):
    """Each host has 8 cores and 4 made-up K40.

    A job in the partition `urgent` preempts those in `gpu`, which are warned `GRACE_SECONDS` before they are ended.
    """

    programs = ("sbatch", "slurmctld", "slurmd")
    packages = "Debian's slurmctld, slurmd and slurm-client"
    more_settings = ()

    def start(self):
        root = self.folder
        self.env["SLURM_CONF"] = str(root / "slurm.conf")
        (root / "state").mkdir()
        for index in range(4):
            self.administer("mknod", f"gpu{index}", "c", "1", "3")
        (root / "gres.conf").write_text(f"Name=gpu Type=k40 File={root}/gpu[0-3]\n")
        settings = (
            f"ClusterName=test SlurmctldHost={NAMES[0]} SlurmUser=root AuthType=auth/none CredType=cred/none "
            f"StateSaveLocation={root}/state SlurmdSpoolDir={root}/spool-%n SlurmctldPidFile={root}/ctld.pid "
            f"SlurmdPidFile={root}/%n.pid ProctrackType=proctrack/linuxproc TaskPlugin=task/none "
            "SelectType=select/cons_tres SelectTypeParameters=CR_Core_Memory DefMemPerCPU=100 MailProg=/bin/true "
            "SlurmdParameters=config_overrides GresTypes=gpu EnforcePartLimits=ALL MessageTimeout=60 "
            "SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=2 "
            "PreemptType=preempt/partition_prio PreemptMode=REQUEUE PriorityType=priority/basic"
        ).split()
        settings += [
            f"NodeName={','.join(NAMES)} CPUs=8 RealMemory=16000 Gres=gpu:k40:4 Features=k40",
            f"PartitionName=gpu Nodes={','.join(NAMES)} Default=YES State=UP GraceTime={GRACE_SECONDS}",
            f"PartitionName=urgent Nodes={','.join(NAMES)} State=UP PriorityTier=2",
            *self.more_settings,
        ]
        (root / "slurm.conf").write_text("\n".join([*settings, ""]))
        self.daemon(NAMES[0], "slurmctld", "-D")
        for host in NAMES:
            (root / f"spool-{host}").mkdir()
            self.daemon(host, "slurmd", "-D")
        states = ("timeout", "5", "sinfo", "--noheader", f"--nodes={','.join(NAMES)}", "--partition=gpu", "--format=%t")
        wait_for(lambda: self.run(*states).stdout.split() == ["idle"], "slurmd")

    def verdict(self, script):
        """Whether it would take the script and find a place for it. Nothing is queued."""
        return self.send(script, "sbatch", "--test-only")

    def waiting(self, script):
        """What Slurm makes of a script's directives, as `scontrol` shows it for a job that is not due yet."""
        job = self.enqueue(script, "--begin=now+1day")
        shown = self.run("scontrol", "show", "job", job).stdout
        self.run("scancel", job)
        return shown

    def enqueue(self, script, *flags, env=()):
        """Returns the job's number, and does not wait."""
        return self.send(script, "sbatch", "--parsable", *flags, env=env, check=True).stdout.strip()

    def submit(self, script, env=()):
        return self.outcome(self.enqueue(script, env=env), script)

    def outcome(self, job, script):
        ended = r"(?s)JobState=(?:COMPLETED|FAILED).*ExitCode=(\d+):(\d+)"
        try:
            found = wait_for(lambda: re.search(ended, self.run("scontrol", "show", "job", job).stdout), f"job {job}")
        finally:
            self.run("scancel", job)
        return Outcome(int(found[1]) or int(found[2]), _logs(script, f"*-{job}.out"))


class SlurmWithAccounting(Slurm):
    """It forgets a job seconds after its end, and only `sacct` knows it from then on."""

    programs = (*Slurm.programs, "slurmdbd", "mariadbd", "mariadb-install-db")
    packages = f"{Slurm.packages}, slurmdbd, mariadb-server-core and mariadb-client-core"
    more_settings = ("AccountingStorageType=accounting_storage/slurmdbd", "AccountingStorageHost=node1", "MinJobAge=2")

    def start(self):
        self.env["SLURM_CONF"] = str(self.folder / "slurm.conf")
        database = ("--no-defaults", "--datadir=/tmp/database", "--user=root", "--innodb-log-file-size=8M")
        self.administer("mariadb-install-db", *database, "--skip-test-db")
        self.daemon(NAMES[0], "mariadbd", *database, "--socket=/tmp/sql", "--skip-networking")
        self._wait_until_it_answers("mariadb", "--socket=/tmp/sql", "--execute=select 1")
        settings = f"AuthType=auth/none DbdHost={NAMES[0]} SlurmUser=root PidFile={self.folder}/dbd.pid "
        settings += "StorageType=accounting_storage/mysql StorageUser=root"
        path = self.folder / "slurmdbd.conf"
        path.write_text("\n".join([*settings.split(), ""]))
        path.chmod(0o600)
        self.daemon(NAMES[0], "slurmdbd", "-D", env={"MYSQL_UNIX_PORT": "/tmp/sql"})
        self._wait_until_it_answers("bash", "-c", ": </dev/tcp/127.0.0.1/6819")
        super().start()

    def _wait_until_it_answers(self, *words):
        wait_for(lambda: self.run(*words, as_root=True).returncode == 0, words[0])
