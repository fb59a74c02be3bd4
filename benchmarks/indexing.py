"""Indexing against PySceneDetect, alone and with one embedding a second at the float32 model's rate.

Name the parts to run, or none for all: interview, pan, edit, moving, steady, hevc, prores, bytes, captions, unchanged.
On a busy machine, `--cpu` compares processor time in place of time on the clock. `--tuning` leaves out held-out takes.
"""

import io
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import av
import scenedetect

from benchmarks import SHARED_MEDIA, report
from benchmarks.embedders import released_image_encoder
from benchmarks.product import running_product
from benchmarks.reels import uncut_takes
from benchmarks.shoot import TAKES
from benchmarks.workloads import ENCODINGS, FPS, MOVING, STEADY, frames_of, loop, take
from tests.clips import write_numbered_clip
from tests.recipes import analysis_task, usual_model
from video_harness.media.decoder import Decoder
from video_harness.media.files.identity import media_id_of
from video_harness.models.identity import EMBEDDED_PX
from video_harness.passes.captions import moments_to_caption
from video_harness.store.sidecar import read_sidecar, sidecar_path
from video_harness.store.sidecar.records import Sample, ShotStart
from video_harness.workers.analysis import analyse
from video_harness.workers.toolkit import Toolkit

LOOPED_S = {"hevc": 40, "prores": 60}
TARGETS = {
    "interview": {"shots": 5},
    "pan": {"shots": 2},
    "edit": {"shots": 2},
    "moving": {"picture": 6, "picture alone": 2},
    "steady": {"picture": 12},
}
COMPARISONS = {
    "shots": ("Shots, against PySceneDetect", "shots_s", "scenedetect_s"),
    "picture": ("Picture pass, against that and the model", "picture_s", "baseline_s"),
    "picture alone": ("Picture pass, against PySceneDetect", "picture_s", "scenedetect_s"),
}
UNCHANGED_FILES = 2000
toolkit = Toolkit()
clock = time.process_time if "--cpu" in sys.argv else time.perf_counter


def timed(action: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    began = clock()
    outcome = action(*arguments)
    return clock() - began, outcome


def our_pass(path: Path, pass_name: str) -> tuple[list[int], int, int]:
    """The boundaries, the number of frames embedded, and the sidecar's size in bytes."""
    with tempfile.TemporaryDirectory() as folder:
        task = analysis_task(path, Path(folder), pass_name)
        analyse(task, toolkit)
        sidecar = sidecar_path(task.sidecar_folder, task.media_id)
        run = read_sidecar(sidecar).current(pass_name)
        boundaries = [start.boundary.source_frame for start in run.all(ShotStart)][1:]
        return boundaries, len(run.all(Sample)), sidecar.stat().st_size


def pyscenedetect(path: Path, backend: str, frames: int | None = None) -> tuple[float, list[int]]:
    """Seconds a frame, not counting the opening of the file, and the cuts."""
    manager, video = scenedetect.SceneManager(), scenedetect.open_video(str(path), backend=backend)
    av.logging.set_level(None)  # It turns on FFmpeg's messages, for our decoders too.
    manager.add_detector(scenedetect.ContentDetector())
    elapsed_s, count = timed(partial(manager.detect_scenes, video, end_time=frames))
    return elapsed_s / count, [start.frame_num for start, _ in manager.get_scene_list()[1:]]


@cache
def faster_backend(path: Path) -> str:
    return min(("opencv", "pyav"), key=lambda backend: pyscenedetect(path, backend, 4 * FPS)[0])


@cache
def embedding_s() -> float:
    """The float32 model's raw rate, once it is loaded and warm. The baseline is given its frames for nothing."""
    with Decoder(TAKES[0].path()) as decoder:
        images = [decoder.picture_at(0).displayed(EMBEDDED_PX)] * 4
    toolkit.models.get(usual_model("picture")).embed(images)  # Ours is warm too, as it is after a card's first clip.
    released = released_image_encoder()
    seconds = min(timed(released.embed, images)[0] for _ in range(2)) / len(images)
    report("The float32 model, a frame", f"{seconds:.3f} s")
    return seconds


def f1(found: list[int], answers: list[range]) -> float:
    return 2 * sum(any(frame in answer for frame in found) for answer in answers) / (len(found) + len(answers))


def measure(name: str, path: Path, theirs: tuple[float, list[int]], answers: list[range], embeds: bool) -> Counter[str]:
    frames, (frame_s, their_cuts) = frames_of(path), theirs
    spent = Counter(footage_s=frames / FPS, scenedetect_s=frame_s * frames)
    spent["shots_s"], (cuts, *_) = timed(our_pass, path, "shots")
    quality = f"F1 {f1(cuts, answers):.3f}, theirs {f1(their_cuts, answers):.3f}" if answers else f"{len(cuts)} false"
    notes = [f"PySceneDetect {spent['scenedetect_s']:.2f} s", f"shots {ratio(spent, 'shots')}, {quality}"]
    if embeds:
        spent["baseline_s"] = spent["scenedetect_s"] + spent["footage_s"] * embedding_s()
        spent["picture_s"], (_, embedded, spent["index_bytes"]) = timed(our_pass, path, "picture")
        notes.append(f"picture pass {ratio(spent, 'picture')}, {ratio(spent, 'picture alone')}, {embedded} embeddings")
    print(f"  {name}: {'; '.join(notes)}", flush=True)
    return spent


def times_as_fast(spent: Counter[str], comparison: str) -> float:
    _, ours, theirs = COMPARISONS[comparison]
    return spent[theirs] / spent[ours]


def ratio(spent: Counter[str], comparison: str) -> str:
    return f"{times_as_fast(spent, comparison):.1f}x ({spent[COMPARISONS[comparison][1]]:.2f} s)"


def report_totals(title: str, takes: list[Counter[str]], targets: dict[str, int]) -> None:
    spent = sum(takes, Counter())
    for comparison, (label, ours, _) in COMPARISONS.items():
        if ours in spent:
            target = targets.get(comparison)
            verdict = (f"{target}x", times_as_fast(spent, comparison) >= target) if target else ()
            report(f"{label}, {title}", ratio(spent, comparison), *verdict)
    if "index_bytes" in spent:
        report_size(title, spent["index_bytes"], spent["footage_s"])


def report_size(title: str, index_bytes: float, footage_s: float) -> None:
    mb_an_hour = index_bytes / 1e6 * 3600 / footage_s
    report(f"Sidecars with thumbnails, {title}", f"{mb_an_hour:.1f} MB an hour", "under 30", mb_an_hour < 30)


def measure_kind(kind: str) -> None:
    """A fast pan is moving footage too, so `moving` has the first."""
    takes = [each for each in TAKES if each.kind == kind]
    takes += [each for each in TAKES if each.kind == "pan"][: kind == "moving"]
    takes = [each for each in takes if not (each.is_held_out and "--tuning" in sys.argv)]
    backend, spent = faster_backend(takes[0].path()), []
    our_pass(uncut_takes()[0], "shots")  # So that no take pays for the imports.
    for each in takes:
        name, theirs = each.name + " (held out)" * each.is_held_out, pyscenedetect(each.path(), backend)
        spent.append(measure(name, each.path(), theirs, each.boundaries(), "picture" in TARGETS[kind]))
    report_totals(kind, spent, TARGETS[kind])


def measure_loops(encoding: str) -> None:
    """These are slow to encode, so each take repeats one loop, on which PySceneDetect is timed."""
    backend = faster_backend(loop(MOVING[0], encoding))
    for kind, sources in (("steady", STEADY), ("moving", MOVING)):
        spent = []
        for source in sources:
            path, theirs = take(source, encoding, LOOPED_S[encoding]), pyscenedetect(loop(source, encoding), backend)
            spent.append(measure(source, path, theirs, [], embeds=True))
        report_totals(f"{kind} {ENCODINGS[encoding].title}", spent, {})


@contextmanager
def counting_reads(counts: list[int]) -> Iterator[None]:
    """FFmpeg reads through Python files meanwhile, since macOS has no counter of the bytes that a process reads."""
    plain_open, plain_pread, files = av.open, os.pread, ExitStack()

    def counted(data: bytes) -> bytes:
        counts.append(len(data))
        return data

    class Counted(io.FileIO):
        def read(self, size: int = -1) -> bytes:
            return counted(super().read(size))

    with (
        files,
        patch("av.open", lambda name, **options: plain_open(files.enter_context(Counted(name)), **options)),
        patch("os.pread", lambda *extent: counted(plain_pread(*extent))),
    ):
        yield


def measure_bytes() -> None:
    paths, counts = [take(source, "prores", LOOPED_S["prores"]) for source in STEADY], []
    with counting_reads(counts):
        for path in paths:
            our_pass(path, "picture")
    share = sum(counts) / sum(path.stat().st_size for path in paths)
    report("Bytes read by the picture pass, steady ProRes", f"{share:.1%}", "under 10%", share < 0.1)


def measure_captions() -> None:
    """Counts what the captions pass would ask for. The search benchmark's index serves, if there is one."""
    with running_product("search", keep_index=True) as product:
        files = [file for file in product.index(SHARED_MEDIA / "footage") if file.media_id and not file.error]
    paths = [sidecar_path(product.home.sidecars, file.media_id) for file in files]
    sidecars = [read_sidecar(path) for path in paths]
    asked = sum(len(moments_to_caption(each.current("picture").all(Sample), "scene")) for each in sidecars)
    footage_s = sum(float(each.header.facts.frames / each.header.facts.media_fps) for each in sidecars)
    report("Captions asked, labelled footage", f"{asked} in {footage_s:.0f} s", "one in 5 s", asked <= footage_s / 5)
    report_size("labelled footage", sum(path.stat().st_size for path in paths), footage_s)


def measure_unchanged() -> None:
    """The files are one clip with different padding, so one real sidecar serves for all."""
    with tempfile.TemporaryDirectory() as folder, running_product("unchanged") as product:
        first = write_numbered_clip(Path(folder, "first.mp4"), 12, size=(64, 36))
        (indexed,) = product.index(first)
        product.close()
        sidecar = sidecar_path(product.home.sidecars, indexed.media_id).read_text()
        for number in range(1, UNCHANGED_FILES):
            copy = Path(folder, f"card-{number // 100}", f"{number}.mp4")
            copy.parent.mkdir(exist_ok=True)
            copy.write_bytes(first.read_bytes() + b"\0\0\0\x0cfree" + number.to_bytes(4))
            media_id = media_id_of(copy)
            sidecar_path(product.home.sidecars, media_id).write_text(sidecar.replace(indexed.media_id, media_id))
        product.index(Path(folder))
        began = time.perf_counter()  # The daemon does the work, so this is never processor time.
        files = product.index(Path(folder))
        elapsed_s = time.perf_counter() - began
        unchanged, workers = sum(file.status == "unchanged" for file in files), len(product.processes()) - 1
    met = elapsed_s < 2 and unchanged == UNCHANGED_FILES
    report(f"Indexing {unchanged} unchanged files again", f"{elapsed_s:.2f} s", "under 2 s", met)
    report("  processes started that could decode", workers, "0", workers == 0)


PARTS: dict[str, Callable[[], None]] = {
    **{kind: partial(measure_kind, kind) for kind in TARGETS},
    **{encoding: partial(measure_loops, encoding) for encoding in LOOPED_S},
    "bytes": measure_bytes,
    "captions": measure_captions,
    "unchanged": measure_unchanged,
}


def main() -> None:
    names = [name for name in sys.argv[1:] if name not in ("--cpu", "--tuning")] or PARTS
    if not set(names) <= set(PARTS):
        raise SystemExit(__doc__)
    for name in names:
        PARTS[name]()
    report("Load average over the last 5 minutes", f"{os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
