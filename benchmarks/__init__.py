"""Reproduces the figures in docs/benchmarks.md. Run each as `python -m benchmarks.NAME`."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

SHARED_MEDIA = Path(os.environ.get("VIDEO_HARNESS_MEDIA", Path(__file__).resolve().parents[2] / "shared" / "media"))
WORK_FOLDER = Path(tempfile.gettempdir()) / "video-harness-benchmarks"
WORK_FOLDER.mkdir(exist_ok=True)


def read_labels(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (SHARED_MEDIA / name).read_text(encoding="utf-8").splitlines()]


def report(measure: str, value: object, target: str = "", met: bool | None = None) -> None:
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{measure:<64} {value!s:<28} {target:<24} {verdict}".rstrip(), flush=True)
