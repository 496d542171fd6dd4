"""Peers run in environments of their own, so that none becomes a dependency."""

import os
import subprocess
import sys
from pathlib import Path

ENVIRONMENTS = Path(__file__).parent / ".peers"


def peer_python(name: str, *requirements: str) -> Path:
    """The interpreter of the environment `name`, which is made on first use and holds `requirements`."""
    folder = ENVIRONMENTS / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = folder / "requirements.txt"  # written last, so an interrupted install is taken up again
    wanted = "\n".join(requirements)
    if not installed.exists() or installed.read_text() != wanted:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True, stdout=sys.stderr)
        installed.write_text(wanted)
    return python
