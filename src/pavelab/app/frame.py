"""What surrounds every page: the bar, the work's name and its steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nicegui import ui

from pavelab.app import widgets
from pavelab.app.workspace import MODEL_FILE, Work, Workspace
from pavelab.errors import PavelabError

STEPS = {
    "data": "Data",
    "model": "Model",
    "explain": "Explain",
    "what-if": "What if",
    "design": "Design",
    "predict": "Predict",
    "downloads": "Downloads",
}


def static(name: str) -> str:
    return (Path(__file__).parent / "static" / name).read_text(encoding="utf-8")


@contextmanager
def page(workspace: Workspace, title: str) -> Iterator[None]:
    ui.page_title(f"{title} · pavelab")
    ui.on_exception(_tell)
    with ui.element("header").classes("bar"), ui.element().classes("within"):
        with widgets.link("", "/").classes("brand"):
            ui.html(static("logo.svg"), sanitize=False)
            widgets.text("pavelab", "span")
        widgets.link("All work", "/").classes("home")
        with ui.element().classes("folder"):
            ui.icon("o_folder")
            widgets.text(f"Saved in {workspace.folder}", "span")
    with ui.element().classes("within page"):
        yield


def _tell(error: Exception) -> None:
    unexpected = "Something went wrong in pavelab. Your work is kept, and the app's terminal has the details."
    message = str(error) if isinstance(error, PavelabError) else unexpected
    ui.notify(message, type="negative", multi_line=True, close_button="Close", timeout=0)


def work_heading(work: Work, step: str) -> None:
    with ui.element().classes("heading"):
        _title(work)
        widgets.text(work.folder.name, "span").classes("tag")
        if step != "data" and len(work.fits()) > 1:
            _fit_picker(work)
    if work.state.kind == "model":
        _steps(work, step)

    def catch_up() -> None:
        if work.changed_elsewhere():
            ui.navigate.reload()

    # A tab that the user comes back to shows what another tab has changed, before it can be overwritten.
    ui.add_body_html("<script>addEventListener('focus', () => window.did_handshake && emitEvent('back'))</script>")
    ui.on("back", catch_up)


def _title(work: Work) -> None:
    def rename(editing: bool) -> None:
        if editing:
            field.run_method("focus")
        elif field.value.strip():
            title.text = field.value.strip()
            work.update(title=title.text)
        for element, shown in ((field, editing), (title, not editing), (pencil, not editing)):
            element.set_visibility(shown)

    title = widgets.text(work.state.title, "h1")
    field = ui.input("Name of this work", value=work.state.title).props("outlined dense").set_visibility(False)
    field.on("keydown.enter", lambda: rename(False)).on("blur", lambda: rename(False))
    pencil = ui.button(icon="o_edit", on_click=lambda: rename(True)).props("flat round dense size=sm")
    widgets.labelled(pencil, "Rename")


def _fit_picker(work: Work) -> None:
    def choose(number: int) -> None:
        work.update(fit=number)
        ui.navigate.reload()

    fits = work.fits()
    shown = next(number for number, folder in fits.items() if folder == work.shown_fit())
    names = {n: f"Fit {n}, {widgets.when((folder / MODEL_FILE).stat().st_mtime)}" for n, folder in fits.items()}
    widgets.select("Model on show", names, shown, choose).classes("picker")


def _steps(work: Work, current: str) -> None:
    fitted = bool(work.fits())
    with ui.element("nav").classes("steps").props('aria-label="Steps"'):
        for number, (step, title) in enumerate(STEPS.items(), 1):
            reachable = work.state.data is not None if step == "data" else fitted
            item = widgets.link("", work.address(step)) if reachable else ui.element("span").classes("later")
            with item.props('aria-current="page"' if step == current else ""):
                widgets.text(str(number), "b").props('aria-hidden="true"')
                widgets.text(title, "span")
