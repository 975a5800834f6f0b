"""A pool of worker processes, each supervised by a thread so that the caller never blocks."""

import atexit
import multiprocessing
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread

from engine.data import imported_files
from studyapp.common.cores import count_available_cores
from studyapp.services.sweep.execution import RunRequest, RunUpdate, UpdateCallback
from studyapp.services.sweep.process import run_worker

_CANCEL_POLL_SECONDS = 0.05
_EXIT_TIMEOUT_SECONDS = 2
_WORKER_NICENESS = 10


@dataclass(frozen=True)
class RunTask:
    request: RunRequest
    on_updates: UpdateCallback  # called on a supervisor thread
    cancel_event: Event


def _lower_priority(process_id: int | None) -> None:
    """Let the window preempt the process, since the workers occupy every core."""
    import psutil

    priority = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else _WORKER_NICENESS
    with suppress(psutil.Error):  # it has exited, or its priority is already lower
        psutil.Process(process_id).nice(priority)


class _WorkerProcess:
    """Spawned on every platform, since forking a process that has Qt and threads is unsafe."""

    def __init__(self, preloaded_simulation: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, child_connection = context.Pipe()
        self.process = context.Process(
            target=run_worker,
            args=(child_connection, preloaded_simulation),
            daemon=True,
        )
        with child_connection:  # closing this copy lets `connection` detect the worker's exit
            self.process.start()
        _lower_priority(self.process.pid)
        self._sent_references: set[str] = set()

    def send_request(self, request: RunRequest) -> None:
        values = (value for run in request.settings_by_uid.values() for value in run.values())
        references = set(imported_files.find_references(values))
        files = {name: imported_files.get_file(name) for name in references - self._sent_references}
        self.connection.send(replace(request, files=files))
        self._sent_references |= references

    def kill_process(self) -> int | None:
        """Return the exit code, which is that of the crash if the process has already ended."""
        self.process.kill()
        self.process.join()
        self.connection.close()
        return self.process.exitcode


class _Supervisor(Thread):
    """Executes tasks in one worker process, and replaces it after a crash or a cancellation."""

    def __init__(
        self,
        tasks: SimpleQueue[RunTask | None],
        close_event: Event,
        create_worker: Callable[[], _WorkerProcess],
    ) -> None:
        super().__init__(name="sweep supervisor", daemon=True)
        self._tasks, self._close_event = tasks, close_event
        self._create_worker = create_worker
        self._worker: _WorkerProcess | None = None

    def run(self) -> None:
        try:
            self._ensure_worker()
        except OSError:
            self._worker = None  # the first task retries, and reports the error
        while (task := self._tasks.get()) and not self._close_event.is_set():
            if not task.cancel_event.is_set():
                self._execute_task(task)
        self._discard_worker()

    def _ensure_worker(self) -> _WorkerProcess:
        if self._worker is None or not self._worker.process.is_alive():
            self._discard_worker()
            self._worker = self._create_worker()
        return self._worker

    def _discard_worker(self) -> int | None:
        worker, self._worker = self._worker, None
        return worker.kill_process() if worker else None

    def _execute_task(self, task: RunTask) -> None:
        pending_uids = set(task.request.settings_by_uid)
        try:
            worker = self._ensure_worker()
            worker.send_request(task.request)
            while not (task.cancel_event.is_set() or self._close_event.is_set()):
                if worker.connection.poll(_CANCEL_POLL_SECONDS):
                    task.on_updates(updates := worker.connection.recv())
                    pending_uids -= {update.uid for update in updates if update.is_final}
                    if not pending_uids:
                        return
        except (EOFError, ConnectionError):
            message = f"The worker process crashed, with exit code {self._discard_worker()}."
            task.on_updates([RunUpdate(uid, error=message) for uid in pending_uids])
        except Exception as error:  # such as a missing data file, or no memory for a new process
            message = f"The run could not start: {error}"
            task.on_updates([RunUpdate(uid, error=message) for uid in pending_uids])
        self._discard_worker()


class WorkerPool:
    """Executes tasks in submission order, with at most one process per core."""

    def __init__(self, max_worker_count: int | None = None) -> None:
        self.max_worker_count = max_worker_count or count_available_cores()
        self._tasks: SimpleQueue[RunTask | None] = SimpleQueue()
        self._close_event = Event()
        self._supervisors: list[_Supervisor] = []
        atexit.register(self.close)

    def start_workers(self, worker_count: int, preloaded_simulation: str) -> None:
        """Grow the pool to `worker_count` processes, which import `preloaded_simulation`."""
        create_worker = partial(_WorkerProcess, preloaded_simulation)
        while len(self._supervisors) < min(worker_count, self.max_worker_count):
            supervisor = _Supervisor(self._tasks, self._close_event, create_worker)
            self._supervisors.append(supervisor)
            supervisor.start()

    def submit_task(self, task: RunTask) -> None:
        self._tasks.put(task)

    def close(self, wait: bool = True) -> None:
        """Kill the workers and drop the remaining tasks. The pool cannot be used again."""
        atexit.unregister(self.close)
        self._close_event.set()
        for _ in self._supervisors:
            self._tasks.put(None)
        for supervisor in self._supervisors if wait else ():
            supervisor.join(_EXIT_TIMEOUT_SECONDS)
