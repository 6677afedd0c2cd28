"""The frameworks' Python environments: pinned, made on first use, and kept in the user's cache."""

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from specc.findings.errors import Unusable
from specc.findings.wording import counted, listed, shortened
from specc.smoke.processes import ProcessPlan, last_lines, running
from specc.smoke.trainers import TRAINERS

Progress: TypeAlias = Callable[[str], object]

_PINS = Path(__file__).with_name("pins")
_PYTHON = "3.11"  # the last with `numpy.distutils`, and with wheels of TensorFlow 2.15
_OR_YOUR_OWN = "or name an environment of your own with --python"
_PROGRESS_SECONDS = 20  # a long step shows its last line this often
_NOT_INHERITED = ("PYTHONPATH", "PYTHONHOME", "PIP_USER", "PIP_TARGET", "PIP_PREFIX")
_QUIET = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TF_CPP_MIN_LOG_LEVEL": "2", "PYTHONUNBUFFERED": "1"}


class Build(NamedTuple):
    """A package that has no wheel, and is built against the environment."""

    name: str
    version: str
    duration: str
    tools: tuple[str, ...] = ()
    variables: Mapping[str, str] = {}


class Recipe(NamedTuple):
    """How to make one environment."""

    pins: tuple[str, ...]  # the names of files in `pins/`
    machines: tuple[str, ...] = ("x86_64",)
    build: Build | None = None
    trains_on_gpu: bool = False  # through CuPy; the others train on the CPU, and use CuPy only for the probe
    trainer: str | None = None  # to try it with, if it is not named after a framework
    base: str | None = None  # another environment, whose packages it uses without a copy

    def pins_for(self, gpu: bool) -> list[Path]:
        names = list(self.pins)
        if gpu and not self.base:
            names.append("cupy")
        if gpu and self.trains_on_gpu:
            names.append("cuda")
        return [_PINS / f"{name}.txt" for name in names]


_HOROVOD = Build(
    "horovod",
    "0.28.1",
    "about 6 minutes",
    tools=("g++", "make", "cmake"),
    variables={
        "HOROVOD_WITH_MPI": "1",
        "HOROVOD_WITH_TENSORFLOW": "1",
        "HOROVOD_WITHOUT_GLOO": "1",
        "HOROVOD_WITHOUT_MXNET": "1",
        "HOROVOD_WITHOUT_PYTORCH": "1",
    },
)
_CHAINER = Build("chainer", "7.8.1", "a few seconds")
RECIPES = {
    "chainer": Recipe(("mpi", "chainer"), build=_CHAINER, trains_on_gpu=True),
    "mxnet": Recipe(("mxnet",)),
    "horovod": Recipe(("mpi", "tensorflow", "horovod"), build=_HOROVOD),
    "mpi": Recipe(("mpi",), ("x86_64", "aarch64"), trains_on_gpu=True),
    "pytorch": Recipe(("pytorch",), ("x86_64", "aarch64")),
    "launchers": Recipe(("launchers",), ("x86_64", "aarch64"), trainer="pytorch", base="pytorch"),
    "tensorflow": Recipe(("tensorflow",)),
    "jax": Recipe(("jax",), ("x86_64", "aarch64")),
    "plain": Recipe(("plain",), ("x86_64", "aarch64")),
    "ray": Recipe(("ray",), ("x86_64", "aarch64"), base="plain"),
    # Those above have Open MPI 4. Each other MPI has one environment, for both `mpi` and `chainer`.
    "openmpi5": Recipe(("openmpi5", "chainer"), build=_CHAINER, trains_on_gpu=True, trainer="chainer"),
    "mpich": Recipe(("mpich", "chainer"), build=_CHAINER, trains_on_gpu=True, trainer="chainer"),
    "intel": Recipe(("intel", "chainer"), build=_CHAINER, trains_on_gpu=True, trainer="chainer"),
}


class Environment(NamedTuple):
    python: Path
    libraries: tuple[str, ...] = ()  # folders of shared libraries

    @property
    def bin(self) -> Path:
        return self.python.parent

    @property
    def variables(self) -> dict[str, str]:
        """The variables that a process needs in order to use this environment."""
        return _QUIET | {
            **_mpi_wheel_variables(self.bin),
            "PATH": f"{self.bin}:{os.environ.get('PATH', os.defpath)}",
            "LD_LIBRARY_PATH": ":".join(filter(None, (*self.libraries, os.environ.get("LD_LIBRARY_PATH")))),
        }


def cache_folder() -> Path:
    if chosen := os.environ.get("SPECC_CACHE_DIR"):
        return Path(chosen).absolute()
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return (user_cache / "specc").absolute()


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def environment_for(framework: str, *, gpu: bool = False, progress: Progress = _say) -> Environment:
    """Returns the framework's environment, and makes it on first use. With `gpu` it also holds CuPy."""
    recipe = RECIPES[framework]
    if platform.system() != "Linux" or platform.machine() not in recipe.machines:
        here, fitting = f"{platform.system()} {platform.machine()}", " or ".join(recipe.machines)
        problem = f"the `{framework}` environment is for Linux on {fitting}, not {here}"
        raise Unusable(f"{problem}: run it there, {_OR_YOUR_OWN}")
    if recipe.base:
        environment_for(recipe.base, gpu=gpu, progress=progress)
    folder = _folder_of(framework, gpu)
    if not _is_ready(folder):
        try:
            with _locked(folder, progress):
                if not _is_ready(folder):
                    _make(framework, gpu, progress)
        except OSError as error:
            raise Unusable(f"cannot make {folder}: {error.strerror}; SPECC_CACHE_DIR names another place") from None
    return _environment_in(folder)


def is_made(framework: str) -> bool:
    return _is_ready(_folder_of(framework, gpu=False))


def _folder_of(framework: str, gpu: bool) -> Path:
    """Names the folder after its contents, so that a change of the pins makes a new environment."""
    recipe = RECIPES[framework]
    contents = _requirements(recipe.pins_for(gpu))
    if recipe.build:
        contents += [recipe.build.name, recipe.build.version]
    if recipe.base:
        contents.append(_folder_of(recipe.base, gpu).name)
    digest = hashlib.sha256(" ".join(contents).encode()).hexdigest()[:8]
    return cache_folder() / "environments" / f"{framework}-{digest}"


def own_environment(python: str) -> Environment:
    """Returns the environment that `--python` names, by its interpreter or by its folder."""
    found = shutil.which(Path(python) / "bin" / "python" if Path(python).is_dir() else python)
    if found is None:
        raise Unusable(f"--python: `{python}` is neither an interpreter nor the folder of an environment")
    path = Path(found).absolute()
    if _mpi_wheel_variables(path.parent):
        return _environment_in(path.parent.parent)._replace(python=path)
    return Environment(path)


def _mpi_wheel_variables(programs: Path) -> dict[str, str]:
    """Returns the variables that tell an MPI that pip has installed where its files are."""
    prefix = programs.parent.resolve()
    # Open MPI's own way is a wrapper, which the daemons on other hosts do not pass.
    if (programs / "orterun_wrapper").exists() or (programs / "ompirun_wrapper").exists():
        return {"OPAL_PREFIX": str(prefix)}
    if (programs / "impi_info").exists():
        return {"I_MPI_ROOT": str(prefix), "FI_PROVIDER_PATH": str(prefix / "lib" / "libfabric")}
    return {}


def _environment_in(folder: Path) -> Environment:
    # A kept Horovod wheel remembers the environment that it was built in, and must find this one's Open MPI.
    libraries = [folder / "lib", *sorted(folder.glob("lib/python*/site-packages/nvidia/*/lib"))]
    return Environment(folder / "bin" / "python", tuple(map(str, libraries)))


def _requirements(pins: Sequence[Path]) -> list[str]:
    return [line for path in pins for line in path.read_text().splitlines() if not line.startswith("#")]


def _is_ready(folder: Path) -> bool:
    # The interpreter is a link, which points nowhere once the Python behind it has been removed.
    return (folder / "ready").exists() and (folder / "bin" / "python").exists()


@contextmanager
def _locked(path: Path, progress: Progress) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with Path(f"{path}.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            progress(f"waiting for another run, which is making {path}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _make(framework: str, gpu: bool, progress: Progress) -> None:
    recipe, folder = RECIPES[framework], _folder_of(framework, gpu)
    pins, build, base = recipe.pins_for(gpu), recipe.build, _base_python()
    if build and not _kept_wheel(build):
        _check_tools(build)  # now, and not after a long download
    progress(f"making the {framework} environment, once, in {folder}")
    shutil.rmtree(folder, ignore_errors=True)
    step = partial(_step, folder=folder, progress=progress)
    python = str(folder / "bin" / "python")
    pip = [python, "-m", "pip", "--disable-pip-version-check", "--no-input"]
    step("creating it", [base, "-m", "venv", str(folder)])
    if recipe.base:
        shared = _site_packages(_folder_of(recipe.base, gpu))
        (_site_packages(folder) / "base.pth").write_text(f"{shared}\n")
    packages = counted(len(_requirements(pins)), "pinned package")
    step(f"installing {packages}", [*pip, "install", *(f"--requirement={path}" for path in pins)])
    if build:
        with _locked(cache_folder() / "wheels" / build.name, progress):
            wheel = _kept_wheel(build) or _build_wheel(build, pip, folder, progress)
        step(f"installing {build.name}", [*pip, "install", "--no-deps", str(wheel)])
    step("trying it", [python, "-c", f"import {TRAINERS[recipe.trainer or framework].module}"])
    (folder / "ready").touch()


def _site_packages(folder: Path) -> Path:
    return folder / "lib" / f"python{_PYTHON}" / "site-packages"


def _check_tools(build: Build) -> None:
    missing = [tool for tool in build.tools if not shutil.which(tool)]
    if missing:
        raise Unusable(f"building {build.name} needs {listed(missing, 'and')}: install what is missing, {_OR_YOUR_OWN}")


def _kept_wheel(build: Build) -> Path | None:
    return next((cache_folder() / "wheels").glob(f"{build.name}-{build.version}-*.whl"), None)


def _build_wheel(build: Build, pip: Sequence[str], folder: Path, progress: Progress) -> Path:
    wheels = cache_folder() / "wheels"
    # Each compiler takes over a gigabyte for TensorFlow's headers.
    variables = {"MAKEFLAGS": f"-j{min(os.cpu_count() or 1, 4)}", **build.variables}
    with tempfile.TemporaryDirectory(dir=wheels) as staging:
        options = ["--no-deps", "--no-build-isolation", "--no-cache-dir", "--verbose", f"--wheel-dir={staging}"]
        command = [*pip, "wheel", *options, f"{build.name}=={build.version}"]
        _step(f"building a wheel of {build.name} to keep ({build.duration})", command, folder, progress, variables)
        (built,) = Path(staging).glob("*.whl")
        return built.rename(wheels / built.name)


def _step(
    doing: str, command: Sequence[str], folder: Path, progress: Progress, variables: Mapping[str, str] = {}
) -> None:
    """Runs one command of an installation, and shows its progress.

    It runs under a supervisor, so that no compiler outlives an interrupted run and writes into the next one's folder.
    """
    progress(f"  {doing}")
    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    plan = ProcessPlan(folder.name, command, {**inherited, **_environment_in(folder).variables, **variables})
    with running([plan], folder.parent, folder.parent) as (process,):
        while process.status is None:
            try:
                process.supervisor.wait(_PROGRESS_SECONDS)
            except subprocess.TimeoutExpired:
                progress(f"    {shortened(''.join(last_lines(process.output(), 1)), 100)}")
        if process.status:
            last = "".join(f"\n  {line}" for line in last_lines(process.output()))
            raise Unusable(f"{doing} failed; all of the output is in {process.log}{last}")


def _base_python() -> str:
    """Finds the release of Python that the frameworks need, which may differ from the one that runs specc."""
    if sys.version.startswith(f"{_PYTHON}."):
        return sys.executable
    name, home = f"python{_PYTHON}", Path.home()
    candidates = [
        *(Path(folder, name) for folder in os.get_exec_path()),
        *home.glob(f".local/share/uv/python/cpython-{_PYTHON}.*/bin/{name}"),
        *Path(os.environ.get("PYENV_ROOT") or home / ".pyenv").glob(f"versions/{_PYTHON}.*/bin/{name}"),
    ]
    for path in filter(shutil.which, candidates):
        # A version manager's shim is there even when it has nothing to run.
        if subprocess.run([path, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            return str(path)
    advice = f"put one on PATH (`uv python install {_PYTHON}` does), {_OR_YOUR_OWN}"
    raise Unusable(f"the frameworks need Python {_PYTHON} with its `venv` module, and there is no `{name}`: {advice}")
