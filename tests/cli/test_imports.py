"""Most of a command's time is its imports, so each loads only what it needs."""

import subprocess
import sys
from importlib.util import find_spec

from video_harness.cli.contents import MODULE_OF

LIGHT_LAYERS = {"cli", "core", "home", "protocol"}


def printed_by(program):
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_a_search_imports_three_libraries_and_no_other_topic(harness, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    before = subprocess.run([sys.executable, "-c", ""], capture_output=True, text=True).stderr
    listed = set(harness.run("search", "a cat").stderr.splitlines())
    at_start, names = ({line.split()[-1] for line in lines if "|" in line} for lines in (before.splitlines(), listed))

    libraries = {name.partition(".")[0] for name in names - at_start} - sys.stdlib_module_names
    assert {name for name in libraries if find_spec(name)} <= {
        "video_harness",
        "click",
        "msgspec",
        "zmq",
        "typing_extensions",
    }
    assert names.isdisjoint({"asyncio", "dataclasses", "logging", "sqlite3", "ssl", "subprocess"})
    ours = {name.removeprefix("video_harness.") for name in names if name.startswith("video_harness.")}
    assert {name.partition(".")[0] for name in ours} == LIGHT_LAYERS
    assert ours.isdisjoint({"protocol.selects", "protocol.stories", "protocol.resolve", "core.settings"})


def test_the_contents_name_every_command_and_none_needs_the_daemons_layers():
    printed = printed_by(
        "import importlib, pkgutil, sys, video_harness.cli as cli\n"
        "for each in {each.name for each in pkgutil.iter_modules(cli.__path__)} - {'__main__', 'derived'}:\n"
        "    importlib.import_module(f'video_harness.cli.{each}')\n"
        "print(*cli.program.commands, *{'numpy', 'sqlite3', 'video_harness.passes'} & sys.modules.keys())"
    )
    assert printed == MODULE_OF.keys()
