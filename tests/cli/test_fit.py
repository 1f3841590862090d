import csv
from fractions import Fraction

import pytest

import lecturenets as ln
from tests.support import DATA, run

GRAPH, ROWS = DATA / "fit" / "commute.bn", DATA / "fit" / "commute.csv"


def test_the_printed_model_reads_back_with_the_ratios_of_the_counts():
    late = [row[3] for row in csv.reader(ROWS.read_text().splitlines()) if row[1:3] == ["yes", "no"]]
    model = ln.parse(run("fit", GRAPH, ROWS).stdout)
    assert ln.query(model, "P(late | traffic, ~overslept)").fraction == Fraction(late.count("yes"), len(late))


@pytest.mark.parametrize("name", ["model.bn", "model.bif"])
def test_the_model_is_saved_and_notes_go_to_standard_error(tmp_path, name):
    (tmp_path / "rows.csv").write_text("Погода,Late\nснег,1\nдождь,0\nдождь,\n", encoding="cp1251")
    (tmp_path / "graph.bn").write_text("Погода -> Late", encoding="cp1251")
    options = ["--encoding", "cp1251", "--smoothing", "0.5", "--skip-incomplete", "--out", tmp_path / name]
    result = run("fit", tmp_path / "graph.bn", tmp_path / "rows.csv", *options)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Left out 1 of 3 rows" in result.stderr
    assert ln.query(tmp_path / name, "P(late | снег)").fraction == Fraction(3, 4)


def test_the_graph_is_not_overwritten(tmp_path):
    graph = tmp_path / "graph.bn"
    graph.write_text("Traffic -> Late")
    assert run("fit", graph, ROWS, "--out", graph).exit_code == 2
    assert graph.read_text() == "Traffic -> Late"
