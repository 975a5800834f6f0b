"""The Sweep screen: the form, the progress of the sweep and its results."""

import secrets
from contextlib import suppress
from functools import cached_property

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QProgressBar, QWidget
from shiboken6 import isValid

from engine import simulations
from engine.data.imported_files import is_reference
from engine.simulations.common.settings import Settings
from studyapp.common.errors import UserError
from studyapp.common.formatting import format_count
from studyapp.common.setting_labels import format_settings
from studyapp.progress.errors import StorageError
from studyapp.progress.records import SweepFormState
from studyapp.progress.run_records import RunRecord
from studyapp.services.jobs import Job
from studyapp.services.setting_differences import get_setting_title, lowercase_title
from studyapp.services.sweep.plan import SweepPlan
from studyapp.services.sweep.session import SweepSession
from studyapp.ui import widgets
from studyapp.ui.context import Context
from studyapp.ui.pages.lab.sweep.controller import get_sweep_controller
from studyapp.ui.pages.lab.sweep.form import SweepForm
from studyapp.ui.results.widget import ResultsWidget
from studyapp.ui.theme import SPACING
from studyapp.ui.widgets.background_timer import BackgroundTimer
from studyapp.ui.widgets.exception_handler import report_error

DEFAULT_SIMULATION = "mnist"

_PROGRESS_MAXIMUM = 1000
_RESULTS_DELAY_MS = 30  # a click is painted before the results are built or replaced
_PRESTART_DELAY_MS = 150  # starting processes would compete with the form's first paint
_PLACEHOLDER = (
    "Choose the settings to vary and their values, then press Start.\n"
    "To change the other settings or the simulation, open a simulation and press Sweep."
)
_CANCELLED_PLACEHOLDER = "The sweep was cancelled before any run had finished."


def _create_card(*rows: QLayout) -> QWidget:
    card = widgets.CardFrame(*rows, spacing=SPACING.xs, margin=SPACING.s)
    card.setObjectName("controls")
    return card


def _describe_fixed_settings(plan: SweepPlan) -> str:
    names = [name for name, value in plan.settings.items() if not is_reference(value)]
    text = format_settings(plan.base_settings, names)
    return (
        f"{text}; other settings at their defaults" if text else "Other settings at their defaults"
    )


def describe_plan(plan: SweepPlan) -> str:
    titles = [lowercase_title(get_setting_title(plan.simulation, name)) for name in plan.axes]
    search = f"{'random' if plan.sample_count else 'grid'} search over {' × '.join(titles)}"
    parts = [
        *[search] * bool(titles),
        format_count(plan.seed_count, "seed"),
        f"{format_count(plan.length, plan.unit.removesuffix('s'))} per run",
    ]
    return f"{plan.simulation_class.title}: {', '.join(parts)}.\n{_describe_fixed_settings(plan)}."


def describe_session(session: SweepSession) -> str:
    counts = f"{session.ended_count:,} of {format_count(session.run_count, 'run')}"
    failed_runs = [run for run in session.runs if run.error]
    if session.is_running:
        text = f"{counts} done."
    elif session.is_cancelled:
        text = f"Cancelled after {counts}."
    else:
        text = f"{counts} done" + ("." if failed_runs else ", and added to the history.")
    if failed_runs:
        text += f" {len(failed_runs):,} failed: {failed_runs[0].error}"
    return text


class SweepPage(QWidget):
    run_activated = Signal(object)  # a RunRecord

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.form: SweepForm | None = None
        self._context = context
        self._controller = get_sweep_controller(context)
        self._saved_state: SweepFormState | None = None
        self._stored_runs: list[RunRecord] = []  # shown until the simulation has a session
        self._title_label = widgets.create_label(role="strong")
        self._settings_label = widgets.create_label(role="caption", wrap=True)
        self.plan_label = widgets.create_label(role="muted", wrap=True)
        self.status_label = widgets.create_label(wrap=True)
        self.status_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.progress_bar = QProgressBar(maximum=_PROGRESS_MAXIMUM)
        self.progress_bar.setAccessibleName("Sweep progress")
        self.start_button = widgets.create_button(
            "Start", "play", "primary", on_click=self.start_sweep
        )
        self.cancel_button = widgets.create_button("Cancel", "stop", on_click=self.cancel_sweep)
        self._results_layout = widgets.create_column()
        self._results_timer = QTimer(self, singleShot=True, interval=_RESULTS_DELAY_MS)
        self._results_timer.timeout.connect(self._show_results)
        self._results_timer.start()
        self._prestart_timer = BackgroundTimer(self, _PRESTART_DELAY_MS)
        self._prestart_timer.timeout.connect(self._prestart_workers)
        self._form_layout = widgets.create_column()
        self.edit_button = widgets.create_button("Edit sweep", on_click=self._edit_sweep)
        self.collapse_button = widgets.create_button(
            "Hide form", button_type="quiet", on_click=lambda: self._set_editing(False)
        )
        self._previous_label = widgets.create_label(
            "The results below are from the previous sweep.", "caption"
        )
        self._is_editing = True  # the form is shown instead of the summary, unless a sweep runs
        self._form_card = _create_card(
            widgets.create_row(self._title_label, self._settings_label, stretch_index=1),
            self._form_layout,
            widgets.create_row(
                self.start_button,
                self.plan_label,
                self._previous_label,
                self.collapse_button,
                stretch_index=1,
            ),
        )
        self.summary_label = widgets.create_label(role="caption", wrap=True)
        summary_row = widgets.create_row(
            *(self.summary_label, self.progress_bar, self.status_label),
            *(self.cancel_button, self.edit_button),
        )
        for index, stretch in enumerate((5, 2, 3)):
            summary_row.setStretch(index, stretch)
        self._summary_card = _create_card(summary_row)
        rows = self._form_card, self._summary_card, widgets.wrap_layout(self._results_layout)
        self.setLayout(widgets.create_column(*rows, stretch_index=2))
        self._controller.sweep_changed.connect(self._show_session)

    @cached_property
    def results(self) -> ResultsWidget:
        results = ResultsWidget()
        results.run_activated.connect(self.run_activated)
        self._results_layout.addWidget(results)
        return results

    def set_base_settings(self, simulation: str, settings: Settings) -> None:
        """Show the form and latest sweep of `simulation`. Runs take the other `settings`."""
        self._save_form()
        tracker, state = self._context.tracker, None
        with suppress(StorageError):  # an unreadable form is replaced by the suggested one
            state = tracker.store.get_entry(tracker.progress_key, SweepFormState, simulation)
        widgets.clear_layout(self._form_layout)
        self.form = SweepForm(simulation, settings, state)
        self.form.changed.connect(self._validate_form)
        self.form.submitted.connect(self.start_button.click)
        self._form_layout.addWidget(self.form)
        self._saved_state = self.form.get_state()
        self._controller.base_settings = simulation, settings
        self._title_label.setText(simulations.get_simulation_class(simulation).title)
        self._is_editing, self._stored_runs = True, []
        self._validate_form()
        self._show_session(simulation)
        self._prestart_timer.start()
        if simulation not in self._controller.sessions:
            self._load_stored_sweep(self.form)

    def _load_stored_sweep(self, form: SweepForm) -> None:
        """Load the latest sweep from the history in a job, and show it if `form` is current."""
        library, simulation = self._context.run_library, form.simulation

        def show_runs(runs: list[RunRecord]) -> None:
            if runs and isValid(self) and form is self.form:
                self._stored_runs = runs
                self._show_session(simulation)

        job = Job(lambda _: library.load_latest_sweep(simulation), show_runs, report_error)
        self._context.job_runner.start_job(job)

    def start_sweep(self) -> None:
        if plan := self._validate_form():
            self._is_editing = False
            self.setFocus()  # or hiding the form would search the window for the next widget
            if self._results_layout.count():
                self.results.set_placeholder("")
                self.results.set_runs(())  # or the previous sweep would be laid out and painted
            self._results_timer.start()
            self._controller.start_sweep(plan)
            self.cancel_button.setFocus()
            self._save_form()

    def cancel_sweep(self) -> None:
        if self.form:
            self._controller.cancel_sweep(self.form.simulation)

    def _edit_sweep(self) -> None:
        self._set_editing(True)
        self.start_button.setFocus()

    def _set_editing(self, is_editing: bool) -> None:
        was_collapse_focused, self._is_editing = self.collapse_button.hasFocus(), is_editing
        if self.form:
            self._show_session(self.form.simulation)
        if was_collapse_focused:
            self.edit_button.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        if self.form:
            self._prestart_timer.start()
        elif self._controller.base_settings:
            simulation, settings = self._controller.base_settings
            self.set_base_settings(simulation, settings)
            self._set_editing(simulation not in self._controller.sessions)
        else:
            settings_type = simulations.get_simulation_class(DEFAULT_SIMULATION).settings_type
            self.set_base_settings(DEFAULT_SIMULATION, settings_type())

    def _prestart_workers(self) -> None:
        if self.form and self.isVisible():
            self._controller.prestart_workers(self.form.simulation)

    def hideEvent(self, event: QHideEvent) -> None:
        self._save_form()

    def _save_form(self) -> None:
        if self.form and (state := self.form.get_state()) != self._saved_state:
            tracker, self._saved_state = self._context.tracker, state
            tracker.store.put_entry(tracker.progress_key, state, self.form.simulation)

    def _validate_form(self) -> SweepPlan | None:
        """Show the run count or the form's first problem, and return its plan if it is valid."""
        if self.form is None:
            return None
        plan = None
        try:
            plan = self.form.create_plan(search_seed=secrets.randbits(32))
        except UserError as error:
            text, tone = str(error), "bad"
        else:
            warnings = plan.get_warnings()
            text = " ".join([f"{format_count(plan.run_count, 'run')}.", *warnings])
            tone = "warning" if warnings else ""
            self._settings_label.setText(_describe_fixed_settings(plan))
        self.plan_label.setText(text)
        widgets.set_tone(self.plan_label, tone)
        self.start_button.setEnabled(plan is not None)
        return plan

    def _show_session(self, simulation: str) -> None:
        if self.form is None or simulation != self.form.simulation:
            return
        session = self._controller.sessions.get(simulation)
        is_running = session is not None and session.is_running
        has_results = session is not None or bool(self._stored_runs)
        is_collapsed = is_running or (has_results and not self._is_editing)
        was_cancel_focused = self.cancel_button.hasFocus()
        if session:  # first, because a visible bar repaints the window's pending changes at once
            self.progress_bar.setValue(round(session.progress * _PROGRESS_MAXIMUM))
        self._form_card.setVisible(not is_collapsed)
        self._summary_card.setVisible(is_collapsed)
        self.collapse_button.setVisible(has_results)
        self._previous_label.setVisible(has_results)
        self.edit_button.setVisible(not is_running)
        if was_cancel_focused and not is_running:
            (self.edit_button if is_collapsed else self.start_button).setFocus()
        self.cancel_button.setVisible(is_running)
        self.progress_bar.setVisible(is_running)
        if session:
            self.summary_label.setText(describe_plan(session.plan))
            self.status_label.setText(describe_session(session))
        elif self._stored_runs:
            self.summary_label.setText(f"{self._title_label.text()}: the previous sweep.")
            run_count_text = format_count(len(self._stored_runs), "run")
            self.status_label.setText(f"{run_count_text} from the history.")
        if not self._results_timer.isActive():
            self._show_results()

    def _show_results(self) -> None:
        session = self._controller.sessions.get(self.form.simulation) if self.form else None
        is_cancelled = session is not None and session.is_cancelled
        self.results.set_placeholder(_CANCELLED_PLACEHOLDER if is_cancelled else _PLACEHOLDER)
        if session is None:
            self.results.set_runs(self._stored_runs)
            return
        self.results.set_runs(
            [run.record for run in session.runs],
            is_final=not session.is_running,
            pending_uids={run.record.uid for run in session.runs if not run.has_ended},
        )
