import pytest

from tests.support import run


@pytest.mark.parametrize(
    ("name", "start", "options"),
    [
        ("tables.PNG", b"\x89PNG", []),
        ("bars.svg", b"<?xml", ["--given", "j, m"]),
        ("tree.pdf", b"%PDF", ["--tree", "P(b | a)"]),
    ],
)
def test_the_extension_chooses_the_format_and_the_same_picture_is_the_same_file(
    tmp_path, name, start, options
):
    for folder in ("first", "second"):
        assert run("draw", "burglary", "--out", tmp_path / folder / name, *options).exit_code == 0
    assert (tmp_path / "first" / name).read_bytes().startswith(start)
    assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("model.bn", [], ".png, .svg or .pdf"),
        ("old.png", ["--given", "j, nobody"], "nobody"),
        ("old.png", ["--show", "all"], "tables, bars or graph"),
        ("old.png", ["--tree", "P(b)", "--given", "j"], "Put the evidence in its question"),
        ("old.png", ["--tree", "blanket(A)"], "Only a probability"),
    ],
)
def test_bad_input_leaves_an_existing_file_alone(tmp_path, name, options, message):
    (tmp_path / name).write_text("kept")
    result = run("draw", "burglary", "--out", tmp_path / name, *options)
    assert result.exit_code == 2
    assert message in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]
