import json

import pytest

from tests.support import DATA, run


def test_the_grid_has_the_top_row_first():
    rows = [line.split() for line in run("wumpus").stdout.splitlines()]
    assert rows[3:7] == [
        ["3", "0.310", "0.200", "0.200", "0.200"],
        ["2", "B", "0.862", "0.200", "0.200"],
        ["1", ".", "B", "0.310", "0.200"],
        ["1", "2", "3", "4"],
    ]


def test_json_names_squares_by_column_and_row():
    found = json.loads(run("wumpus", "--json", "--pit-prior", "0.5", "--method", "fringe").stdout)
    # With a prior of 1/2, the five configurations that fit are equally likely.
    assert (found["pits"]["1,3"], found["pits"]["2,2"], len(found["pits"])) == (0.6, 0.8, 16)
    assert (found["safest"][0], found["safest_steps"], found["terms"]) == ("1,4", ["1,3", "3,1"], 24)


@pytest.mark.parametrize("path", sorted((DATA / "maps").iterdir()), ids=lambda path: path.name)
def test_both_methods_agree_on_the_example_maps(path):
    first, second = (
        json.loads(run("wumpus", path, "--json", "--method", m).stdout) for m in ("elimination", "fringe")
    )
    assert first["pits"] == pytest.approx(second["pits"])
    assert first["safest"] == second["safest"]


@pytest.mark.parametrize(
    ("encoding", "options"), [("utf-16", []), ("cp1252", []), ("mac_roman", ["--encoding", "mac_roman"])]
)
def test_a_map_is_read_in_its_encoding(tmp_path, encoding, options):
    (tmp_path / "cave.txt").write_text("# Höhle\n…B?", encoding)
    assert json.loads(run("wumpus", tmp_path / "cave.txt", "--json", *options).stdout)["pits"]["5,1"] == 1


def test_plot_writes_a_heat_map_beside_the_output(tmp_path):
    assert json.loads(run("wumpus", "--json", "--plot", tmp_path / "cave.png").stdout)["safest"]
    assert (tmp_path / "cave.png").read_bytes().startswith(b"\x89PNG")


def test_an_impossible_map_is_bad_input(tmp_path):
    (tmp_path / "cave.txt").write_text(". B .")
    result = run("wumpus", tmp_path / "cave.txt")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Square 2,1" in result.stderr


@pytest.mark.parametrize("prior", ["1/8", "12.5%", ".125"])
def test_the_pit_prior_is_read_as_an_answer_is(prior):
    assert json.loads(run("wumpus", "--pit-prior", prior, "--json").stdout)["pits"]["4,4"] == 0.125
