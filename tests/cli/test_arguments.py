from click.testing import CliRunner

from video_harness.cli.command import program
from video_harness.cli.jobs import _WORK
from video_harness.operations.table import operations


def test_a_mistyped_command_asks_the_daemon_nothing(monkeypatch):
    asked = []
    monkeypatch.setattr("video_harness.cli.arguments._is_offline_footage", asked.append)
    result = CliRunner().invoke(program, ["used", "show", "card", "extra"])
    assert (result.exit_code, asked) == (2, [])


def test_every_job_that_is_put_in_plain_words_is_a_slow_operation():
    assert _WORK.keys() <= {name for name, declared in operations().items() if declared.slow}
