"""What a client does with a request whose daemon dies under it."""

import pytest

from video_harness.core.errors import DaemonUnavailable, WorkerFailed
from video_harness.protocol import client
from video_harness.protocol.backups import Backup
from video_harness.protocol.resolve import SourceRange
from video_harness.protocol.selects import AddSelects, ListSelects, RenameSelects
from video_harness.protocol.stories import CutStory, Swap


@pytest.fixture
def lose_next_reply(harness, monkeypatch):
    """The request is carried out, and its daemon seems to die before it can answer. Gives the requests sent."""
    exchange, sent = harness.client._exchange, []

    def losing(connection, request, wait_s):
        sent.append(request)
        try:
            return exchange(connection, request, wait_s)
        finally:
            if len(sent) == 1:
                raise client._DaemonDied

    return lambda: monkeypatch.setattr(harness.client, "_exchange", losing) or sent


def test_a_job_that_died_with_its_daemon_is_started_again(harness, tmp_path, monkeypatch):
    exchange, followed = harness.client._exchange, []
    monkeypatch.setattr(harness.client, "_exchange", lambda connection, request, _: exchange(connection, request, 0))

    def follow(job_id):
        followed.append(job_id)
        status = harness.client.wait_for(job_id)
        if len(followed) == 1:
            harness.stop()
            return harness.client.wait_for(job_id)
        return status

    assert harness.call(Backup(file := str(tmp_path / "all.zip")), follow).file == file
    assert len(set(followed)) == 2


def test_a_change_that_was_carried_out_is_not_reported_as_refused(harness, reel, lose_next_reply):
    harness.call(AddSelects("Keepers", (SourceRange(media_id=str(reel), source_in=0, source_out=9),)))
    lose_next_reply()
    with pytest.raises(DaemonUnavailable, match="may have been carried out"):
        harness.call(RenameSelects("Keepers", "Heroes"))
    assert [each.name for each in harness.call(ListSelects())] == ["Heroes"]


def test_nor_as_failed_when_only_its_second_attempt_fails(harness, reel, lose_next_reply, monkeypatch):
    sent, exchange = lose_next_reply(), harness.client._exchange

    def failing_again(*arguments):
        if sent:
            raise WorkerFailed("The worker was killed.")
        return exchange(*arguments)

    monkeypatch.setattr(harness.client, "_exchange", failing_again)
    with pytest.raises(DaemonUnavailable, match=r"may have been carried out.*worker was killed"):
        harness.call(AddSelects("Keepers", (SourceRange(media_id=str(reel), source_in=0, source_out=9),)))
    monkeypatch.setattr(harness.client, "_exchange", exchange)
    assert [each.name for each in harness.call(ListSelects())] == ["Keepers"]


@pytest.mark.parametrize(("revision", "times"), [(None, 1), (7, 2)])
def test_a_swap_is_sent_again_only_if_a_revision_guards_it(harness, lose_next_reply, revision, times):
    sent = lose_next_reply()
    with pytest.raises(DaemonUnavailable, match="may have been carried out"):
        harness.call(CutStory("Teaser", swap=Swap(1), revision=revision))
    assert len(sent) == times
