"""Time a method on a workload with pytest-benchmark, and check what it answered."""

from typing import Any

from lecturenets.bench.measuring import TOLERANCE, Measurement, compare, numbers_of
from lecturenets.bench.methods import Ask, Method
from lecturenets.bench.workloads import Workload
from lecturenets.limits import DEFAULT_LIMITS

_ROUNDS = 5


def timed(benchmark: Any, method: Method, workload: Workload, *, group: str) -> Measurement:
    """Each round has a freshly loaded model, so that nothing is remembered from the last."""

    def setup() -> tuple[tuple[Ask], dict[str, Any]]:
        return (method.prepare(workload.load(), DEFAULT_LIMITS),), {}

    def ask_all(ask: Ask) -> list[Any]:
        return [ask(question) for question in workload.questions]

    benchmark.group = group
    answers = benchmark.pedantic(ask_all, setup=setup, rounds=_ROUNDS, warmup_rounds=1)
    return Measurement(method.name, answers=[numbers_of(method, answer) for answer in answers])


def check(result: Measurement, witness: Method, workload: Workload, tolerance: float = TOLERANCE) -> None:
    ask = witness.prepare(workload.load(), DEFAULT_LIMITS)
    answers = [numbers_of(witness, ask(question)) for question in workload.questions]
    compare(workload, [result, Measurement(witness.name, answers=answers)], tolerance)
