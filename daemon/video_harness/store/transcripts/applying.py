"""Applies corrections to a clip's sentences. Sidecars keep what was heard, so that any correction can be undone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import structs

from video_harness.core.timebase import FrameRange
from video_harness.media.files.subtitles import SUBTITLES_MODEL
from video_harness.store.clip import Clip, Digest, Passage, Summary
from video_harness.store.library.transcript_corrections import Correction
from video_harness.store.transcripts.wording import MARKS, Place, places_of, reworded, span_of, word_places
from video_harness.store.word_index import is_unspaced

# Between two hearings of one word: how far it may move if it is spelt the same, and if it is not.
_SAME_WORDS_WITHIN_S = 0.5
_OTHER_WORDS_WITHIN_S = 0.15
_POSSESSIVE = re.compile("['\u2019]s$")


class Occurrence(NamedTuple):
    sentence: int
    """In its clip's passages."""
    place: Place
    span: FrameRange


def corrected(digest: Digest, corrections: Iterable[Correction]) -> Digest:
    """Each correction is made to what those before it have left."""
    clip, made = digest.clip, dict[str, int]()
    for correction in corrections if any(passage.words for passage in clip.passages) else ():
        if changes := changes_by(correction, clip, digest.summary):
            passages = list(clip.passages)
            for (number, place, _), words in reversed(changes):
                passages[number] = reworded(passages[number], place, words)
            clip = structs.replace(clip, passages=[each for each in passages if each.words or each.text])
            made[correction.key] = len(changes)
    if not made:
        return digest
    clip = structs.replace(clip, as_heard=[each for each in digest.clip.passages if each.pass_name == "speech"])
    return structs.replace(digest, clip=clip, summary=structs.replace(digest.summary, corrections=made))


def changes_by(correction: Correction, clip: Clip, summary: Summary) -> list[tuple[Occurrence, str]]:
    """Where it would change the clip as it stands, and to what."""
    if correction.media_id not in (None, clip.media_id):
        return []
    if correction.span:
        found = _once(correction, correction.span, clip, summary)
    else:
        found = [each for each in occurrences(correction.heard, clip) if not _is_right_already(correction, clip, each)]
    changes = ((each, _text_at(clip, each)) for each in found)
    return [(each, words) for each, old in changes if (words := _in_case_of(old, correction)) != old]


def occurrences(words: str, clip: Clip, track: int | None = None) -> Iterator[Occurrence]:
    for number, sentence in enumerate(clip.passages):
        if sentence.words and track in (None, sentence.track):
            for place in places_of(words, sentence.text):
                yield Occurrence(number, place, span_of(sentence, place))


def _once(correction: Correction, span: FrameRange, clip: Clip, summary: Summary) -> list[Occurrence]:
    languages = clip.languages_of("speech")
    if correction.language and languages and correction.language not in languages:
        return []
    track = languages.index(correction.language) if correction.language in languages else 0

    def nearest(found: Iterable[Occurrence], within_s: float) -> list[Occurrence]:
        off_by = {each: _frames_apart(each.span, span) for each in found}
        close = [each for each, frames in off_by.items() if frames <= within_s * clip.facts.media_fps]
        return sorted(close, key=off_by.__getitem__)[:1]

    if same := nearest(occurrences(correction.heard, clip, track), _SAME_WORDS_WITHIN_S):
        return same
    # Another hearing may get the same sound wrong in another way. Subtitles change only because someone meant them to.
    recipe = summary.finished.get("speech")
    if recipe is None or recipe.model.startswith(SUBTITLES_MODEL) or not correction.corrected:
        return []
    if any(map(is_unspaced, correction.heard)):  # Its timed pieces are not words, and may hold more than was corrected.
        return []
    if any(each.span.overlaps(span) for each in occurrences(correction.corrected, clip, track)):
        return []
    over = (
        _words_over(span, number, each, correction.corrected)
        for number, each in enumerate(clip.passages)
        if each.track == track
    )
    return nearest(filter(None, over), _OTHER_WORDS_WITHIN_S)


def _words_over(span: FrameRange, number: int, sentence: Passage, corrected: str) -> Occurrence | None:
    """Without the marks around them, or an 's that the right words do not replace."""
    if not sentence.span.overlaps(span):
        return None
    timed = zip(sentence.words, word_places(sentence), strict=True)
    if not (inside := [place for word, place in timed if (word.source_in + word.source_out) // 2 in span]):
        return None
    start, text = inside[0].start, sentence.text[inside[0].start : inside[-1].end]
    kept = text.rstrip(MARKS) if _POSSESSIVE.search(corrected) else _POSSESSIVE.sub("", text.rstrip(MARKS))
    place = Place(start + len(text) - len(text.lstrip(MARKS)), start + len(kept))
    return Occurrence(number, place, span_of(sentence, place))


def _frames_apart(one: FrameRange, other: FrameRange) -> int:
    return max(abs(one.source_in - other.source_in), abs(one.source_out - other.source_out))


def _is_right_already(correction: Correction, clip: Clip, found: Occurrence) -> bool:
    """Correcting "Maria" to "Maria Lopez" must not give "Maria Lopez Lopez"."""
    if places_of(correction.corrected, correction.heard):
        return False
    right = places_of(correction.corrected, clip.passages[found.sentence].text)
    return any(place.overlaps(found.place) for place in right)


def _text_at(clip: Clip, found: Occurrence) -> str:
    return clip.passages[found.sentence].text[found.place.start : found.place.end]


def _in_case_of(old: str, correction: Correction) -> str:
    """Words that were typed in small letters take a capital where the old ones had it, as at a sentence's start."""
    words = correction.corrected
    takes_capital = old[:1].isupper() and correction.heard[:1].islower() and words.partition(" ")[0].islower()
    return words[0].upper() + words[1:] if takes_capital else words
