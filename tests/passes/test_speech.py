import shutil
from importlib.util import find_spec

import numpy as np
import pytest

from tests.conftest import skip_outside_ci
from tests.harness import eventually
from tests.speech import RATE_HZ, spoken, tone, track, tune, write_clip, write_wav
from video_harness.core.errors import ModelError
from video_harness.models.identity import SMALL_SPEECH_MODEL, TINY_SPEECH_MODEL
from video_harness.models.specs import MlxCaptionerSpec, WhisperSpec
from video_harness.models.speech.heard import RATE_HZ as MODEL_RATE_HZ
from video_harness.models.speech.heard import HeardWord, Stretch
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.records import Sentence
from video_harness.workers.analysis import analyse
from video_harness.workers.toolkit import Toolkit

BEACH, DOOR = "We walked along the beach at sunset.", "Please remember to lock the door."


@pytest.fixture(scope="module")
def say():
    if not shutil.which("espeak-ng") or not find_spec("mlx_audio"):
        skip_outside_ci("needs espeak-ng and mlx-audio")
    return spoken


class OneWordToolkit(Toolkit):
    """Its Whisper hears one word at the start of whatever it is given."""

    hearings = 0

    def __init__(self, **options):
        super().__init__(**options)
        self.models.get = lambda spec: self

    def encode(self, samples):
        assert len(samples) <= 30 * MODEL_RATE_HZ
        self.hearings += 1

    def languages_in(self, encoded, samples=None):
        return {"en": 1.0}

    def words_in(self, encoded, language, terms):
        return [HeardWord(" Word.", Stretch(0.3, 0.6), 0.9, "en")]


def sentences_in(folder, media_id):
    return read_sidecar(sidecar_path(folder, media_id)).current("speech").all(Sentence)


def hear(task, toolkit):
    while not analyse(task, toolkit):
        pass
    return sentences_in(task.sidecar_folder, task.media_id)


@pytest.mark.real_processes
def test_each_track_is_transcribed_in_its_frames_and_language(harness, say, tmp_path):
    english, german = say(BEACH), say("Guten Morgen, ich möchte heute mit dem Zug nach Berlin fahren.", "de")
    tracks = track(9, (1, english)), track(9, (4, 0.05 * german))
    (file,) = harness.json("index", write_clip(tmp_path / "a.mov", *tracks, sound_start_s=0.6), "--passes", "speech")
    first, *others = sentences_in(harness.home / "describe", file["media_id"])
    assert (first.text, first.language) == (BEACH, "en")
    assert [word.text for word in first.words] == BEACH.split()
    assert first.source_in / 25 == pytest.approx(1.6, abs=0.3)
    assert first.source_out / 25 == pytest.approx(1.6 + len(english) / RATE_HZ, abs=0.3)
    assert others[0].language == "de"
    assert others[0].source_in / 25 == pytest.approx(4.6, abs=0.3)


@pytest.mark.real_processes
def test_a_change_of_language_between_sentences_is_followed(harness, say, tmp_path):
    spanish = say("Buenos días, mi familia vive en una casa grande cerca de la ciudad.", "es")
    path = write_wav(tmp_path / "ZOOM0001.wav", track(13, (0.5, say(BEACH)), (4, spanish), (9.5, say(DOOR))))
    (file,) = harness.json("index", path, "--passes", "speech")
    first, *answer, last = sentences_in(harness.home / "describe", file["media_id"])
    assert [(each.words[-1].text, each.language) for each in (first, last)] == [("sunset.", "en"), ("door.", "en")]
    assert {each.language for each in answer} == {"es"}
    assert "mi familia vive" in " ".join(each.text for each in answer).lower()
    assert answer[0].source_in / 25 == pytest.approx(4, abs=0.3)


def test_no_model_is_loaded_for_silence_tones_noise_or_music(task_for, tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 10 * RATE_HZ)
    path = write_wav(tmp_path / "a.wav", track(80, (35, tone(10, 1000)), (50, noise), (65, tune(15))))
    toolkit = Toolkit()
    assert hear(task_for(path, "speech"), toolkit) == []
    assert toolkit.footprint().models == ()


def test_sound_that_cannot_be_decoded_does_not_pass_for_silence(harness, tmp_path):
    whole, broken = write_clip(tmp_path / "A001.MOV", tone(1, 300)), tmp_path / "A002.MOV"
    broken.write_bytes(whole.read_bytes().replace(b"sowt", b"ac-3"))
    first, second = harness.json("index", whole, broken, "--passes", "speech")
    assert first["warnings"] == []
    assert "cannot be decoded, so what is said there is not searched" in second["warnings"][0]


def test_stereo_in_opposite_phase_is_heard_once(task_for, say, tmp_path):
    left, toolkit = track(5, (2, say(DOOR))), OneWordToolkit()
    (sentence,) = hear(task_for(write_wav(tmp_path / "a.wav", left, -left), "speech"), toolkit)
    assert sentence.source_in == pytest.approx(50, abs=5)
    assert toolkit.hearings == 1


def test_a_reply_on_one_side_of_a_stereo_pair_is_heard(task_for, say, tmp_path):
    both = track(9, (1, say(DOOR)))
    path = write_wav(tmp_path / "a.wav", both, both + track(9, (6, 0.1 * say(BEACH))))
    sentences = hear(task_for(path, "speech"), OneWordToolkit())
    assert [sentence.source_in / 25 for sentence in sentences] == pytest.approx([1, 6], abs=0.3)


def test_faint_speech_after_a_clapperboard_is_heard(task_for, say, tmp_path):
    clap = np.random.default_rng(0).normal(0, 0.5, 600)
    path = write_wav(tmp_path / "a.wav", track(6, (1, clap), (3, 0.003 * say(BEACH))))
    assert len(hear(task_for(path, "speech"), OneWordToolkit())) == 1


def test_stopping_after_every_step_loses_and_repeats_nothing(task_for, say, tmp_path):
    starts_s = [3, 14, 29, 44, 59, 70]
    path = write_wav(tmp_path / "a.wav", track(75, *((start_s, say(DOOR)) for start_s in starts_s)))
    sentences = hear(task_for(path, "speech"), OneWordToolkit(should_stop=lambda: True))
    assert [sentence.source_in / 25 for sentence in sentences] == pytest.approx(starts_s, abs=0.2)


def test_a_model_over_the_memory_limit_is_refused_with_the_remedy(task_for, say, tmp_path):
    task = task_for(
        write_wav(tmp_path / "a.wav", say(DOOR)), "speech", model=WhisperSpec(SMALL_SPEECH_MODEL, 400_000_000)
    )
    with pytest.raises(ModelError, match="Raise the limit, or choose a smaller model such as openai/whisper-tiny"):
        analyse(task, Toolkit())


def test_only_one_large_model_is_loaded_at_a_time(say, tiny_captioner):
    toolkit = Toolkit()
    toolkit.models.get(WhisperSpec(TINY_SPEECH_MODEL, 2**33))
    assert toolkit.footprint().models == (TINY_SPEECH_MODEL,)
    toolkit.models.get(MlxCaptionerSpec(str(tiny_captioner), 2**33))
    assert toolkit.footprint().models == (str(tiny_captioner),)


@pytest.mark.slow
def test_a_sound_file_is_media_and_its_subtitles_are_followed(harness, tmp_path):
    path = write_wav(tmp_path / "take.wav", tone(4, 440))
    (file,) = harness.json("index", tmp_path, "--passes", "picture,text,captions")
    assert (file["status"], file["shots"], file["moments"]) == ("indexed", 0, 0)
    assert "the speech pass" in file["warnings"][0]
    assert "has no picture" in harness.run("frame", path, 0, "-o", tmp_path / "a.png", status=2).stderr

    def transcript():
        return [record["text"] for record in harness.records(file["media_id"], "sentence")]

    (tmp_path / "take.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nFirst draft.\n")
    (file,) = harness.json("index", path, "--passes", "speech")
    assert (file["warnings"], transcript()) == ([], ["First draft."])
    assert harness.json("index", path, "--passes", "speech")[0]["status"] == "unchanged"
    harness.run("watch", tmp_path, "--passes", "speech")
    (tmp_path / "take.srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nFinal words.\n")
    eventually(lambda: transcript()[-1] == "Final words.")


def test_subtitles_beside_one_copy_serve_the_other(harness, tmp_path):
    (tmp_path / "backup").mkdir()
    path, copy = (write_wav(folder / "take.wav", tone(4, 440)) for folder in (tmp_path, tmp_path / "backup"))
    path.with_suffix(".srt").write_text("1\n00:00:01,000 --> 00:00:03,000\nRolling.\n")
    harness.run("index", path, "--passes", "speech")
    assert harness.json("index", copy, "--passes", "speech")[0]["status"] == "unchanged"
    assert [(hit["kind"], hit["words"]) for hit in harness.json("search", "said:rolling")] == [("sound", "Rolling.")]


@pytest.mark.real_processes
def test_whisper_spells_a_name_as_its_folder_has_it(harness, say, tmp_path):
    (project := tmp_path / "Harbour").mkdir()
    line = say("Yesterday I spoke to Katharyn about the harbour.")
    harness.run("terms", project, "Katharyn")
    clips = (
        write_wav(project / "ZOOM0001.wav", track(5, (1, line))),
        write_wav(tmp_path / "ZOOM0002.wav", track(6, (1, line))),
    )
    harness.run("index", *clips, "--passes", "speech")
    assert ["Katharyn" in harness.json("transcript", clip)[0]["text"] for clip in clips] == [True, False]
