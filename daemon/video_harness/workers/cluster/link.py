"""The Dask client of one job. It lives in a worker process of ours, so the daemon never loads Dask."""

import functools
import threading
import time
import uuid
from dataclasses import dataclass, field
from typing import Any

from video_harness import __version__
from video_harness.core.errors import ClusterUnavailable, HarnessError, WorkerFailed
from video_harness.workers.cluster.messages import ClusterNews, ClusterTask, Exchange, without_cause

try:
    from distributed import Client, Future, KilledWorker
except ModuleNotFoundError as error:
    raise ClusterUnavailable(
        "Indexing on a cluster needs Dask. To install it, see docs/indexing.md#spread-the-work-over-several-machines."
    ) from error

from video_harness.workers.cluster.worker import Declined, analyse_task

_CONNECT_TIMEOUT_S = 5
_NEWS_WAIT_S = 0.25


@dataclass
class _Attempt:
    cluster_task: ClusterTask
    future: "Future[bytes | Declined]"
    refusals: list[Declined] = field(default_factory=list)
    allowed_workers: set[str] | None = None
    worker: str | None = None
    fraction: float = 0.0
    heard_at: float = 0.0


class _Link:
    def __init__(self, address: str) -> None:
        self._address, self._topic = address, f"video-harness-{uuid.uuid4().hex}"
        self._attempts: dict[str, _Attempt] = {}
        self._first_refusals: dict[str, Declined] = {}
        self._something_ended = threading.Event()
        try:
            self._client = Client(address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise ClusterUnavailable(
                f"The Dask scheduler at {address} cannot be reached: {error}. Give the address that `dask scheduler` "
                "printed, such as tcp://studio.local:8786."
            ) from error
        self._client.subscribe_topic(self._topic, self._hear)

    def exchange(self, request: Exchange) -> ClusterNews:
        for key in request.withdrawn:
            self._attempts.pop(key).future.release()
        for key, cluster_task in request.added.items():
            self._attempts[key] = _Attempt(cluster_task, self._submit(key, cluster_task))
        self._something_ended.wait(_NEWS_WAIT_S)
        self._something_ended.clear()
        workers, outcomes = self._workers(), {}
        for key, attempt in list(self._attempts.items()):
            if (outcome := self._outcome(key, attempt, workers, request.stall_s)) is not None:
                outcomes[key] = outcome
                self._attempts.pop(key).future.release()
        return ClusterNews(
            workers=len(workers),
            fractions={key: attempt.fraction for key, attempt in self._attempts.items()},
            outcomes=outcomes,
            warnings=[_explain(refusal) for refusal in self._first_refusals.values()],
        )

    def _submit(self, key: str, cluster_task: ClusterTask, workers: set[str] | None = None) -> "Future[Any]":
        dask_key = f"{cluster_task.task.recipe.pass_name}-{uuid.uuid4().hex}"
        future: Future[Any] = self._client.submit(
            analyse_task, cluster_task, key, self._topic, __version__, key=dask_key, workers=workers
        )
        future.add_done_callback(lambda _: self._something_ended.set())
        return future

    def _workers(self) -> set[str]:
        try:
            if self._client.status == "running":
                return set(self._client.nthreads())
        except OSError as error:
            raise self._lost() from error
        raise self._lost()

    def _outcome(self, key: str, attempt: _Attempt, workers: set[str], stall_s: float) -> bytes | HarnessError | None:
        """None while it is still under way. When a worker dies, Dask itself gives its work to another."""
        if attempt.future.done():
            if not isinstance(result := self._result(attempt.future), Declined):
                for refusal in attempt.refusals:
                    self._first_refusals.setdefault(refusal.worker, refusal)
                return result
            attempt.refusals.append(result)
            return self._offer_to_others(key, attempt, workers)
        if attempt.allowed_workers and not attempt.allowed_workers & workers:
            return self._offer_to_others(key, attempt, workers)
        if attempt.worker in workers and time.monotonic() - attempt.heard_at > stall_s:
            return WorkerFailed(
                f"The Dask worker at {attempt.worker} made no progress for {stall_s:g} s. Check the file and its "
                "drive and restart that worker, or raise stall_timeout_s in config.yaml."
            )
        return None

    def _offer_to_others(self, key: str, attempt: _Attempt, workers: set[str]) -> HarnessError | None:
        attempt.allowed_workers = workers - {refusal.worker for refusal in attempt.refusals}
        if not attempt.allowed_workers:
            return WorkerFailed(_explain(attempt.refusals[0]))
        attempt.future.release()
        attempt.future = self._submit(key, attempt.cluster_task, attempt.allowed_workers)
        return None

    def _result(self, future: "Future[bytes | Declined]") -> bytes | Declined | HarnessError:
        if future.cancelled():
            raise self._lost()
        try:
            return future.result()
        except HarnessError as error:
            return without_cause(error)
        except KilledWorker:
            return WorkerFailed("Every Dask worker that took it died. Index it without `scheduler` to see why.")
        except Exception as error:
            return WorkerFailed(
                f"The cluster reports {type(error).__name__}: {error}. Check that the scheduler and every worker "
                f"have video-harness {__version__}, and see their logs."
            )

    def _hear(self, event: tuple[float, tuple[str, str, float]]) -> None:
        key, worker, fraction = event[1]
        if attempt := self._attempts.get(key):
            attempt.heard_at, attempt.worker, attempt.fraction = time.monotonic(), worker, fraction

    def _lost(self) -> ClusterUnavailable:
        return ClusterUnavailable(
            f"The Dask scheduler at {self._address} has gone away. Start it and index again; finished files are kept."
        )


def _explain(refusal: Declined) -> str:
    return f"The Dask worker at {refusal.worker} {refusal.problem}. {refusal.remedy}"


_link_to = functools.cache(_Link)


def exchange(request: Exchange) -> ClusterNews:
    return _link_to(request.address).exchange(request)
