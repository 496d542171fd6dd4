"""Starting and stopping the app."""

import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from pavelab.app.guard import Guard
from pavelab.app.routes import add_routes
from pavelab.app.tasks import TASKS
from pavelab.app.workspace import Workspace
from pavelab.errors import PavelabError

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8765
_STATIC = Path(__file__).parent / "static"


def serve(folder: Path, port: int | None, *, open_browser: bool, announce: Callable[[str, Path], None]) -> None:
    """Run the app until it is interrupted. `announce` is told its address and its folder."""
    with _listen(port) as listener:
        workspace = Workspace(folder)
        port = listener.getsockname()[1]
        address = f"http://{_LOOPBACK}:{port}"
        add_routes(workspace)
        ui.add_css((_STATIC / "app.css").read_text(encoding="utf-8"), shared=True)
        app.colors(primary="#0067a3", negative="#a84300", positive="#00664a")
        app.on_shutdown(TASKS.stop_all)
        site = FastAPI(openapi_url=None)
        ui.run_with(
            site,
            title="pavelab",
            favicon=(_STATIC / "logo.svg").read_text(encoding="utf-8"),
            language="en-US",
            tailwind=False,
            binding_refresh_interval=None,
            gzip_middleware_factory=None,
            reconnect_timeout=30,
            show_welcome_message=False,
        )
        announce(address, workspace.folder)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        settings = uvicorn.Config(
            Guard(site, port), ws="wsproto", workers=1, log_level="warning", timeout_graceful_shutdown=2
        )
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # ends as tidily as Ctrl+C does
        with suppress(KeyboardInterrupt):
            uvicorn.Server(settings).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise PavelabError(f"Port {port} is in use or not allowed. Choose another with --port.") from error
