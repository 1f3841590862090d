import json
import os
import subprocess
import sys

import pytest

from tests.support import DATA, run


def process(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


def test_query_prints_json():
    found = json.loads(run("query", "holiday", "P(d | p)", "--json").stdout)
    assert (found["question"], found["value"], found["fraction"]) == (
        "P(Disease=true | Positive=true)",
        1 / 102,
        "1/102",
    )
    table = json.loads(run("query", "dentist", "P(Cavity | toothache, catch)", "--json").stdout)
    assert table["fraction"] == {"true": "27/31", "false": "4/31"}
    assert json.loads(run("query", "burglary", "blanket(J)", "--json").stdout)["value"] == ["Alarm"]


@pytest.mark.parametrize(("written", "status"), [("0.284", 0), ("0.3", 1), ("0.5", 1), ("dunno", 1)])
def test_check_exits_with_1_unless_every_claim_is_correct(written, status):
    result = run("check", "burglary", "P(b) = 0.001", f"P(b | j, m) = {written}", "--json")
    assert result.exit_code == status
    first, _ = json.loads(result.stdout)
    assert first.keys() >= {"claim", "grade", "mistakes", "message", "engines"}
    assert (first["claim"], first["engines"]) == ("P(b) = 0.001", ["enumeration", "elimination", "pgmpy"])


def test_the_example_sheets():
    right = run("check", "burglary", "--file", DATA / "sheets" / "burglary.txt")
    assert right.exit_code == 0
    assert right.stdout.startswith("1a  correct")
    assert right.stdout.endswith("enumeration, elimination and pgmpy agree.\n")
    faulty = run("check", "burglary", "--file", DATA / "sheets" / "burglary_mistakes.txt", "--json")
    assert [verdict["grade"] for verdict in json.loads(faulty.stdout)] == ["wrong", "wrong", "close", "wrong"]


def test_a_bad_line_is_named_and_loses_none_of_the_others():
    result = run(
        "check", "burglary", "--file", "-", "--json", input="P(b) = 0.001\n\nP(x) = 0.5\nP(e) = 0.002"
    )
    assert result.exit_code == 2
    assert [verdict["grade"] for verdict in json.loads(result.stdout)] == ["correct", "unreadable", "correct"]
    assert result.stderr.startswith("input:3: There is no variable")


@pytest.mark.parametrize(
    "arguments",
    [
        ["query", "nope", "P(b)"],
        ["query", "burglary", "P(b"],
        ["query", "burglary", "P(b)", "--engine", "magic"],
        ["query", "wumpus:1000000", "P(p11)"],
        ["query", "sprinkler", "P(c | ~s, ~r, w)"],
        ["check", "burglary"],
        ["check", "burglary", "P(x) = 1"],
        ["check", "burglary", "--file", "missing.txt"],
        ["convert", "burglary", "model.docx"],
    ],
)
def test_bad_input_is_one_message_and_status_2(arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.strip()


def test_models_and_show():
    assert "wumpus[:SIZE]" in run("models").stdout
    shown = run("show", "burglary").stdout
    assert all(part in shown for part in ("John and Mary", "false true   0.29", "P(B | j, m)", "Russell"))


def test_convert_keeps_the_answers(tmp_path):
    assert run("convert", "burglary", tmp_path / "a.bif").exit_code == 0
    assert run("convert", tmp_path / "a.bif", tmp_path / "b.bn").exit_code == 0
    assert "592242590/2084100239" in run("query", tmp_path / "b.bn", "P(b | j, m)").stdout


def test_output_survives_an_ascii_console():
    result = process("-m", "lecturenets", "query", "holiday", "P(d | p)", PYTHONIOENCODING="ascii")
    assert (result.stdout.strip(), result.stderr) == (
        "P(Disease=true | Positive=true) = 1/102 ~= 0.00980392",
        "",
    )


def test_heavy_libraries_load_only_when_needed_and_silently():
    script = """
import sys, lecturenets as ln
ln.check("burglary", "P(b | j) = 0.5", engines="enumeration,elimination")
print(sorted({"pgmpy", "pandas", "matplotlib", "networkx"} & sys.modules.keys()))
ln.check("burglary", "P(b | j) = 0.5")
"""
    result = process("-c", script)
    assert (result.stdout, result.stderr) == ("[]\n", "")
