"""A copy of this process that calls one function and hands back its result."""

import gc
import os
import pickle
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, Generic, NoReturn, TypeVar

Result = TypeVar("Result")


class Worker(Generic[Result]):
    """The copy is a fork, so the function and its data need not be sent to it.

    If the copy cannot start, is killed or meets an exception, `result` calls the function in this process. So no
    result is ever missing, and an exception is raised where it would be without workers.
    """

    def __init__(self, task: Callable[[], Result]) -> None:
        self._task = task
        self._process: int | None = None
        self._pipe: BinaryIO | None = None
        with suppress(OSError):
            self._start()

    def _start(self) -> None:
        reading, writing = os.pipe()
        self._pipe = os.fdopen(reading, "rb")
        # Ctrl-C stays blocked in the copy. This process gets it too, and stops the copy.
        blocked_before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self._process = os.fork()
            if self._process == 0:
                self._pipe.close()
                self._run_and_exit(writing)
        finally:
            os.close(writing)
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked_before)

    def _run_and_exit(self, writing: int) -> NoReturn:
        """The copy must never return, since it would go on with the whole command."""
        try:
            gc.freeze()  # a collection would write to every inherited object, and so copy its page
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(pickle.dumps(self._task()))
        finally:
            os._exit(0)

    def result(self) -> Result:
        """Waits for the copy."""
        data = self._pipe.read() if self._pipe else b""
        self.stop()
        try:
            result: Result = pickle.loads(data)
        except (EOFError, pickle.UnpicklingError):  # nothing came, or only a part
            return self._task()
        return result

    def stop(self) -> None:
        if self._pipe:
            self._pipe.close()
        if self._process:
            process, self._process = self._process, None
            # If specc was started with SIGCHLD ignored, the system has already removed a copy that ended.
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)
