from dataclasses import replace

import pytest

from benchmarks.peers import report
from benchmarks.peers.racing import Race, ratio
from benchmarks.peers.tables import TABLES
from lecturenets.bench import workloads
from lecturenets.bench.measuring import Measurement

TABLE = replace(TABLES["wumpus"], peers=TABLES["first-call"].peers)
LATE = Measurement("late", "over time", at_least=10)
GREEDY = Measurement("greedy", "over memory", at_least=0.1)
BROKEN = Measurement("broken", "failed")


def took(seconds):
    return Measurement(f"took {seconds}", times=[seconds])


def race(ours, *peers, side=3):
    return Race(workloads.cave(side), ours, list(peers))


@pytest.mark.parametrize(
    ("peers", "value", "is_bound"),
    [
        ((took(8), took(6), LATE), 3, False),
        ((GREEDY, took(8), BROKEN), 4, False),
        ((GREEDY, LATE, BROKEN), 5, True),
    ],
)
def test_the_ratio_is_against_the_fastest_peer_that_finished_or_else_a_bound(peers, value, is_bound):
    found = ratio(TABLE, TABLE.targets[0], race(took(2), *peers))
    assert (found.value, found.is_bound) == (value, is_bound)


def test_the_summary_sets_mean_and_worst_beside_the_targets():
    (text,) = report.summary(
        TABLE, [race(took(1), took(4), LATE, LATE), race(took(1), took(16), LATE, LATE, side=4)]
    )
    assert text == (
        "geometric mean 8.00x, worst 4.00x (wumpus:3); must reach 6x, none below 3x: met; goal 20x: NOT met"
    )


def test_a_workload_that_we_did_not_answer_misses_every_target():
    (text,) = report.summary(TABLE, [race(took(1), took(99), LATE, LATE), race(LATE, *[BROKEN] * 3, side=4)])
    assert text.count("NOT met") == 2
