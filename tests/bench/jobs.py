"""Jobs and methods that misbehave on purpose. They stand apart because a worker must import them."""

import os
import time

from lecturenets.bench.methods import ELIMINATION
from lecturenets.bench.worker import Allowance
from lecturenets.errors import TooLarge


def pid():
    print("noise on standard output", flush=True)
    yield os.getpid()


def spin():
    yield Allowance(0.1, 2**30)
    yield os.getpid()
    sum(range(10**12))  # one call in C, which no signal handler or thread can interrupt


def hoard():
    yield Allowance(30, 2**24)
    held = b"x" * 2**27
    time.sleep(30)
    yield len(held)


def die():
    yield 1
    os._exit(9)


def complain(too_large):
    yield 1
    raise TooLarge("It would need 5 cells. Raise --max-memory.") if too_large else KeyError("lost")


def skewed(model, limits):
    ask = ELIMINATION.prepare(model, limits)
    return lambda question: {state: p + 1e-6 for state, p in ask(question).items()}


def slow_from_five(model, limits):
    ask = ELIMINATION.prepare(model, limits)
    slow = "X5" in model.index
    return lambda question: time.sleep(60 * slow) or ask(question)


def holding_a_megabyte(model, limits):
    ask = ELIMINATION.prepare(model, limits)
    return lambda question: bytes(10**6) and ask(question)
