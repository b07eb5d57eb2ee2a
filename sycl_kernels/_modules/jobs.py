"""Runs the compiler so that none of its processes or files outlasts an interrupt, or Python."""

import atexit
import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import NamedTuple, Self

_changed = threading.Condition()
_jobs: set["Job"] = set()
_is_exiting = False


class Command(NamedTuple):
    words: list[str]
    settings: dict[str, str]
    """Added to the environment."""


class Job:
    """A temporary folder to compile in. At Python's exit, a daemon thread ends here in silence."""

    folder: Path

    def __init__(self) -> None:
        self._processes: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        with _changed:
            _end_if_exiting()
            self.folder = Path(tempfile.mkdtemp(prefix="sycl-kernels-"))
            _jobs.add(self)
        return self

    def __exit__(self, *exception: object) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        with _changed:
            _jobs.discard(self)
            _changed.notify_all()

    def run(self, commands: list[Command]) -> list[tuple[int, str]]:
        """Runs them side by side, about one to a core. Gives each one's status and output."""
        logs = [self.folder / f"{index}.log" for index in range(len(commands))]
        most = len(os.sched_getaffinity(0)) + 1
        try:
            for command, log in zip(commands, logs, strict=True):
                if len(self._processes) >= most:
                    self._processes[-most].wait()
                self._start(command, log)
            statuses = [process.wait() for process in self._processes]
        finally:
            self.kill()
            for process in self._processes:
                process.wait()
        _end_if_exiting()
        return list(zip(statuses, (log.read_text(errors="replace") for log in logs), strict=True))

    def _start(self, command: Command, log: Path) -> None:
        with _changed, log.open("wb") as output:
            _end_if_exiting()
            # In a session of its own, so that all its passes can be stopped together.
            process = subprocess.Popen(
                command.words,
                env={**os.environ, **command.settings, "TMPDIR": str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            self._processes.append(process)

    def kill(self) -> None:
        for process in self._processes:
            if process.returncode is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def _end_if_exiting() -> None:
    if _is_exiting and threading.current_thread().daemon:
        raise SystemExit


@atexit.register
def _stop_all() -> None:
    """Only daemon threads are left by now. They can still run, so each clears up after itself."""
    global _is_exiting
    with _changed:
        _is_exiting = True
        for job in _jobs:
            job.kill()
        _changed.wait_for(lambda: not _jobs, timeout=10)


def _forget_the_parents() -> None:
    global _changed
    _changed = threading.Condition()
    _jobs.clear()


os.register_at_fork(after_in_child=_forget_the_parents)
