from click.testing import CliRunner

from video_harness.cli.command import program


def test_a_mistyped_command_asks_the_daemon_nothing(monkeypatch):
    asked = []
    monkeypatch.setattr("video_harness.cli.arguments._is_offline_footage", asked.append)
    result = CliRunner().invoke(program, ["used", "show", "card", "extra"])
    assert (result.exit_code, asked) == (2, [])
