"""The table as it was understood, the role of each column, and the fit."""

from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any

from nicegui import run, ui

from pavelab.app import jobs, widgets
from pavelab.app.intake import add_table, likely_targets, read_upload
from pavelab.app.progress import TaskPanel
from pavelab.app.reading import ReadingForm, sheets_of
from pavelab.app.results import blocks_html, report_view
from pavelab.app.state import Roles, Upload
from pavelab.app.table_view import table_html
from pavelab.app.workspace import Work, next_numbered
from pavelab.errors import PavelabError
from pavelab.fitting.dataset import Dataset
from pavelab.fitting.prepare import prepare
from pavelab.models.registry import LEARNERS
from pavelab.reports.document import Block, Bullets, Facts
from pavelab.tables import Table

_MODELS = {name: f"{name}: {learner.title}" for name, learner in LEARNERS.items()} | {"all": "all: try every model"}


async def show(work: Work) -> None:
    upload = work.state.data
    if upload is None:
        raise PavelabError("This model was opened from a file, so there is no table to change.")
    await _DataPage(work, upload, await sheets_of(work.folder, upload)).refresh()


@dataclass
class _Understood:
    table: Table | None = None
    dataset: Dataset | None = None
    error: str | None = None


class _DataPage:
    def __init__(self, work: Work, upload: Upload, sheets: list[str]) -> None:
        self._work, self._upload = work, upload
        self._table: Table | None = None
        self._read_as: Upload | None = None
        self._following = False
        self.refresh = widgets.latest_only(self._refresh)
        with ui.element().classes("split"):
            with ui.element("aside"):
                with widgets.card("What to predict"):
                    self._role_fields()
                    self._problems = widgets.Problems()
                    self._fit = TaskPanel("Fit the model", work.folder, "fit", self._job, self._fitted)
                with widgets.card("How the file is read"):
                    self._reading = ReadingForm(upload, sheets, self._reread)
            with ui.element().classes("stack"):
                with widgets.card("The table as it was understood"):
                    self._size = widgets.hint("")
                    self._unreadable = widgets.Problems()
                    self._cells = ui.html()
                with widgets.card("Check before fitting") as self._notes_card:
                    self._notes = report_view()
                widgets.drop_zone(
                    "Corrected a cell, or tested more mixes? Drop the new file here",
                    "Your choices and the earlier fits are kept",
                    self._replace_file,
                )

    def _role_fields(self) -> None:
        def field(role: str, label: str, note: str, multiple: bool) -> ui.select:
            control = widgets.select(label, [], [], lambda value: self._choose(role, value), multiple=multiple)
            widgets.hint(note).classes("under")
            return control

        roles = self._work.state.roles
        self._fields = {
            "targets": field("targets", "Targets", "The test results to predict. Choose at least one.", True),
            "inputs": field("inputs", "Inputs", "Known before the test. With none, pavelab chooses.", True),
            "group": field("group", "Mix", "Specimens of one mix are never split in validation.", False),
            "source": field("source", "Source", "The study, project or lab that a row comes from.", False),
        }
        with widgets.fold("More options", opened=bool(roles.models or roles.controls or roles.seed)):
            self._fields["controls"] = field(
                "controls", "Control mix's results", "One for each target, to predict the change from it.", True
            )
            widgets.select(
                "Models", _MODELS, roles.models or ["auto"], lambda names: self._choose("models", names), multiple=True
            )
            widgets.hint("Of several, the best on unseen mixes is kept.").classes("under")
            limits = {"min": 0, "max": 2**31 - 1, "step": 1, "precision": 0}
            widgets.number("Seed", roles.seed, lambda seed: self._choose("seed", abs(int(seed or 0)) % 2**31), **limits)

    def _choose(self, role: str, value: Any) -> Any:
        if self._following:
            return None
        changes = {role: None if value == "" else value}
        if role == "targets":
            changes["inputs"] = []  # what is a fair input for one target may give another away
        self._work.update(roles=self._work.state.roles.model_copy(update=changes))
        return self.refresh()

    def _reread(self, upload: Upload) -> Awaitable[None]:
        self._upload = upload
        self._work.update(data=upload)
        return self.refresh()

    async def _replace_file(self, name: str, content: bytes) -> None:
        await run.io_bound(add_table, self._work, "data", name, content)
        ui.navigate.reload()

    def _understand(self) -> _Understood:
        found, upload = _Understood(), self._upload
        try:
            if self._read_as != upload:
                self._table, self._read_as = read_upload(self._work.folder, upload), upload
            found.table = table = self._table
            assert table is not None
            roles = _still_in(table, self._work.state.roles)
            if roles.targets:
                found.dataset = prepare(
                    table, roles.targets, roles.inputs, group=roles.group, source=roles.source, control=roles.controls
                )
        except PavelabError as error:
            found.error = str(error)
        return found

    async def _refresh(self) -> None:
        found = await run.io_bound(self._understand)
        table, dataset = found.table, found.dataset
        self._reading.follow(table)
        self._unreadable.show(None if table else found.error)
        self._problems.show(found.error if table else None)
        self._fit.button.set_enabled(dataset is not None)
        blocks = _things_to_check(table, dataset) if table else []
        self._notes.content = blocks_html(*blocks)
        self._notes_card.set_visibility(bool(blocks))
        self._size.text = _size(table, dataset) if table else ""
        if table is None:
            self._cells.content = ""
            return
        roles = _still_in(table, self._work.state.roles)
        if roles != self._work.state.roles:
            self._work.update(roles=roles)
        self._offer(table, roles, dataset)
        self._cells.content = table_html(table, _role_names(roles, dataset))

    def _offer(self, table: Table, roles: Roles, dataset: Dataset | None) -> None:
        names = {column.name: column.name for column in table.columns}
        numeric = [column.name for column in table.columns if column.kind == "number"]
        found_inputs = [variable.name for variable in dataset.inputs] if dataset else []
        found_source = f": {dataset.source.name}" if dataset and dataset.source and not roles.source else ""
        offers = {
            "targets": (numeric, roles.targets),
            "inputs": ([name for name in names if name not in roles.targets], roles.inputs or found_inputs),
            "controls": (numeric, roles.controls),
            "group": ({"": "Automatic", "none": "Each row is its own mix"} | names, roles.group or ""),
            "source": ({"": f"Automatic{found_source}", "none": "None"} | names, roles.source or ""),
        }
        self._following = True
        for role, (options, value) in offers.items():
            self._fields[role].set_options(options, value=value)
        self._following = False

    def _job(self) -> tuple[Any, ...]:
        self._work.update(fit=None)
        folder = self._work.folder
        return jobs.fit_table, folder, self._upload, self._work.state.roles, next_numbered(folder, "fit")

    def _fitted(self) -> None:
        ui.navigate.to(self._work.address("model"))


def _still_in(table: Table, roles: Roles) -> Roles:
    """The roles, unless another sheet or header row has taken their columns away."""
    named = {*roles.targets, *roles.inputs, *roles.controls, roles.group, roles.source} - {None, "none"}
    if named <= {column.name for column in table.columns}:
        return roles
    return Roles(targets=likely_targets(table), models=roles.models, seed=roles.seed)


def _size(table: Table, dataset: Dataset | None) -> str:
    size = f"{table.origin}: {len(table.frame)} rows and {len(table.columns)} columns"
    return f"{size}, of {dataset.mixes} mixes." if dataset else f"{size}."


def _role_names(roles: Roles, dataset: Dataset | None) -> dict[str, str]:
    names = dict.fromkeys(roles.targets, "target")
    if dataset:
        names |= dict.fromkeys(dataset.left_out, "left out") | dict.fromkeys(roles.controls, "control")
        names |= {roles.group or "": "mix", dataset.source.name if dataset.source else "": "source"}
        names |= {variable.name: "input" for variable in dataset.inputs}
    return names


def _things_to_check(table: Table, dataset: Dataset | None) -> list[Block]:
    remarks = dict.fromkeys([*(note.message for note in table.notes), *(dataset.remarks if dataset else ())])
    blocks: list[Block] = [Bullets(list(remarks))] if remarks else []
    if dataset:
        blocks.append(Facts("Mixes", {f"{dataset.mixes} mixes": dataset.grouping}))
        blocks += [Facts("Left out", dataset.left_out)] if dataset.left_out else []
    return blocks
