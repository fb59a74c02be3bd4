"""Commands that read, export and correct transcripts."""

import click

from video_harness.cli.arguments import MEDIA, PATH, TEXT, overwrite_option
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import count, print_table, say, show, warn
from video_harness.protocol.transcripts import (
    Correct,
    FolderTerms,
    GetTranscript,
    ListCorrections,
    ListTerms,
    MadeCorrection,
    NameSpeaker,
    SaidSentence,
    SaveTranscript,
    SetTerms,
    UndoCorrection,
)

_language_option = click.option(
    "--language", metavar="TAG", help="Which of its subtitles, if it has several, such as en."
)


@command("transcript")
@click.argument("media", type=MEDIA)
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write it as a .docx, .txt, .srt or .vtt file.")
@_language_option
@overwrite_option
def transcript(media: str, output: str | None, language: str | None, overwrite: bool) -> None:
    """Show what is said in a clip."""
    if output:
        call(SaveTranscript(media, output, language, overwrite))
    first = call(GetTranscript(media, limit=1, language=language))
    if first.languages[1:] and not language:
        warn(f"This is the transcript in {first.language}. For {' or '.join(first.languages[1:])}, add --language.")
    if output:
        show({"file": output}, lambda: say(f"Wrote {output}."))
        return
    sentences = list[SaidSentence]()
    while (page := call(GetTranscript(media, with_words=True, offset=len(sentences), language=language))).sentences:
        sentences += page.sentences
    show(sentences, lambda: _print_sentences(sentences))


@command("speaker")
@click.argument("media", type=MEDIA)
@click.argument("label", type=TEXT, metavar="SPEAKER")
@click.argument("name", type=TEXT)
def speaker(media: str, label: str, name: str) -> None:
    """Name one of the speakers in a clip's transcript, such as "Speaker 1", or just 1."""
    decided = call(NameSpeaker(media, label, name))
    show(decided, lambda: say(decided.message))


@command("correct")
@click.argument("heard", type=TEXT)
@click.argument("corrected", type=TEXT)
@click.option("--in", "media_id", type=MEDIA, metavar="MEDIA", help="The clip whose transcript is wrong.")
@click.option("--at", type=TEXT, metavar="TIMECODE", help="Which place, if the words recur. A frame number will do.")
@click.option("--everywhere", is_flag=True, help="Throughout the clip, or with no clip in every transcript.")
@_language_option
def correct(
    heard: str, corrected: str, media_id: str | None, at: str | None, everywhere: bool, language: str | None
) -> None:
    """Correct words in a transcript, once or everywhere. An empty CORRECTED strikes them out."""
    made = call(Correct(heard, corrected, media_id, at, everywhere, language))
    if not made.places:
        warn(f"No transcript holds {made.heard!r} yet.")
    later = "" if made.media_id else " Later transcripts will be corrected too."
    undo = f"`video-harness corrections --undo {made.correction_id}` undoes it."
    show(made, lambda: say(f"Corrected {_extent(made)}.{later} {undo}"))


@command("corrections")
@click.argument("media", type=MEDIA, required=False)
@click.option("--undo", type=int, metavar="ID", help="Put back the words that this correction replaced.")
def corrections(media: str | None, undo: int | None) -> None:
    """List the corrections to transcripts, all or a clip's, or undo one."""
    if undo is None:
        listed = call(ListCorrections(media))
        show(listed, lambda: _print_corrections(listed))
    elif media:
        raise click.UsageError("--undo takes the correction's id alone, with no clip.")
    else:
        undone = call(UndoCorrection(undo))
        show(undone, lambda: say(f"Put {undone.heard!r} back at {_extent(undone)}."))


@command("terms")
@click.argument("folder", type=PATH, required=False)
@click.argument("given", type=TEXT, nargs=-1, metavar="[TERM]...")
@click.option("--replace", is_flag=True, help="Drop the folder's other terms. With no TERM, drop them all.")
def terms(folder: str | None, given: tuple[str, ...], replace: bool) -> None:
    """Tell Whisper the names and terms in a folder's footage. With no arguments, list them."""
    if folder is None and replace:
        raise click.UsageError("Give the folder whose terms are to be replaced.")
    listed = call(ListTerms() if folder is None else SetTerms(folder, given, replace))
    if given:
        warn("These are for clips that are transcribed from now on. For earlier ones, use `video-harness correct`.")
    show(listed, lambda: _print_terms(listed))


def _print_sentences(sentences: list[SaidSentence]) -> None:
    if any(each.speaker for each in sentences):
        print_table(
            ["In", "Speaker", "Said"], ([each.timecode_in, each.speaker or "", each.text] for each in sentences)
        )
    else:
        print_table(["In", "Said"], ([each.timecode_in, each.text] for each in sentences))


def _extent(made: MadeCorrection) -> str:
    return f"{count(made.places, 'place')} in {count(made.clips, 'clip')}"


def _print_corrections(listed: list[MadeCorrection]) -> None:
    def where(each: MadeCorrection) -> str:
        return f"{each.timecode or ''} {each.path or each.media_id or 'everywhere'}".strip()

    if listed:
        rows = ([each.correction_id, each.heard, each.corrected, each.places, where(each)] for each in listed)
        print_table(["Id", "Heard", "Corrected", "Places", "Where"], rows)
    else:
        say("There are no corrections. Make one with `video-harness correct`.")


def _print_terms(listed: list[FolderTerms]) -> None:
    for each in listed:
        say(f"{each.folder}: {', '.join(each.terms)}")
        if each.problem:
            warn(each.problem)
    if not listed:
        say("No folder has terms. Give some with `video-harness terms FOLDER TERM...`.")
