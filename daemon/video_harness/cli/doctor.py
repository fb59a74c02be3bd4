"""The command that diagnoses the product."""

import sys
from pathlib import Path

import click

from video_harness.cli.arguments import PATH, overwrite_option
from video_harness.cli.checks import report_checks
from video_harness.cli.command import command
from video_harness.cli.output import say, show, warn
from video_harness.core.outputs import check_output, write_output
from video_harness.home import Home
from video_harness.protocol.client import Client
from video_harness.protocol.resolve import SelfTest


@command("doctor")
@click.option("--resolve", is_flag=True, help="Test the open Resolve project instead, in a scratch bin and timeline.")
@click.option(
    "--report",
    "report_file",
    type=PATH,
    metavar="FILE",
    help="Also run and time Metal, each model, both decoders and the Resolve test, and save a report to send us. It "
    "holds no footage, path names or key.",
)
@overwrite_option
def doctor(resolve: bool, report_file: str | None, overwrite: bool) -> None:
    """Check the settings, decoder, models, disk, Resolve, login job and daemon, and say how to fix what fails."""
    if report_file:
        _write_report(Path(report_file), overwrite)
    elif resolve:
        _test_resolve()
    else:
        from video_harness.setup.doctor import diagnose

        report_checks(diagnose(Home.current()))


def _write_report(file: Path, overwrite: bool) -> None:
    from video_harness.setup.report import Report, as_line, as_text
    from video_harness.setup.resolve_folders import Machine

    home, findings = Home.current(), []
    check_output(home, file, overwrite=overwrite)
    for finding in Report(home, Machine()).findings():
        warn(as_line(finding))
        findings.append(finding)
    write_output(home, file, as_text(findings).encode(), overwrite=overwrite)
    show(
        {"file": str(file), "findings": findings}, lambda: say(f"Wrote {file}. It is plain text: read it, and send it.")
    )
    if any(finding.result.status == "failed" for finding in findings):
        sys.exit(1)


def _test_resolve() -> None:
    report = Client(Home.current()).call(SelfTest())

    def print_lines() -> None:
        for line in report.lines:
            say(line)

    show(report, print_lines)
    if not report.passed:
        sys.exit(1)
