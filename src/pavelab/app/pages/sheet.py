"""A lab worksheet: a grid and a few options, with the report following each edit."""

from functools import partial
from itertools import pairwise
from typing import Any

from nicegui import run, ui

from pavelab.app import widgets
from pavelab.app.cell_grid import CellGrid
from pavelab.app.results import Command, blocks_html, download, report_view
from pavelab.app.specification import SpecificationPicker, spec_option
from pavelab.app.worksheet_forms import FORMS, Field, option_words
from pavelab.app.workspace import CELLS_FILE, Work
from pavelab.errors import PavelabError
from pavelab.files import write_files
from pavelab.reports.document import Block, Chart, Document, Facts, Heading, Verdict
from pavelab.reports.folder import report_files
from pavelab.tables import read_text

_HOW = "Type, or paste from Excel. A table pasted at A1, headers included, replaces the whole grid."


async def show(work: Work) -> None:
    await _Worksheet(work).refresh()


def _parts(document: Document) -> tuple[list[Block], list[Block]]:
    """What stands beside the grid, where an edit is seen at once, and the rest without its lines to write on."""
    beside: list[Block] = [block for kind in (Verdict, Chart) for block in document.blocks if isinstance(block, kind)]
    rest: list[Block] = []
    for block in document.blocks:
        if isinstance(block, Facts):
            filled = {label: value for label, value in block.values.items() if value}
            rest += [Facts(block.title, filled)] if filled else []
        elif not isinstance(block, Verdict | Chart):
            rest.append(block)
    pairs = pairwise([*rest, Heading("")])
    return beside, [block for block, after in pairs if not (isinstance(block, Heading) and isinstance(after, Heading))]


class _Worksheet:
    def __init__(self, work: Work) -> None:
        self._work, self._form, self._path = work, FORMS[work.state.kind], work.folder / CELLS_FILE
        try:
            self._cells = self._path.read_text("utf-8")
        except (OSError, UnicodeError) as error:
            raise PavelabError(f"Cannot read {self._path}. Put it back as UTF-8 text, or start a new sheet.") from error
        self._document: Document | None = None
        self.refresh = widgets.latest_only(self._refresh)
        with ui.element().classes("stack") as self._page:
            with ui.element().classes("split halves"):
                with ui.element("aside"):
                    with widgets.card("Readings", _HOW):
                        self._grid = CellGrid(self._cells, self._edit)
                    with widgets.card("Options"):
                        self._fields()
                with widgets.card():
                    with widgets.title_row("Result", "") as self._downloads:
                        download("Workbook", f"{work.state.kind}.xlsx", partial(self._file, ".xlsx"))
                        download("Report", f"{work.state.kind}.html", partial(self._file, ".html"), main=True)
                    self._waiting = widgets.hint("")
                    self._problems = widgets.Problems()
                    self._beside = report_view()
            with widgets.card() as self._rest_card:
                self._rest = report_view()
            self._command = Command()

    def _fields(self) -> None:
        if self._form.spec != "none":
            SpecificationPicker(self._work, self.refresh)
        folded = [field for field in self._form.fields if field.more]
        with ui.element().classes("fields"):
            for field in self._form.fields:
                if not field.more:
                    self._field(field)
        with widgets.fold("More options", opened=any(field.name in self._work.state.options for field in folded)):
            widgets.hint("Where a message names an option such as --flow-unit, it is one of these.")
            with ui.element().classes("fields"):
                for field in folded:
                    self._field(field)

    def _field(self, field: Field) -> None:
        value: Any = self._work.state.options.get(field.name)
        change = partial(self._set, field.name)
        if field.choices:
            widgets.select(field.label, field.choices, value or "", change)
        elif field.text:
            widgets.line(field.label, value or "", change)
        else:
            widgets.number(field.label, value, change)

    async def _set(self, name: str, value: Any) -> None:
        self._work.update(options=widgets.with_entry(self._work.state.options, name, value))
        await self.refresh()

    async def _edit(self, cells: str) -> None:
        self._cells = cells
        write_files({self._path: cells.encode()})
        self._work.update(edits=self._work.state.edits + 1)
        await self.refresh()

    def _work_out(self) -> tuple[Document, list[Any], str, str]:
        names = {field.name for field in self._form.fields}
        options = self._form.options({name: v for name, v in self._work.state.options.items() if name in names})
        if spec := spec_option(self._work):
            options["spec"] = spec
        elif self._form.spec == "needed":
            raise PavelabError("Choose a specification under Options.")
        words = option_words(options)
        table = read_text(self._cells, CELLS_FILE, decimal=options.pop("decimal", None))
        document = self._form.document(table, options)
        beside, rest = _parts(document)
        return document, words, blocks_html(*beside), blocks_html(*rest)

    async def _refresh(self) -> None:
        words: list[Any] = []
        self._document, beside, rest, message = None, "", "", ""
        empty = len(self._cells.splitlines()) < 2
        self._page.classes("stale")
        try:
            if not empty:
                self._document, words, beside, rest = await run.io_bound(self._work_out)
        except PavelabError as error:
            message = str(error)
        finally:  # whatever went wrong, the figures of the earlier readings must not stay on show
            self._page.classes(remove="stale")
            self._beside.content, self._rest.content = beside, rest
            self._downloads.set_visibility(self._document is not None)
            self._rest_card.set_visibility(self._document is not None)
        self._waiting.text = "The verdict and the charts appear here as you fill in the grid." if empty else ""
        self._problems.show(message)
        self._grid.outline(message)
        self._command.set(*((self._work.state.kind, self._path, *words) if self._document else ()))

    def _file(self, suffix: str) -> bytes:
        """Both of the command's files are left in the work's folder."""
        if self._document is None:
            raise PavelabError("The result is being worked out. Try again in a moment.")
        files = report_files(self._document, self._work.folder, self._work.state.kind)
        write_files(files)
        return files[self._work.folder / f"{self._work.state.kind}{suffix}"]
