"""The entry point of a worker process. It configures the process before NumPy is imported."""

import os
import signal
from typing import Any

from studyapp.common.processes import exit_with_parent


def run_worker(connection: Any, preloaded_simulation: str) -> None:
    """Execute each `RunRequest` from `connection`, and send back lists of `RunUpdate`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole process group
    exit_with_parent()
    # Otherwise OpenBLAS starts a thread per core in every worker.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from engine import simulations
    from studyapp.services.sweep.execution import execute_request

    simulations.get_simulation_class(preloaded_simulation).settings_type()
    try:
        while True:
            execute_request(connection.recv(), connection.send)
    except (EOFError, OSError):  # the parent closed `connection`
        return
