import hashlib
import json

import pytest

from tests.ollama import StandInOllama


@pytest.fixture
def ollama(monkeypatch):
    """A fast captioner whose words depend on the picture, so that a wrong frame shows."""
    with StandInOllama() as server:
        server.answer = lambda body: json.dumps(
            {"description": f"A picture {hashlib.sha256(body['images'][0].encode()).hexdigest()[:8]}."}
        )
        monkeypatch.setenv("OLLAMA_HOST", server.host)
        yield server
