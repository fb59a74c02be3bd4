"""Runs a function in a fresh process, set up as a model worker is: OpenBLAS can only be preloaded at start."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import patch

from video_harness.models.identity import model_environment


def in_model_process(function, *arguments):
    with (
        patch.dict(os.environ, model_environment()),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        return pool.submit(function, *arguments).result()
