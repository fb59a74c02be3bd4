"""Reads a brief from a file, and names the story that it makes."""

import itertools
import os
from pathlib import Path

import click

from video_harness.cli.calls import call
from video_harness.core.errors import InvalidRequest
from video_harness.protocol.briefs import parse_brief
from video_harness.protocol.stories import (
    GetStory,
    ListStories,
)

BRIEF_SUFFIXES = (".txt", ".text", ".md", ".brief", ".rtf")


def read_brief(file: str) -> str:
    try:
        with click.open_file(file, "rb") as opened:
            text: str = opened.read().decode("utf-8-sig")
    except OSError as error:
        raise InvalidRequest(f"The brief {file} cannot be read: {error.strerror}. Check its path.") from error
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InvalidRequest(f"{file} is not UTF-8 text. Save it as plain text in UTF-8.")
    return text


def music_beside(file: str, text: str) -> str | None:
    """The whole path of the music that a brief names, which counts from the brief's own folder."""
    music = parse_brief(text).music
    path = Path(file).parent / os.path.expanduser(music or "")
    return os.path.abspath(path) if os.path.isfile(path) else None


def name_for(brief: str, stem: str) -> str:
    """A story is replaced by a new version of its brief, but not by another whose file has the same name."""
    taken, lines = {each.name for each in call(ListStories())}, {*filter(None, brief.splitlines())}

    def is_free(name: str) -> bool:
        held = {*filter(None, call(GetStory(name)).brief.splitlines())} if name in taken else lines
        return held == lines or bool(held & lines)

    return next(filter(is_free, itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2)))))
