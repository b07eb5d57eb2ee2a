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
from typing import Self

_changed = threading.Condition()
_jobs: set["Job"] = set()
_is_exiting = False


class Job:
    """A temporary folder to compile in. At Python's exit, a daemon thread ends here in silence."""

    folder: Path
    _process: subprocess.Popen[bytes] | None = None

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

    def run(self, command: list[str], settings: dict[str, str]) -> tuple[int, str]:
        """The exit status, and what the command printed."""
        with _changed:
            _end_if_exiting()
            # In a session of its own, so that all its passes can be stopped together.
            self._process = process = subprocess.Popen(
                command,
                env={**os.environ, **settings, "TMPDIR": str(self.folder)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        with process:
            try:
                output = process.communicate()[0]
            except BaseException:
                self.kill()
                raise
        _end_if_exiting()
        return process.returncode, output.decode(errors="replace")

    def kill(self) -> None:
        if self._process and self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)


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
