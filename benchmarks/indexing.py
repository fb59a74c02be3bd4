"""The picture pass against PySceneDetect plus one embedding a second, with the same model and runtime."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import scenedetect

from benchmarks import report
from benchmarks.workloads import STEADY, take
from video_harness.index.identity import media_id_of, stamp_of
from video_harness.passes.analysis import analyse
from video_harness.passes.tasks import Analyse, Source, picture_recipe
from video_harness.passes.toolkit import Toolkit
from video_harness.vision.decoder import Decoder

SECONDS = 60


def timed_s(action: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def our_pass(path: Path, pass_name: str, toolkit: Toolkit) -> None:
    with tempfile.TemporaryDirectory() as folder:
        recipe = picture_recipe(pass_name, "scene")
        task = Analyse(
            path=path,
            source=Source(path),
            media_id=media_id_of(path),
            stamp=stamp_of(path),
            sidecar_folder=Path(folder),
            recipe=recipe,
        )
        analyse(task, toolkit)


def pyscenedetect(path: Path, backend: str) -> None:
    manager = scenedetect.SceneManager()
    manager.add_detector(scenedetect.ContentDetector())
    manager.detect_scenes(scenedetect.open_video(str(path), backend=backend))


def one_embedding_a_second_s(path: Path, toolkit: Toolkit) -> float:
    """The model's time alone: the baseline is given its frames for nothing."""
    with Decoder(path) as decoder:
        images = [decoder.picture_at(0).displayed(448)] * round(decoder.facts.frames / decoder.facts.media_fps)
    return sum(timed_s(toolkit.image_encoder.embed, images[start : start + 8]) for start in range(0, len(images), 8))


def main() -> None:
    toolkit = Toolkit()
    toolkit.image_encoder  # noqa: B018 - loading the model is charged to neither side
    for source in STEADY:
        path = take(source, "h264", SECONDS)
        baseline_s = min(timed_s(pyscenedetect, path, backend) for backend in ("opencv", "pyav"))
        baseline_s += one_embedding_a_second_s(path, toolkit)
        ours_s = timed_s(our_pass, path, "picture", toolkit)
        ratio = baseline_s / ours_s
        report(f"Picture pass, {source}", f"{ratio:.1f}x ({ours_s:.1f} s, {baseline_s:.1f} s)", "3x", ratio >= 3)


if __name__ == "__main__":
    main()
