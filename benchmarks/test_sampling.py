"""Prior sampling of 100,000 rows, against pyAgrum's BNDatabaseGenerator."""

import pytest

import lecturenets as ln

_NETWORKS = ["bnlearn:asia", "bnlearn:child", "bnlearn:alarm"]
_ROUNDS = 5


@pytest.fixture
def rows(benchmark):
    return 5_000 if benchmark.disabled else 100_000


def check(model, frame, rows):
    """Each state's share is within five standard errors of its exact marginal."""
    assert len(frame) == rows
    for name, marginal in ln.marginals(model).items():
        shares = frame[name].value_counts(normalize=True)

        assert {state: shares.get(state, 0) for state in marginal} == pytest.approx(
            marginal, abs=2.5 / rows**0.5
        )


@pytest.mark.parametrize("network", _NETWORKS)
def test_lecturenets(benchmark, rows, network):
    """The time includes building the DataFrame."""
    model = ln.load(network)
    benchmark.group = f"sampling {network}"
    frame = benchmark.pedantic(lambda: ln.sample(model, rows, seed=0), rounds=_ROUNDS, warmup_rounds=1)
    check(model, frame, rows)


@pytest.mark.parametrize("network", _NETWORKS)
def test_pyagrum(benchmark, rows, tmp_path, network):
    """The time is for drawing alone, without the DataFrame."""
    gum = pytest.importorskip("pyagrum")
    model = ln.load(network)
    ln.save(model, tmp_path / "network.xmlbif")
    peer = gum.BayesNet()
    peer.loadBIFXML(str(tmp_path / "network.xmlbif"))
    gum.initRandom(1)
    generator = gum.BNDatabaseGenerator(peer)
    benchmark.group = f"sampling {network}"
    benchmark.pedantic(generator.drawSamples, (rows,), rounds=_ROUNDS, warmup_rounds=1)
    check(model, generator.to_pandas(), rows)
