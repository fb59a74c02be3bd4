import shutil

import pytest

from tests.harness import Harness
from tests.ollama import StandInOllama


@pytest.fixture(scope="package")
def ollama():
    with StandInOllama() as server:
        yield server


@pytest.fixture(scope="package")
def harness(tmp_path_factory, indexed_reel, ollama):
    """One daemon serves all these tests. Its home has the reel's sidecar."""
    harness = Harness(tmp_path_factory.mktemp("home"))
    harness.configure(passes="[picture]")
    shutil.copytree(indexed_reel[1], harness.home / "describe")
    yield harness
    harness.stop()
