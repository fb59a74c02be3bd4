"""The Log view and the overview with 20,000 shots in 5,000 clips. Their vectors are the real footage's."""

import io
import shutil
import statistics
import time
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks import SHARED_MEDIA, WORK_FOLDER, report
from benchmarks.grown import real_pictures
from benchmarks.product import Product, running_product
from tests.recipes import picture_recipe
from video_harness.core.facts import THUMBNAIL_PX, Boundary, MediaFacts
from video_harness.core.serial import to_json
from video_harness.home import Home
from video_harness.protocol.library import OpenPage
from video_harness.protocol.log import GetLogOutline, Log
from video_harness.protocol.overview import GetOverview
from video_harness.protocol.searching import Search
from video_harness.store.clip import pack_vectors
from video_harness.store.library import Library
from video_harness.store.sidecar import sidecar_path
from video_harness.store.sidecar.records import Checkpoint, Header, RunEnd, RunStart, Sample, ShotStart, Thumbnail

T = TypeVar("T")
CLIPS, SHOTS, FRAMES, DAYS = 5000, 4, 100, 25
HOME, FOOTAGE = Home(WORK_FOLDER / "homes" / "contact-sheet"), WORK_FOLDER / "contact-sheet-footage"
SCROLLED_FRAMES, PX_A_FRAME = 600, 30

SCROLL = """async ([frames, step]) => {
  const [sheet, times] = [document.getElementById("log-sheet"), []];
  while (times.length <= frames) {
    sheet.scrollTop += step;
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, frame) => time - times[frame]);
}"""
JUMP = """async (share) => {
  const [sheet, began] = [document.getElementById("log-sheet"), performance.now()];
  sheet.scrollTop = share * sheet.scrollHeight;
  await new Promise(requestAnimationFrame);
  do await new Promise(requestAnimationFrame);
  while (sheet.querySelector("[aria-busy=true]"));
  return performance.now() - began;
}"""


def small_jpeg(image: Image.Image) -> bytes:
    image.thumbnail((THUMBNAIL_PX, THUMBNAIL_PX))
    image.convert("RGB").save(jpeg := io.BytesIO(), "jpeg")
    return jpeg.getvalue()


def build_library() -> None:
    HOME.create()
    FOOTAGE.mkdir(exist_ok=True)
    pictures = [small_jpeg(Image.open(each)) for each in sorted((SHARED_MEDIA / "photos").rglob("*.jpg"))[:40]]
    locations, vectors, random, fps = (
        Library(HOME.library_file).locations,
        real_pictures(),
        np.random.default_rng(0),
        25,
    )
    for number in range(CLIPS):
        (path := FOOTAGE / f"C{number:04}.MP4").write_text(str(number))
        facts = MediaFacts(
            kind="video",
            media_fps=Fraction(fps),
            frames=SHOTS * FRAMES,
            stored_frames=1,
            width=16,
            height=9,
            camera=("Sony FX3", "Canon C70")[number % 2],
            shoot_date=f"2026-03-{1 + number * DAYS // CLIPS:02}",
        )
        media_id = locations.identify(path)
        lines = [Header(media_id=media_id, facts=facts), RunStart(run=1, recipe=picture_recipe())]
        for start in range(0, facts.frames, FRAMES):
            span = {"source_in": start, "source_out": start + FRAMES, "source_frame": start}
            embedding = pack_vectors(random.choice(vectors))
            lines.append(ShotStart(run=1, boundary=Boundary(source_frame=start, transition="cut")))
            lines.append(Sample(run=1, **span, pts_seconds=0, media_fps=facts.media_fps, embedding=embedding))
            lines.append(Thumbnail(run=1, source_frame=start, jpeg=pictures[random.integers(len(pictures))]))
        lines += [Checkpoint(run=1, findings=3 * SHOTS, resume=""), RunEnd(run=1)]
        sidecar_path(HOME.sidecars, media_id).write_bytes(b"".join(to_json(line) + b"\n" for line in lines))


def timed(product: Product, measure: str, action: Callable[[], T]) -> T:
    def processor_s() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in product.processes())

    began, began_processor_s = time.perf_counter(), processor_s()
    result = action()
    report(measure, f"{time.perf_counter() - began:.2f} s ({processor_s() - began_processor_s:.2f} s of processor)")
    return result


def measure_scrolling(page: Page) -> None:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_s() -> float:
        return next(
            each["value"]
            for each in devtools.send("Performance.getMetrics")["metrics"]
            if each["name"] == "TaskDuration"
        )

    began_s = busy_s()
    gaps_ms = page.evaluate(SCROLL, [SCROLLED_FRAMES, PX_A_FRAME])
    work_ms, late = 1000 * (busy_s() - began_s) / SCROLLED_FRAMES, sum(gap > 25 for gap in gaps_ms)
    report("Scrolling: the page's processor time a frame", f"{work_ms:.1f} ms", "under 8 ms", work_ms < 8)
    report("  late frames", f"{late} of {SCROLLED_FRAMES}", "under 5%", late < SCROLLED_FRAMES / 20)
    jump_ms = statistics.median(page.evaluate(JUMP, share) for share in (0.9, 0.2, 0.7, 0.4, 1))
    report("A jump, until every tile in view is filled", f"{jump_ms / 1000:.2f} s")
    report("Tiles that exist at once", page.locator(".tile").count())


def main() -> None:
    if not HOME.library_file.exists():
        build_library()
    with running_product(HOME.folder.name, keep_index=True) as product, sync_playwright() as playwright:
        product.call(Search("a dog"))
        groups = timed(product, "The outline", lambda: product.call(GetLogOutline())).groups
        report("Shots", f"{sum(group.shots for group in groups):,}")
        timed(product, "A page of 48 rows", lambda: product.call(Log(offset=10_000, limit=48)))
        timed(product, "The overview", lambda: product.call(GetOverview()))
        groups = timed(product, "  again", lambda: product.call(GetOverview())).groups
        found = sum(bool(product.call(Search(group.query)).hits) for group in groups)
        report(
            "  groups whose search of the whole library has hits",
            f"{found} of {len(groups)}",
            "all",
            found == len(groups),
        )
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1680, "height": 1000})
        page.goto(f"{product.call(OpenPage(launch=False)).url}&view=log")
        page.locator(".tile img").first.wait_for()
        measure_scrolling(page)


if __name__ == "__main__":
    main()
