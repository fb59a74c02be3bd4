"""The daemon's workers. Each is started when a task needs it, and ends when it has been idle for a while."""

from collections.abc import Iterator

from video_harness.core.blas import ONE_BLAS_THREAD
from video_harness.home import Home
from video_harness.models.identity import model_environment
from video_harness.workers.process import Worker
from video_harness.workers.right_of_way import RightOfWay

_BACKGROUND_NICENESS = 10
_PREVIEW_NICENESS = 2


class WorkerPool:
    def __init__(self, home: Home) -> None:
        # The index worker lingers briefly, so that files which arrive one by one share one loaded model.
        self.index = Worker("index", home, niceness=_BACKGROUND_NICENESS, idle_exit_s=5)
        self.interactive = Worker("interactive", home, niceness=0, idle_exit_s=600, environment=ONE_BLAS_THREAD.copy)
        self.model = Worker(
            "model", home, niceness=_BACKGROUND_NICENESS, idle_exit_s=120, environment=model_environment
        )
        self.preview = Worker("preview", home, niceness=_PREVIEW_NICENESS, idle_exit_s=120)
        self.render = Worker("render", home, niceness=_PREVIEW_NICENESS, idle_exit_s=5)
        self.match = Worker("match", home, niceness=_PREVIEW_NICENESS, idle_exit_s=5)
        self.download = Worker("download", home, niceness=0, idle_exit_s=5)
        self.right_of_way = RightOfWay([self.index, self.model, self.render, self.match])

    def __iter__(self) -> Iterator[Worker]:
        return iter((self.index, self.interactive, self.model, self.preview, self.render, self.match, self.download))

    def close(self) -> None:
        for worker in self:
            worker.close()
