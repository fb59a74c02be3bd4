import os
import socket
from pathlib import Path

import pytest

SHARED_MEDIA = Path(__file__).resolve().parents[2] / "shared" / "media"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has a home of its own, and an Ollama address at which nothing answers."""
    path = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("VIDEO_HARNESS_HOME", str(path))
    monkeypatch.delenv("VIDEO_HARNESS_CAPTIONER", raising=False)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{reserved.getsockname()[1]}")
        yield path


def skip_outside_ci(reason):
    if os.environ.get("VIDEO_HARNESS_NO_SKIPS"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared_media():
    if not SHARED_MEDIA.is_dir():
        skip_outside_ci("needs the labelled footage in ../shared/media")
    return SHARED_MEDIA
