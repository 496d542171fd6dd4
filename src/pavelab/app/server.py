"""Starting and stopping the app."""

import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pavelab.app.workspace import Workspace
from pavelab.errors import PavelabError

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8765


def serve(folder: Path, port: int | None, *, open_browser: bool, announce: Callable[[str, Path], None]) -> None:
    """Run the app until it is interrupted. `announce` is told its address and its folder."""
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        workspace = Workspace(folder)
        port = listener.getsockname()[1]
        address = f"http://{_LOOPBACK}:{port}"
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # ends as tidily as Ctrl+C does
        announce(address, workspace.folder)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        # Imported only now, while the browser starts. Its request waits at the open port.
        import uvicorn

        from pavelab.app.guard import Guard
        from pavelab.app.routes import site

        guarded = Guard(site(workspace), port)
        settings = uvicorn.Config(guarded, ws="wsproto", workers=1, log_level="warning", timeout_graceful_shutdown=2)
        uvicorn.Server(settings).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise PavelabError(f"Port {port} is in use or not allowed. Choose another with --port.") from error
