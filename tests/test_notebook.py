import nbformat
from nbclient import NotebookClient

from tests.support import DATA


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_the_notebook_is_stored_without_outputs():
    cells = code_cells(nbformat.read(DATA / "lectures.ipynb", 4))
    assert {(len(cell.outputs), cell.execution_count) for cell in cells} == {(0, None)}


def test_the_notebook_runs_and_every_result_shows_itself(tmp_path):
    notebook = nbformat.read(DATA / "lectures.ipynb", 4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    listing, *cells, sampling = code_cells(notebook)
    assert "burglary" in listing.outputs[0].text
    for cell in cells:
        assert ("image/png" if "ln.draw" in cell.source else "text/html") in cell.outputs[-1].data, (
            cell.source
        )
    pages = "".join(cell.outputs[-1].data.get("text/html", "") for cell in cells)
    assert all(number in pages for number in ("1/102", "27/31", "0.862", "0.284172", "0.012"))
    estimate = next(line for line in sampling.outputs[-1].data["text/plain"].splitlines() if "true" in line)
    assert abs(float(estimate.split()[1]) - 0.284) < 0.05
