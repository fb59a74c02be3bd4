"""Commands about the daemon."""

import os

import click
from msgspec import structs

from video_harness.cli.arguments import MEDIA
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.jobs import print_jobs
from video_harness.cli.output import print_table, say, show
from video_harness.home import Home
from video_harness.protocol.daemon import GetStatus, Status
from video_harness.protocol.discovery import DAEMON_COMMAND, find_daemon, stop_daemon
from video_harness.protocol.library import OpenPage


@command("serve")
def serve() -> None:
    """Run the daemon in the foreground. Other commands start it by themselves."""
    os.execv(DAEMON_COMMAND[0], DAEMON_COMMAND)


@command("stop")
def stop() -> None:
    """Stop the daemon. Its jobs go on when it next starts."""
    home = Home.current()
    if connection := find_daemon(home):
        stop_daemon(home, connection)
    show(Status(running=False, home=str(home.folder)), lambda: say("Stopped." if connection else "Not running."))


@command("status")
def status() -> None:
    """Show the daemon's jobs, loaded models and memory, without starting it."""
    home = Home.current()
    if find_daemon(home) is None:
        show(Status(running=False, home=str(home.folder)), lambda: say("Not running. Any command starts it."))
        return
    report = call(GetStatus())
    if connection := find_daemon(home):
        report = structs.replace(report, api_key=connection.key)
    show(report, lambda: _print_status(report))


def _print_status(report: Status) -> None:
    say(f"video-harness {report.version} is running for {report.home}.")
    workers = [[f"{w.name} worker", w.pid, f"{w.memory_mb:,} MB", ", ".join(w.models)] for w in report.workers]
    print_table(["Process", "Id", "Memory", "Models"], [["daemon", report.pid, f"{report.memory_mb} MB", ""], *workers])
    print_jobs(report.jobs)


@command("open")
@click.argument("folder", type=MEDIA, required=False)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def open_page(folder: str | None, no_browser: bool) -> None:
    """Open the web page, signed in."""
    link = call(OpenPage(folder or "", launch=False))
    if not no_browser:
        import webbrowser

        webbrowser.open(link.url)
    show(link, lambda: say(link.url))
