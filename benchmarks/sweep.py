"""A nine-run MNIST sweep against PyTorch, in the window, and at ten times the runs.

xvfb-run -a python -m benchmarks.sweep [--only speed|lockstep|window|scaling] [--quick]

Both libraries train SGD, momentum and Adam at three learning rates for one epoch, in processes
that are already started and have their data. PyTorch scores the same splits at the same steps.
It runs as one process per core and as one process with a thread per core, and keeps the better.
The bound is the ratio of a sweep that did nothing but its first-layer products and updates.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from itertools import pairwise, product
from statistics import geometric_mean
from time import perf_counter

from benchmarks.sweep_limits import execute_unshared_work, measure_lockstep
from studyapp.common.cores import count_available_cores
from studyapp.services.sweep.plan import SweepPlan
from studyapp.services.sweep.pool import WorkerPool
from studyapp.services.sweep.session import SweepSession

HOMEWORK_AXES = {"optimizer": ("sgd", "momentum", "adam"), "learning_rate": (0.001, 0.01, 0.1)}
TRAIN_EVALUATION_SIZE, VALIDATION_SIZE, TEST_SIZE = 2000, 5000, 10_000


def run_sweep(plan, pool):
    session = SweepSession(plan, pool)
    while session.is_running:
        session.poll_updates(1)
    if errors := [run.error for run in session.runs if run.error]:
        raise SystemExit(errors[0])
    return [run.record for run in session.runs]


def time_call(function):
    start_time = perf_counter()
    result = function()
    return perf_counter() - start_time, result


@cache
def load_pytorch_splits():
    import torch

    from engine.data.image_datasets import IMAGE_DATASETS

    splits = IMAGE_DATASETS["mnist"].load_splits()
    return [
        [torch.from_numpy(array.copy()) for array in dataset.get_batch(slice(None))]
        for dataset in (splits.train, splits.validation, splits.test)
    ]


def train_pytorch_run(configuration, batch_size, evaluation_steps, thread_count):
    """Return the validation accuracy at the last of `evaluation_steps`."""
    import torch
    from torch.nn.functional import cross_entropy

    from benchmarks.backends import TrainingJob, pytorch

    torch.set_num_threads(thread_count)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    (x, y), validation_set, test_set = load_pytorch_splits()
    model = pytorch.build_model(TrainingJob())
    optimizer_name, learning_rate = configuration
    optimizer = pytorch.OPTIMIZERS[optimizer_name](model.parameters(), lr=learning_rate)

    @torch.inference_mode()
    def compute_scores(inputs, targets):
        outputs = model(inputs)
        accuracy = (outputs.argmax(1) == targets).float().mean()
        return cross_entropy(outputs, targets).item(), accuracy.item()

    batches = torch.randperm(len(x)).split(batch_size)
    for step in range(max(evaluation_steps) + 1):
        if step:
            indices = batches[step - 1]
            optimizer.zero_grad()
            cross_entropy(model(x.index_select(0, indices)), y[indices]).backward()
            optimizer.step()
        if step in evaluation_steps:
            compute_scores(x[:TRAIN_EVALUATION_SIZE], y[:TRAIN_EVALUATION_SIZE])
            _, validation_accuracy = compute_scores(*validation_set)
    compute_scores(*test_set)
    return validation_accuracy


def run_pytorch_sweep(executor, **options):
    configurations = product(*HOMEWORK_AXES.values())
    return list(executor.map(partial(train_pytorch_run, **options), configurations))


def run_unshared_work(executor, batch_size, evaluation_steps):
    """Each run is split evenly over the cores. The evaluation at step 0 can be shared."""
    core_count = count_available_cores()
    row_count = (len(evaluation_steps) - 1) * (TRAIN_EVALUATION_SIZE + VALIDATION_SIZE) + TEST_SIZE
    execute_part = partial(
        execute_unshared_work,
        batch_size=batch_size,
        step_count=max(evaluation_steps) // core_count,
        evaluated_row_count=row_count // core_count,
    )
    names = [name for name, _ in product(*HOMEWORK_AXES.values()) for _ in range(core_count)]
    list(executor.map(execute_part, names))


def compare_with_pytorch(is_quick):
    core_count, pool = count_available_cores(), WorkerPool()
    ratios, sequential_ratios, bounds = [], [], []
    context = multiprocessing.get_context("spawn")
    executors = {
        thread_count: ProcessPoolExecutor(core_count // thread_count, context)
        for thread_count in {1, core_count}
    }
    print("| batch size | ours, s | PyTorch by threads per process, s | ratio | bound |")
    print("|--:|--:|--:|--:|--:|")
    for batch_size in (32, 128):
        length = (20, "steps") if is_quick else (1, "epochs")
        plan = SweepPlan("mnist", HOMEWORK_AXES, *length, {"batch_size": batch_size})
        our_times, unshared_times = [], []
        pytorch_times = {thread_count: [] for thread_count in executors}
        for _ in range(2 if is_quick else 4):  # the first round also starts the processes
            seconds, records = time_call(partial(run_sweep, plan, pool))
            our_times.append(seconds)
            steps = {int(step) for step in records[0].curves["validation loss"].x}
            options = {"batch_size": batch_size, "evaluation_steps": steps}
            unshared_times.append(time_call(partial(run_unshared_work, executors[1], **options))[0])
            for thread_count, executor in executors.items():
                sweep = partial(run_pytorch_sweep, executor, thread_count=thread_count, **options)
                seconds, accuracies = time_call(sweep)
                pytorch_times[thread_count].append(seconds)
        best_accuracy = max(record.metrics["validation_accuracy"] for record in records)
        if not is_quick and best_accuracy < max(accuracies) - 0.01:
            raise SystemExit(f"Best accuracy {best_accuracy:.4f}; PyTorch {max(accuracies):.4f}")
        best_pytorch_time = min(map(min, pytorch_times.values()))
        ratios.append(best_pytorch_time / min(our_times))
        bounds.append(best_pytorch_time / min(unshared_times))
        sequential_ratios.append(min(pytorch_times[core_count]) / min(our_times))
        cells = ", ".join(f"{count}: {min(times):.2f}" for count, times in pytorch_times.items())
        cells += f" | {ratios[-1]:.2f}x | {bounds[-1]:.2f}x"
        print(f"| {batch_size} | {min(our_times):.2f} | {cells} |", flush=True)
    print(f"\ngeometric mean: {geometric_mean(ratios):.2f}x (target 4x)")
    print(f"its bound: {geometric_mean(bounds):.2f}x")
    print(f"against one PyTorch process with all cores: {geometric_mean(sequential_ratios):.2f}x\n")
    pool.close()
    for executor in executors.values():
        executor.shutdown()


def measure_scaling(is_quick):
    import psutil

    pool, process = WorkerPool(), psutil.Process()
    print("| runs | s | ms per run | this process, MB | workers, MB |\n|--:|--:|--:|--:|--:|")
    run_sweep(SweepPlan("mnist", HOMEWORK_AXES, 1), pool)
    for seed_count in (1, 2 if is_quick else 10):
        length = (20, "steps") if is_quick else (1, "epochs")
        plan = SweepPlan("mnist", HOMEWORK_AXES, *length, seed_count=seed_count)
        seconds, records = time_call(partial(run_sweep, plan, pool))
        own_size, *worker_sizes = (
            item.memory_info().rss / 1e6 for item in (process, *process.children())
        )
        print(
            f"| {len(records)} | {seconds:.2f} | {1000 * seconds / len(records):.0f} "
            f"| {own_size:.0f} | {sum(worker_sizes):.0f} |"
        )
    pool.close()


def run_homework_scenario(window):
    """Press Start as soon as the Sweep screen opens, and again once the workers are running."""
    from PySide6.QtCore import QTimer

    from benchmarks.driver import run_event_loop
    from benchmarks.scenarios import click_button
    from studyapp.ui.pages.lab.sweep.page import SweepPage

    run_event_loop(3)
    window.context.open_simulation("mnist")
    run_event_loop(2)
    click_button(window.splitter.page.simulation_page.sweep_button)
    page, results, tick_times = window.findChild(SweepPage), {}, []
    timer = QTimer(interval=5)
    timer.timeout.connect(lambda: tick_times.append(perf_counter()))
    for name in ("Start to last result, at once, s", "the same with started workers, s"):
        tick_times[:] = [perf_counter()]
        timer.start()
        click_button(page.start_button)
        run_event_loop(120, page.edit_button.isVisible)
        results[name] = perf_counter() - tick_times[0]
        pauses = (end - start for start, end in pairwise(tick_times))
        results[f"longest pause of the window in sweep {len(results) // 2 + 1}, s"] = max(pauses)
        click_button(page.edit_button)
    return results


def measure_window(is_quick):
    from benchmarks.driver import run_benchmark_process

    with tempfile.TemporaryDirectory() as data_directory:
        os.environ["STUDYAPP_HOME"] = data_directory
        results = run_benchmark_process("benchmarks.sweep", "--scenario")
    del results["launch"]
    for name, value in results.items():
        print(f"{name}: {value:.3f}")


def main():
    if sys.argv[1:] == ["--scenario"]:
        from benchmarks.driver import run_in_app

        run_in_app(run_homework_scenario)
    parts = {
        "speed": compare_with_pytorch,
        "lockstep": measure_lockstep,
        "window": measure_window,
        "scaling": measure_scaling,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--quick", action="store_true", help="20 steps a run, as a smoke test")
    args = parser.parse_args()
    for name, measure_part in parts.items():
        if args.only in (None, name):
            measure_part(args.quick)


if __name__ == "__main__":
    main()
