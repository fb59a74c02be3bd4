"""Loads the models that a search needs while the daemon that was started for it is still importing its own code."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from video_harness.core.errors import HarnessError
from video_harness.core.settings import load_settings
from video_harness.home import Home
from video_harness.models.identity import memory_ceiling_bytes
from video_harness.models.loading import ModelSpec
from video_harness.models.sentences.spec import SentenceEncoderSpec
from video_harness.models.specs import TextEncoderSpec
from video_harness.workers.process import Limits, Worker
from video_harness.workers.tasks import Task
from video_harness.workers.toolkit import Toolkit

SEARCHING_OPERATIONS = ("search", "searches_run", "clip_search_visual", "cut", "timeline_cut_from_visual", "open_page")


class LoadQueryEncoders(Task[None], frozen=True):
    """Only those that are already downloaded. One that fails is tried again by the search, which says why."""

    def perform(self, toolkit: Toolkit) -> None:
        def load(spec: ModelSpec[Any]) -> None:
            if spec.download and toolkit.models.shelf().find(spec.download):
                toolkit.models.get(spec)

        # The sentence encoder's tokenizer takes longest, and lets go of the GIL. MLX must stay on this thread.
        with ThreadPoolExecutor(1) as beside:
            beside.submit(load, SentenceEncoderSpec())
            load(TextEncoderSpec())


def give_head_start(worker: Worker, home: Home) -> None:
    def load() -> None:
        with suppress(HarnessError):  # The search will meet the same fault, and has someone to tell.
            settings = load_settings(home)
            limits = Limits(memory_ceiling_bytes(settings), settings.stall_timeout_s)
            worker.run(LoadQueryEncoders(settings=settings), limits, on_progress=lambda _: None)

    threading.Thread(target=load, name="head start", daemon=True).start()
