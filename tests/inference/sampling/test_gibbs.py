from fractions import Fraction

import pytest

import lecturenets as ln
from lecturenets.inference.sampling import gibbs


def assert_near(model, question, truth=None):
    found = ln.estimate(model, question, 10_000, "gibbs", seed=0)
    truth = ln.query(model, question).value if truth is None else truth
    assert abs(found.value - truth) < 4 * found.standard_error < 0.08


def copies(noise):
    """B copies A but for `noise`, and C is evidence about B."""
    return ln.parse(
        f"P(a) = 0.3\nP(b | a) = {1 - noise}\nP(b | ~a) = {noise}\nP(c | b) = 0.9\nP(c | ~b) = 0.2"
    )


def test_the_sprinkler_network_gives_its_published_posterior():
    assert_near("sprinkler", "P(s | w)", 0.4298)


def test_variables_that_zeros_tie_are_resampled_together():
    assert_near(copies(Fraction(0)), "P(a | c)", 0.27 / (0.27 + 0.14))


def test_an_observed_exclusive_or_does_not_split_the_chain():
    model = ln.parse("P(a) = 0.9\nP(b) = 0.4\nP(x | A, B):\n t t 0\n t f 1\n f t 1\n f f 0")
    assert_near(model, "P(a | x)", 0.54 / (0.54 + 0.04))


@pytest.mark.parametrize(
    ("model", "question"),
    [("asia", "P(+lung | +xray, +dysp)"), ("wumpus", "P(p13 | ~p11, ~p12, ~p21, ~b11, b12, b21)")],
)
def test_deterministic_variables_of_the_catalogue_do_not_stop_it(model, question):
    assert_near(model, question)


def test_chains_that_nearly_zero_entries_hold_still_are_refused():
    with pytest.raises(ln.Error, match=r"stuck.*still disagree about [AB]"):
        ln.sample(copies(Fraction(1, 10**9)), 100, "c", "gibbs", seed=0)


def test_a_trap_that_catches_every_even_start_is_refused():
    # A is surely true, but one B that starts false pulls A to false, and the other Bs follow it.
    lines = ["P(a) = 0.5"]
    for i in range(20):
        lines += [f"P(b{i} | a) = {1 - Fraction(1, 10**200)}", f"P(b{i} | ~a) = 1e-9"]
        lines += [f"P(c{i} | b{i}) = 0.9", f"P(c{i} | ~b{i}) = 0.2"]
    with pytest.raises(ln.Error, match="still disagree about A"):
        ln.sample(ln.parse("\n".join(lines)), 10, ", ".join(f"c{i}" for i in range(20)), "gibbs", seed=0)


def trap(prior, sign):
    """A needs all 30 Bs, which no chain finds by chance. The Cs say nothing, and D is a sign of A."""
    lines = [f"P(a) = {prior}", "P(d | a) = 0.5", f"P(d | ~a) = {sign}"]
    for i in range(30):
        lines += [f"P(b{i} | a) = 0.9999999", f"P(b{i} | ~a) = 0.5"]
        lines += [f"P(c{i} | b{i}) = 0.5", f"P(c{i} | ~b{i}) = 0.5"]
    return ln.parse("\n".join(lines)), ", ".join(["d", *(f"c{i}" for i in range(30))])


def test_likely_worlds_that_even_starts_miss_are_noticed_without_exact_marginals(monkeypatch):
    monkeypatch.setattr(gibbs, "_LAST_WINDOW", 64)
    model, evidence = trap(0.15, 0.5)
    with pytest.raises(ln.Error, match="still disagree about A"):
        ln.sample(model, 1000, f"{evidence}, b0 or b1", "gibbs", seed=0)


def test_chains_that_all_miss_a_small_share_of_the_posterior_are_refused():
    # P(a | evidence) is 0.02, and the prior is too small for likelihood weighting to draw it.
    model, evidence = trap("1e-8", "2.45e-7")
    with pytest.raises(ln.Error, match="far from the exact posterior of A"):
        ln.sample(model, 10_000, evidence, "gibbs", seed=0)


def test_too_many_tied_variables_are_refused():
    lines = ["P(x0) = 0.5"]
    for i in range(1, 30):
        lines += [f"P(x{i} | x{i - 1}) = 0", f"P(x{i} | ~x{i - 1}) = 0.5"]
    with pytest.raises(ln.Error, match="could get stuck: zeros in the tables tie X0, X1"):
        ln.sample(ln.parse("\n".join(lines)), 10, "~x29", "gibbs")


@pytest.mark.parametrize("leak", [0, 0.01])
@pytest.mark.parametrize("evidence", ["effect", "~effect", "report", "effect, c2, ~c3"])
def test_a_large_noisy_or_is_resampled_from_running_sums(leak, evidence):
    causes = ", ".join(f"C{i}: 0.{i % 9 + 1}" for i in range(1, 13))
    lines = [f"P(c{i}) = 0.1" for i in range(1, 13)] + [f"Effect = noisy_or({causes}, leak: {leak})"]
    model = ln.parse("\n".join([*lines, "P(report | effect) = 0.9", "P(report | ~effect) = 0.3"]))
    assert_near(model, f"P(c7 | {evidence})")


def test_causes_that_depend_on_each_other_or_have_two_effects_are_resampled_rightly():
    lines = [f"P(c{i}) = 0.1" for i in range(2, 15)] + ["P(c1 | c2) = 0.8", "P(c1 | ~c2) = 0.1"]
    for effect, causes in (("X", range(1, 12)), ("Y", range(4, 15))):
        lines.append(f"{effect} = noisy_or({', '.join(f'C{i}: 0.{i % 9 + 1}' for i in causes)})")
    model = ln.parse("\n".join(lines))
    found = ln.estimate(model, "P(C1, C2, C7, C14 | x, y)", 20_000, "gibbs", seed=0)
    for cell, truth in ln.query(model, "P(C1, C2, C7, C14 | x, y)").value.items():
        assert abs(found.value[cell] - truth) < 4 * found.standard_error[cell] < 0.04


def test_chains_pass_between_the_rare_causes_of_an_effect():
    model = ln.models.noisy_or.model(100, priors=1e-9, strengths=[0.99, *[0.01] * 99])
    assert_near(model, "P(cause1 | effect)", 0.5)


def test_a_cause_that_never_fails_is_absent_when_its_effect_is():
    model = ln.models.noisy_or.model(12, priors=0.5, strengths=[1, *[0.2] * 11])
    assert set(ln.sample(model, 300, "~effect", "gibbs", seed=0).Cause1) == {"false"}


def test_the_work_is_checked_before_it_starts(monkeypatch):
    monkeypatch.setattr(gibbs, "MAX_WORK", 10**4)
    with pytest.raises(ln.TooLarge, match="table lookups"):
        ln.sample("sprinkler", 10**6, "w", "gibbs")
