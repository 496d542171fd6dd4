"""Files that are small on disk and vast in memory are refused before they are unfolded."""

import os
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from pavelab.tables import limits

READ_UNDER_A_CAP = """
import os, resource, sys
import pavelab.tables.workbook
from pavelab.errors import PavelabError
from pavelab.tables import read

in_use = int(open("/proc/self/statm").read().split()[0]) * os.sysconf("SC_PAGE_SIZE")
resource.setrlimit(resource.RLIMIT_AS, (in_use + 400_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sys.argv[1:]:
    try:
        read(path)
    except PavelabError as error:
        print(error)
"""


def save(path, stray=None):
    book = Workbook()
    for row in (["Pb", "MS"], [5, 9], [6, 10]):
        book.active.append(row)
    if stray:
        book.active[stray] = 1
    book.save(path)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_the_refusals_fit_in_a_small_memory(tmp_path):
    save(tmp_path / "bomb.xlsx")
    with (
        ZipFile(tmp_path / "bomb.xlsx", "a", ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet2.xml", "w") as part,
    ):
        for _ in range(limits.UNPACKED_BYTES // 10**6 + 1):
            part.write(bytes(10**6))
    save(tmp_path / "corner.xlsx", "XFD1048576")
    save(tmp_path / "stray.xlsx", "ALL900000")
    (tmp_path / "wide.csv").write_text(("1," * 100_000 + "\n") * 3)
    (tmp_path / "ragged.csv").write_text("a," * 1_900 + "\n" + "1,2\n" * 100_000)
    files = sorted(tmp_path.iterdir())
    done = subprocess.run(
        [sys.executable, "-c", READ_UNDER_A_CAP, *files],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert done.returncode == 0, done.stderr
    assert ["limit" in line for line in done.stdout.splitlines()] == [True] * len(files), done.stdout
