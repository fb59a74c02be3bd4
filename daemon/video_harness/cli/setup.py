"""Commands that set the product up and diagnose it."""

import sys

from video_harness.cli.command import command
from video_harness.cli.output import say, show
from video_harness.home import Home


@command("doctor")
def doctor() -> None:
    """Check the settings, decoder, models, Ollama, disk and daemon, and say how to fix what fails."""
    from video_harness.setup.doctor import diagnose

    findings = list(diagnose(Home.current()))

    def print_findings() -> None:
        # Not a table, which a terminal would cut short just where the fix is.
        for finding in findings:
            say(f"{finding.status:<8}{finding.check:<15}{finding.message}")

    show(findings, print_findings)
    if any(finding.status == "failed" for finding in findings):
        sys.exit(1)
