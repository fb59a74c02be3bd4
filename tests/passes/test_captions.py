"""The captions pass, with a captioner that takes several frames at once, as one on a GPU does."""

import hashlib
import json

from video_harness.models.captioning.ollama_captioner import OllamaCaptioner


def test_each_moment_gets_the_same_caption_in_a_batch_as_alone(harness, reel, ollama, monkeypatch):
    def captions():
        (file,) = harness.json("index", reel, "--passes", "picture,captions", "--force")
        records = harness.records(file["media_id"], "caption")
        return {(each["source_in"], each["source_out"], each["description"]) for each in records}

    ollama.answer = lambda body: json.dumps({"description": hashlib.sha256(body["images"][0].encode()).hexdigest()})
    alone = captions()
    monkeypatch.setattr(OllamaCaptioner, "frames_at_once", len(alone) - 1)
    assert len(alone) > 2
    assert captions() == alone
    assert len(ollama.generations) == 2 * len(alone)
