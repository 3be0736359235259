import io
import subprocess
import sys
import zipfile

import pytest

from bayesquiz.rosters import read_grid
from bayesquiz.spreadsheets import SpreadsheetError, workbook
from tests.rosters.test_files import archive
from tests.rosters.test_files import workbook as workbook_of
from tests.sites import ROOT


@pytest.mark.parametrize(
    ("readers", "cases"), [("answers notation working scenarios lists", 60), ("workbooks", 5)]
)
def test_mangled_input_is_read_or_refused_within_the_caps(readers, cases):
    command = [sys.executable, "-m", "tests.security.fuzz", *readers.split(), f"--cases={cases}"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)

    assert done.stdout.count(f"cases {cases}, faults 0") == len(readers.split()), done


@pytest.mark.parametrize(
    ("code", "message"),
    [("import os; os.abort()", "damaged"), ("import time; time.sleep(60)", "too long")],
)
def test_a_reader_that_dies_or_hangs_gives_a_message(monkeypatch, tmp_path, code, message):
    monkeypatch.chdir(tmp_path)  # for any core dump
    monkeypatch.setattr(workbook, "_READER", [sys.executable, "-c", code])
    monkeypatch.setattr(workbook, "MAX_SECONDS", 0.1 if "sleep" in code else 60)

    with pytest.raises(SpreadsheetError, match=message):
        read_grid(workbook_of([["Ada Byron"]]))


def edited(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        return archive({name: book.read(name).replace(old, new) for name in book.namelist()})


def test_a_far_cell_that_the_measuring_misses_ends_only_the_reader():
    data = edited(workbook_of([["Ada Byron"]], far_cell="XFD1048576"), b'<c r="', b'<c r = "')

    with pytest.raises(SpreadsheetError, match="damaged"):
        read_grid(data)


def test_one_long_text_shown_in_many_cells_counts_for_each():
    with pytest.raises(SpreadsheetError, match="unpacks to more than 50 MB"):
        read_grid(workbook_of([["x" * 30_000]] * 2000))


def test_a_workbook_of_countless_parts_is_refused():
    with pytest.raises(SpreadsheetError, match="more than 2,000 parts"):
        read_grid(archive(dict.fromkeys(["xl/workbook.xml", *map(str, range(2000))], "")))


def test_the_cells_of_all_sheets_count_together():
    with pytest.raises(SpreadsheetError, match="more than 2,000,000 cells"):
        read_grid(workbook_of([["Ada Byron"]], [["Ada Byron"]], far_cell="ALL1001"))
