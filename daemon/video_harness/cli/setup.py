"""Commands that set the product up and diagnose it."""

import sys
from collections.abc import Iterable

import click

from video_harness.cli.command import command
from video_harness.cli.output import say, show
from video_harness.home import Home
from video_harness.protocol.client import Client
from video_harness.protocol.resolve import SelfTest
from video_harness.setup.remark import Remark

_WHERE_TO_CLICK = (
    "Restart Resolve. Then, in Workspace > Scripts, click Video Harness (Studio) or Video Harness Bridge (Free)."
)


@command("install")
@click.option("--replace", is_flag=True, help="Take over Resolve's menu items from another home.")
@click.option("--no-start", is_flag=True, help="Leave the daemon to start at the next login or command.")
@click.option("--upgrade", is_flag=True, help="Restart the daemon, and renew the scripts only if they are installed.")
@click.option("--quiet", is_flag=True, help="Print only what needs your attention.")
def install(replace: bool, no_start: bool, upgrade: bool, quiet: bool) -> None:
    """Add the panel and the bridge to Resolve's menus, and start the daemon at login."""
    from video_harness.setup import installer
    from video_harness.setup.resolve_folders import Machine

    act = installer.upgrade if upgrade else installer.install
    remarks = act(Home.current(), Machine(), replace=replace, start=not no_start)
    if quiet:
        _report(remark for remark in remarks if remark.status != "ok")
    else:
        _report([*remarks, Remark("next", "note", _WHERE_TO_CLICK)])


@command("uninstall")
def uninstall() -> None:
    """Reverse install, and stop the daemon. The index is kept."""
    from video_harness.setup import installer
    from video_harness.setup.resolve_folders import Machine

    _report(installer.uninstall(Home.current(), Machine()))


@command("doctor")
@click.option("--resolve", is_flag=True, help="Test the open Resolve project instead, in a scratch bin and timeline.")
def doctor(resolve: bool) -> None:
    """Check the settings, decoder, models, Ollama, disk, Resolve and daemon, and say how to fix what fails."""
    if resolve:
        _test_resolve()
    else:
        from video_harness.setup.doctor import diagnose

        _report(diagnose(Home.current()))


def _test_resolve() -> None:
    report = Client(Home.current()).call(SelfTest())

    def print_lines() -> None:
        for line in report.lines:
            say(line)

    show(report, print_lines)
    if not report.passed:
        sys.exit(1)


def _report(found: Iterable[Remark]) -> None:
    remarks = list(found)

    def print_remarks() -> None:
        # Not a table, which a terminal would cut short just where the fix is.
        for remark in remarks:
            say(f"{remark.status:<8}{remark.check:<15}{remark.message}")

    show(remarks, print_remarks)
    if any(remark.status == "failed" for remark in remarks):
        sys.exit(1)
