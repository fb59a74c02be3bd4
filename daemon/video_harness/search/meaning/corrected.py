"""The meaning of thoughts whose words the editor has corrected. Sidecars keep only that of the words as heard."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from video_harness.access.tasks import Tasks
from video_harness.passes.meaning import MEANING, SPACE
from video_harness.passes.meaning.thoughts import Thought, thoughts_in
from video_harness.passes.speech import SPEECH
from video_harness.search.filtering import SearchSpace
from video_harness.search.meaning.clues import Candidate, candidates_among
from video_harness.store.catalog.embeddings import Neighbour
from video_harness.store.clip import Clip, Passage, Vectors
from video_harness.store.stores import Stores
from video_harness.store.transcripts import Rethought
from video_harness.workers.tasks import EmbedThoughts


@dataclass(frozen=True)
class CorrectedThoughts:
    _stores: Stores
    _tasks: Tasks

    def candidates(
        self, vector: Vectors, surprises: Mapping[str, float], space: SearchSpace, count: int
    ) -> list[Candidate]:
        """The closest thoughts, by the corrected words."""
        catalog, rethought = self._stores.catalog, self._rethought(space.media_ids)
        stale = {(media_id, span) for media_id, each in rethought.items() for span in each.stale}
        stored = catalog.nearest(SPACE, vector, space.among, count + len(stale))
        neighbours = [each for each in stored if (each.media_id, each.span) not in stale] + [
            Neighbour(media_id, span, float(own @ vector))
            for media_id, each in rethought.items()
            for span, own in each.vectors
        ]
        return candidates_among(sorted(neighbours, key=lambda each: -each.cosine)[:count], catalog, surprises)

    def _rethought(self, media_ids: Iterable[str]) -> dict[str, Rethought]:
        """A clip's are embedded by the first search after its transcript has changed."""
        catalog, transcripts, found = self._stores.catalog, self._stores.transcripts, dict[str, Rethought]()
        for media_id in media_ids if transcripts.has_corrections else ():
            summary = catalog.summary(media_id)
            if not (summary and summary.corrections and MEANING.name in summary.finished):
                continue
            known = transcripts.rethought.get(media_id)
            if not (known and known.summary is summary) and (clip := catalog.clip(media_id)):
                heard, now = (_thoughts(each, clip) for each in (clip.as_heard, clip.passages))
                changed = {each.span for each in heard ^ now}
                fresh = [each for each in now if each.span in changed]
                vectors = list(self._tasks.run(EmbedThoughts(tuple(each.text for each in fresh)))) if fresh else []
                known = Rethought(
                    summary, changed, [(each.span, own) for each, own in zip(fresh, vectors, strict=True)]
                )
                transcripts.rethought[media_id] = known
            found |= {media_id: known} if known else {}
        return found


def _thoughts(passages: Iterable[Passage], clip: Clip) -> set[Thought]:
    return set(thoughts_in((each for each in passages if each.pass_name == SPEECH.name), clip.facts.media_fps))
