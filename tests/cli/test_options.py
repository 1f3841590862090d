import pytest

from tests.support import run

MODEL = "P(a) = 0.5\n"


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["explain", "{source}", "P(a)", "--format", "text", "--out"], "source.bn"),
        (["explain", "{source}", "P(a)", "--out"], "link.txt"),
        (["convert", "{source}"], "source.bn"),
        (["fit", "{source}", "data.csv", "--out"], "source.bn"),
        (["draw", "{source}", "--out"], "link.png"),
        (["sample", "{source}", "--out"], "link.csv"),
        (["sample", "{source}", "--question", "P(a)", "--plot"], "link.png"),
        (["wumpus", "{source}", "--plot"], "link.png"),
    ],
)
def test_no_output_replaces_the_input(tmp_path, arguments, name):
    source, out = tmp_path / "source.bn", tmp_path / name
    source.write_text(MODEL)
    if out != source:
        out.hardlink_to(source)
    result = run(*(argument.format(source=source) for argument in arguments), str(out))
    assert result.exit_code == 2
    assert "would overwrite the input" in result.stderr
    assert out.read_text() == source.read_text() == MODEL


@pytest.mark.parametrize("limit", ["--max-memory=nan", "--max-memory=0", "--max-terms=-1"])
def test_a_limit_must_be_above_zero(limit):
    result = run("query", "burglary", "P(b)", limit)
    assert result.exit_code == 2
    assert "is not above 0" in result.stderr


def test_a_limit_may_be_as_high_as_you_like():
    assert "0.001" in run("query", "burglary", "P(b)", "--max-memory=inf").stdout
