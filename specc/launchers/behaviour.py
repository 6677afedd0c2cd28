"""What a command line does, seen through wrappers, nested shells and launchers. Each command is classified once."""

from collections.abc import Sequence
from typing import NamedTuple

from specc.launchers.job_sizes import is_overruled_by_job
from specc.launchers.ray import driver_of
from specc.launchers.registry import read_launch, wrapper_of
from specc.launchers.shells import ShellCall, own_call, shell_call
from specc.launchers.surroundings import elsewhere, of_tasks
from specc.launchers.torchrun_callers import torchrun_behind, torchrun_in_unseen_script
from specc.launchers.wrappers.apptainer import APPTAINER
from specc.launchers.wrappers.base import unwrap
from specc.launchers.wrappers.docker import DOCKER
from specc.launchers.wrappers.misplaced import flag_after_image
from specc.launchers.wrappers.ssh import Login, login_of
from specc.launchers.wrappers.unknown import command_behind
from specc.model.behaviour import Behaviour, ContainerCall, Program
from specc.model.launch import Launch
from specc.shell.commands import Command
from specc.shell.evaluate import evaluate
from specc.shell.history import with_changes
from specc.shell.paths import path_from
from specc.shell.script import Budget, Script, Surroundings
from specc.source.tree import Scalar

_ANYWHERE = Surroundings()
_DEEPEST = 16  # wrappers, launchers and shells inside one another


class _Layers(NamedTuple):
    """What stands around a command."""

    surroundings: Surroundings
    launch: Launch | None = None
    unknown_wrapper: Scalar | None = None
    depth: int = 0
    container: ContainerCall | None = None
    host: Scalar | None = None
    follows_logins: bool = False
    is_submitted: bool = False


def behaviour_of_words(words: Sequence[Scalar], surroundings: Surroundings = _ANYWHERE) -> Behaviour:
    """For a command that is started without a shell, as a container's is."""
    reader = _Reader(sum(map(len, words)), enters_containers=True)
    if words:
        reader.command(surroundings.started_by._replace(words=tuple(words)), _Layers(surroundings))
    return reader.behaviour(surroundings)


def behaviour_of_text(
    text: Scalar, surroundings: Surroundings = _ANYWHERE, enters_containers: bool = True, follows_logins: bool = False
) -> Behaviour:
    """For a job script, or a spec's `run`. Without `enters_containers`, `docker run` is a program like any other.

    So is `ssh` without `follows_logins`.
    """
    reader = _Reader(len(text), enters_containers)
    # A script for another shell, such as csh, has the same simple commands, but no error in it is certain.
    call = own_call(text) or ShellCall(text, (), frozenset(), is_bash=False)
    reader.shell(call, surroundings, _Layers(surroundings, follows_logins=follows_logins))
    return reader.behaviour(surroundings)


class _Reader:
    def __init__(self, characters: int, enters_containers: bool) -> None:
        self.enters_containers = enters_containers
        self.budget = Budget(characters)
        self.launches: list[Launch] = []
        self.programs: list[Program] = []
        self.scripts: list[Script] = []

    def behaviour(self, surroundings: Surroundings) -> Behaviour:
        return Behaviour(tuple(self.launches), tuple(self.programs), tuple(self.scripts), surroundings.files)

    def shell(self, call: ShellCall, surroundings: Surroundings, layers: _Layers) -> None:
        options = surroundings.options | call.options
        script = evaluate(call.text, surroundings._replace(options=options, budget=self.budget))
        if script.syntax_error and not call.is_bash:
            script = script._replace(syntax_error=None, gave_up=script.syntax_error.text)
        self.scripts.append(script)
        for command in script.commands:
            self.command(command, layers)

    def command(self, command: Command, layers: _Layers) -> None:
        inner = layers._replace(depth=layers.depth + 1)
        if layers.depth < _DEEPEST and (driver := driver_of(command)):
            self.command(driver, inner._replace(launch=None))  # it runs once, on however many nodes its script does
        elif layers.depth >= _DEEPEST or not self._look_inside(command, inner):
            self.programs.append(Program(command, layers.launch, layers.container, layers.host, layers.is_submitted))

    def _look_inside(self, command: Command, layers: _Layers) -> bool:
        """Reads what the command starts. False if it is a program of its own."""
        wrapper, start = wrapper_of(command)
        if (wrapper is DOCKER and not self.enters_containers) or flag_after_image(wrapper, command, start):
            return False
        if wrapper and (unwrapped := unwrap(wrapper, command, start)):
            if unwrapped.is_clean:
                layers = layers._replace(surroundings=elsewhere(layers.surroundings))
            if wrapper is APPTAINER or wrapper is DOCKER:
                container = ContainerCall(command.words[0], unwrapped.options, wrapper.is_engine)
                layers = layers._replace(container=container)
            elif wrapper.is_engine:
                layers = layers._replace(is_submitted=True)
            self.command(unwrapped.command, layers)
            return True
        return self._look_behind(command, layers)

    def _look_behind(self, command: Command, layers: _Layers) -> bool:
        """The same, for a command that is no known wrapper."""
        launch = read_launch(command, layers.launch, layers.surroundings.files)
        if launch := launch or torchrun_behind(command, layers.surroundings.variables, layers.launch):
            self._launch(launch._replace(unknown_wrapper=layers.unknown_wrapper), command, layers)
        elif call := shell_call(command, layers.surroundings.files, layers.launch):
            self.shell(call, layers.surroundings._replace(started_by=command, arguments=call.arguments), layers)
        elif layers.follows_logins and (login := login_of(command)):
            self._log_in(login, command, layers)
        elif launch := torchrun_in_unseen_script(command, layers.launch):
            self._launch(launch, command, layers)
        elif behind := command_behind(command):
            self.command(behind, layers._replace(unknown_wrapper=command.words[0]))
        else:
            return False
        return True

    def _log_in(self, login: Login, command: Command, layers: _Layers) -> None:
        place = command.place._replace(background=command.background or login.detaches)
        surroundings = elsewhere(layers.surroundings)._replace(started_by=Command((), place=place), arguments=())
        layers = layers._replace(surroundings=surroundings, host=login.host)
        self.shell(ShellCall(login.text, (), frozenset(), is_bash=False), surroundings, layers)

    def _launch(self, launch: Launch, command: Command, layers: _Layers) -> None:
        if is_overruled_by_job(launch, layers.surroundings.variables, self.scripts):
            launch = launch._replace(per_node=None)
        self.launches.append(launch)
        if not launch.program:
            return
        chosen = launch.options.value(*launch.launcher.folder_flags)
        folder = path_from(command.folder, chosen) if chosen else command.folder
        exported = with_changes(command.exported, launch.assigned)
        exported = with_changes(
            exported, {name: None for name in launch.launcher.replaced_variables if name in exported}
        )
        started = command._replace(words=launch.program, exported=exported, folder=folder)
        if launch.starts_python:
            self.programs.append(Program(started, launch, layers.container, layers.host, layers.is_submitted))
        else:
            surroundings = of_tasks(layers.surroundings, launch)
            self.command(started, layers._replace(surroundings=surroundings, launch=launch, unknown_wrapper=None))
