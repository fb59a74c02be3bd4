"""Declaring operations, and giving them their services."""

import subprocess
import sys
from contextlib import closing

import pytest

from video_harness.access.caller import Caller
from video_harness.access.footage import Footage
from video_harness.engine.engine import Engine
from video_harness.home import Home
from video_harness.jobs.request_job import RequestJob
from video_harness.operations.table import Door, operation, operations
from video_harness.protocol.footage import Probe
from video_harness.store.library import Library


def test_an_operation_that_could_leak_cannot_be_declared_confinable():
    def handler(request: Probe, footage: Footage, library: Library) -> None: ...

    with pytest.raises(TypeError, match="Library can reach all footage"):
        operation(Door.MCP, confinable=True)(handler)
    assert operation(Door.MCP)(handler).needs == (Footage, Library)


def test_every_service_that_an_operation_names_can_be_built(home):
    with closing(Engine(Home(home))) as engine:
        services = engine.services.for_request(Caller(Home(home), {}, RequestJob("any", None)))
        for declared in operations().values():
            assert [type(services.get(kind)) for kind in declared.needs] == list(declared.needs)


def test_a_form_can_reach_its_operation_and_hosts_orders_are_not_public():
    assert operations(Door.FORM).keys() <= operations(Door.HTTP).keys()
    assert operations().keys() - operations(Door.HTTP).keys() == {"host_fetch", "host_acknowledge", "host_reply"}


def test_the_daemon_imports_no_decoder_or_runtime():
    program = "from video_harness.operations.table import operations; operations()"
    listing = subprocess.check_output([sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"], text=True)
    assert {"av", "cv2", "mlx", "onnxruntime"}.isdisjoint(listing.split())
