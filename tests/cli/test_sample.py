import csv
import io
import json

import pytest

import lecturenets as ln
from tests.support import run


def test_the_csv_holds_the_same_samples_as_the_data_frame():
    result = run("sample", "sprinkler", "-n", 70_000, "--given", "w", "--method", "likelihood", "--seed", 5)
    header, *rows = csv.reader(io.StringIO(result.stdout))
    frame = ln.sample("sprinkler", 70_000, "w", "likelihood", 5)
    assert header == list(frame)
    assert [row[2] for row in rows] == frame.Rain.tolist()
    assert max(abs(frame.weight - [float(row[4]) for row in rows])) < 1e-12


def test_names_are_no_formulas_in_the_csv_and_fit_reads_them_back(tmp_path):
    model, data, fitted = tmp_path / "m.bn", tmp_path / "m.csv", tmp_path / "fitted.bn"
    model.write_text(
        'B: +b, -b\n"=Sum": "@x", "a,b", "é"\nP(B) = 0.3, 0.7\n'
        'P("=Sum" | B=+b) = 0.2, 0.3, 0.5\nP("=Sum" | B=-b) = 0.6, 0.3, 0.1\n',
        encoding="utf-8",
    )
    assert run("sample", model, "--seed", 0, "--out", data).exit_code == 0
    cells = {cell for row in csv.reader(data.read_text("utf-8").splitlines()) for cell in row}
    assert len(cells) == 7 and not any(cell[0] in "=+-@" for cell in cells)
    assert run("fit", model, data, "--out", fitted).exit_code == 0
    assert ln.posterior(fitted, "B") == pytest.approx({"+b": 0.3, "-b": 0.7}, abs=0.02)
    row = ln.posterior(fitted, "=Sum", {"B": "-b"})
    assert row == pytest.approx({"@x": 0.6, "a,b": 0.3, "é": 0.1}, abs=0.03)


def test_an_estimate_is_printed_beside_the_exact_value():
    result = run("sample", "sprinkler", "--question", "P(r | w)", "--seed", 0)
    assert "±" in result.stdout and "509/719" in result.stdout and "likelihood weighting" in result.stdout


def test_an_estimate_can_be_json():
    found = json.loads(run("sample", "sprinkler", "--question", "P(R | w)", "--seed", 0, "--json").stdout)
    assert found["exact"]["true"] == pytest.approx(509 / 719)
    assert abs(found["value"]["true"] - 509 / 719) < 4 * found["standard_error"]["true"]


def test_the_convergence_is_plotted(tmp_path):
    assert run("sample", "sprinkler", "--question", "P(w)", "--plot", tmp_path / "w.png").exit_code == 0
    assert (tmp_path / "w.png").read_bytes().startswith(b"\x89PNG")


def test_a_failure_leaves_an_earlier_file_whole(tmp_path):
    (out := tmp_path / "old.csv").write_text("old")
    result = run("sample", "sprinkler", "--given", "w, ~s, ~r", "--out", out)
    assert (result.exit_code, out.read_text()) == (2, "old")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--plot", "a.png"], "Add a question"),
        (["--out", "a.xlsx"], "ends in .csv"),
        (["--question", "P(r)", "--given", "w"], "after its bar"),
        (["--question", "P(r)", "--out", "a.csv"], "Leave one"),
        (["--question", "P(r)", "--plot", "a.doc"], "cannot hold a picture"),
        (["-n", "0"], "whole number from 1"),
    ],
)
def test_options_that_do_not_fit_are_explained(arguments, message):
    result = run("sample", "sprinkler", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
