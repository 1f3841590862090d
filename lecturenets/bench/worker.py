"""A process that runs jobs and can be killed at any moment.

It is a plain subprocess: `multiprocessing` would import the user's script again, which needs a `__main__`
guard. A job is a generator function, and whatever it yields comes back by pickle.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from lecturenets.errors import TooLarge

OVER_TIME, OVER_MEMORY, REFUSED, FAILED = "over time", "over memory", "refused", "failed"

_POLL_SECONDS = 0.01
_START_SECONDS = 120


@dataclass(frozen=True)
class Allowance:
    """Yielded by a job: what it may spend from now on, in seconds and in bytes of further resident memory."""

    seconds: float
    bytes: int


class Stopped(Exception):
    """A job did not finish. `seconds` is how long it had run under its last allowance."""

    def __init__(self, status: str, note: str = "", seconds: float = 0) -> None:
        super().__init__(status, note, seconds)
        self.status, self.note, self.seconds = status, note, seconds


@dataclass(frozen=True)
class _Watch:
    allowance: Allowance
    resident: int
    pid: int  # on Windows, a virtual environment's python only launches the real one


class Worker:
    """Starts when it is first needed, and again after a kill. In between, its imports are paid for once."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._watched: psutil.Process | None = None
        self._inbox: SimpleQueue[Any] = SimpleQueue()

    def run(self, job: Callable[..., Iterator[Any]], *arguments: Any) -> Iterator[Any]:
        """What `job(*arguments)` yields, until it ends or passes its allowance."""
        child = self._child or self._start()
        assert child.stdin
        busy = True
        try:
            with suppress(OSError):  # A dead worker is noticed when its output ends.
                _send(child.stdin, pickle.dumps((job, arguments)))
            for message in self._messages():
                if isinstance(message, Stopped):
                    busy = False
                    raise message
                yield message
            busy = False
        finally:
            if busy:
                self.close()

    def close(self) -> None:
        if self._watched:
            with suppress(psutil.NoSuchProcess):
                for process in (*self._watched.children(recursive=True), self._watched):
                    process.kill()
        if self._child:
            self._child.kill()
            self._child.wait()
            assert self._child.stdin
            with suppress(OSError):
                self._child.stdin.close()
        self._child = self._watched = None

    def _start(self) -> subprocess.Popen[bytes]:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._inbox = SimpleQueue()
        threading.Thread(target=_receive, args=(self._child.stdout, self._inbox), daemon=True).start()
        return self._child

    def _messages(self) -> Iterator[Any]:
        since, seconds, ceiling = time.perf_counter(), float(_START_SECONDS), sys.maxsize
        while True:
            try:
                message = self._inbox.get(timeout=_POLL_SECONDS)
            except Empty:
                elapsed = time.perf_counter() - since
                if elapsed > seconds:
                    raise Stopped(OVER_TIME, seconds=seconds) from None
                if self._resident() > ceiling:
                    raise Stopped(OVER_MEMORY, seconds=elapsed) from None
                continue
            if message is StopIteration:
                return
            if message is EOFError:
                raise Stopped(FAILED, "The worker process ended without an answer.")
            if isinstance(message, _Watch):
                with suppress(psutil.NoSuchProcess):
                    self._watched = self._watched or psutil.Process(message.pid)
                since, seconds = time.perf_counter(), message.allowance.seconds
                ceiling = message.resident + message.allowance.bytes
            else:
                yield message

    def _resident(self) -> int:
        with suppress(psutil.NoSuchProcess):
            return int(self._watched.memory_info().rss) if self._watched else 0
        return 0


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _receive(pipe: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(pipe))
    inbox.put(EOFError)


def serve() -> None:
    """The worker's side: run jobs until the parent goes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes move aside, so that a library that prints cannot garble them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    inbox: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        _receive(requests, inbox)
        os._exit(0)  # even in mid-job: nobody is left to stop it

    threading.Thread(target=listen, daemon=True).start()
    while True:
        for message in _outcome(inbox.get()):
            _send(replies, message)


def _outcome(request: bytes) -> Iterator[Any]:
    process, since = psutil.Process(), time.perf_counter()
    try:
        job, arguments = pickle.loads(request)
        for message in job(*arguments):
            if isinstance(message, Allowance):
                message, since = _Watch(message, process.memory_info().rss, process.pid), time.perf_counter()
            yield message
    except TooLarge as error:
        # What follows the first sentence is advice about other commands' options.
        yield Stopped(REFUSED, str(error).split(". ")[0].removesuffix(".") + ".")
    except MemoryError:
        yield Stopped(OVER_MEMORY, seconds=time.perf_counter() - since)
    except Exception as error:
        yield Stopped(FAILED, f"{type(error).__name__}: {' '.join(str(error).split())}"[:200])
    else:
        yield StopIteration
