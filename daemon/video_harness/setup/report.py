"""`doctor --report`: one file that shows how the product runs on a machine, and nothing of whose machine it is.

Its trials use only made-up pictures and sound, and download nothing.
"""

import platform
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from importlib.metadata import PackageNotFoundError, version
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil
from msgspec import Struct, structs

from video_harness import __version__
from video_harness.core.errors import HarnessError
from video_harness.core.settings import DecoderSetting, Settings
from video_harness.home import Home
from video_harness.jobs.recipes import limits_for
from video_harness.models.identity import model_environment, on_apple_silicon
from video_harness.models.loading import ModelSpec
from video_harness.models.published import PUBLISHED
from video_harness.models.shelf import Shelf
from video_harness.passes.model_uses import model_uses
from video_harness.protocol.client import Client
from video_harness.protocol.resolve import GetResolveStatus, SelfTest
from video_harness.setup.anonymous import anonymous
from video_harness.setup.autostart import check_login_job
from video_harness.setup.check_result import CheckResult
from video_harness.setup.doctor import diagnose, usable_settings
from video_harness.setup.resolve_checks import check_resolve
from video_harness.setup.resolve_folders import Machine
from video_harness.workers.process import Worker
from video_harness.workers.tasks import Task
from video_harness.workers.trials import TryDecoder, TryMetal, TryModel, WriteTrialClip

Outcome = TypeVar("Outcome")
_LIBRARIES = ("av", "opencv-python-headless", "onnxruntime", "mlx", "mlx-vlm", "mlx-audio", "huggingface-hub")


class TrialClip(NamedTuple):
    codec: str
    pixel_format: str
    size_px: tuple[int, int]


TRIAL_CLIPS = (
    TrialClip("h264", "yuv420p", (1920, 1080)),
    TrialClip("hevc", "yuv420p10le", (3840, 2160)),
    TrialClip("prores", "yuv422p10le", (1920, 1080)),
)


class Finding(Struct, frozen=True):
    section: str
    result: CheckResult
    seconds: float


class Report:
    def __init__(self, home: Home, machine: Machine) -> None:
        self._home, self._machine = home, machine
        self._settings = settings = usable_settings(home)[0]
        # A model that the user chose may be a folder, or be named after a client.
        named = {settings.caption_model, settings.speech_model, settings.ollama_model}
        self._private = {settings.ollama_host, *named - {*PUBLISHED, Settings().ollama_model}}

    def findings(self) -> Iterator[Finding]:
        """As they are made, which takes a minute or two in all."""
        sections: dict[str, Callable[[], Iterable[CheckResult]]] = {
            "Machine": self._describe_machine,
            "Checks": self._checks,
            "Login job": lambda: check_login_job(self._home, self._machine),
            "Metal": self._try_metal,
            "Models": self._try_models,
            "Decoders": self._try_decoders,
            "Resolve": self._try_resolve,
        }
        for section, run in sections.items():
            began_at = time.monotonic()
            for result in _despite_errors(section, run):
                seconds, message = time.monotonic() - began_at, anonymous(result.message, self._private)
                yield Finding(section, structs.replace(result, message=message), round(seconds, 1))
                began_at = time.monotonic()

    def _describe_machine(self) -> Iterator[CheckResult]:
        system = f"macOS {mac}" if (mac := platform.mac_ver()[0]) else platform.system()
        memory_gb = psutil.virtual_memory().total / 2**30
        hardware = f"{platform.machine()}, {psutil.cpu_count()} cores, {memory_gb:.0f} GB of memory"
        yield CheckResult("system", "ok", f"{system}, {hardware}.")
        versions = [f"video-harness {__version__}", f"Python {platform.python_version()}"]
        for library in _LIBRARIES:
            with suppress(PackageNotFoundError):
                versions.append(f"{library} {version(library)}")
        yield CheckResult("versions", "ok", f"{', '.join(versions)}.")

    def _checks(self) -> Iterator[CheckResult]:
        """Their messages may quote the settings, the library or a log, so only their outcomes are told."""
        return (structs.replace(result, message="") for result in diagnose(self._home))

    def _try_metal(self) -> Iterator[CheckResult]:
        if on_apple_silicon():
            yield self._trial("metal", TryMetal(settings=self._settings))
        else:
            yield CheckResult("metal", "note", "Not tried: this Python does not run on Apple Silicon.")

    def _try_models(self) -> Iterator[CheckResult]:
        for spec, _, is_default in model_uses(self._settings):
            result = self._try_model(spec, is_default)
            name = "The user's own" if spec.name in self._private else spec.name
            yield structs.replace(result, message=f"{name}: {result.message}")

    def _try_model(self, spec: ModelSpec[Any], is_default: bool) -> CheckResult:
        try:
            readiness = spec.check(Shelf.of(self._settings), thoroughly=False)
        except HarnessError as error:
            return CheckResult(spec.role, "failed" if is_default else "note", f"Not tried. {error}")
        if not readiness.is_downloaded:
            return CheckResult(spec.role, "note", "Not tried: it is not downloaded. See `video-harness models`.")
        return self._trial(spec.role, TryModel(spec, settings=self._settings))

    def _try_decoders(self) -> Iterator[CheckResult]:
        from video_harness.media.reading.hardware import HAS_VIDEOTOOLBOX, remembered_speeds

        decoders: list[DecoderSetting] = ["software", "hardware"] if HAS_VIDEOTOOLBOX else ["software"]
        with tempfile.TemporaryDirectory() as folder:
            for clip in TRIAL_CLIPS:
                self._run(WriteTrialClip(path := Path(folder, f"{clip.codec}.mov"), *clip))
                for decoder in decoders:
                    result = self._trial(decoder, TryDecoder(path, settings=Settings(decoder=decoder)))
                    kind = "{} {} {}x{}".format(clip.codec, clip.pixel_format, *clip.size_px)
                    yield structs.replace(result, message=f"{kind}: {result.message}")
        if not HAS_VIDEOTOOLBOX:
            yield CheckResult("hardware", "note", "Not tried: only macOS has VideoToolbox.")
        for kind, speeds in remembered_speeds().items():
            measured = f"software {speeds.software:,.0f}, hardware {speeds.hardware:,.0f} pictures a second"
            yield CheckResult("remembered", "ok", f"{kind}: {measured}.")

    def _try_resolve(self) -> Iterator[CheckResult]:
        client = Client(self._home)
        status = client.call(GetResolveStatus())
        self._private |= {status.project_name, status.project_id, client.connection().key}
        yield from check_resolve(self._home, self._settings, self._machine)
        if status.state != "ready":
            yield CheckResult("self-test", "note", "Not run. Open a project in Resolve, connect, and report again.")
            return
        test = client.call(SelfTest())
        yield CheckResult("self-test", "ok" if test.passed else "failed", "Passed." if test.passed else "Failed.")
        for line in test.lines:
            outcome, text = line[:6].strip(), line[6:].strip()
            is_step = outcome in ("ok", "FAILED")
            yield CheckResult("self-test", "failed" if outcome == "FAILED" else "ok", text if is_step else line)

    def _trial(self, check: str, task: Task[str]) -> CheckResult:
        try:
            return CheckResult(check, "ok", self._run(task))
        except HarnessError as error:
            return CheckResult(check, "failed", str(error))

    def _run(self, task: Task[Outcome]) -> Outcome:
        """In a process of its own, so that its times and memory are its own too."""
        self._home.create()
        worker = Worker("report", self._home, niceness=0, idle_exit_s=60, environment=model_environment)
        with closing(worker):
            return worker.run(task, limits_for(self._settings), lambda progress: None)


def _despite_errors(section: str, run: Callable[[], Iterable[CheckResult]]) -> Iterator[CheckResult]:
    try:
        yield from run()
    except Exception as error:  # A report is wanted most where something is broken.
        yield CheckResult(section.lower(), "failed", f"{type(error).__name__}: {error}")


def as_line(finding: Finding) -> str:
    result = finding.result
    return f"{result.status:<8}{result.check:<15}{finding.seconds:5.1f} s  {result.message}".rstrip()


def as_text(findings: list[Finding]) -> str:
    lines = ["video-harness doctor --report", "It holds no footage, path names or key."]
    for section, found in groupby(findings, lambda finding: finding.section):
        lines += ["", section, *map(as_line, found)]
    return "\n".join(lines) + "\n"
