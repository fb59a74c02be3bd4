"""The stories as one caller sees them. One who is kept to a folder sees only those that were planned within it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from video_harness.access.caller import Caller
from video_harness.access.confinement import Confined
from video_harness.access.footage import Footage
from video_harness.core.errors import InvalidRequest, UnknownMedia
from video_harness.core.serial import from_json, to_json
from video_harness.edit.offline import offline_notes
from video_harness.protocol.stories import Story, StorySummary
from video_harness.store.library.stories import StoredStories, StoredStory
from video_harness.story.plan import Plan
from video_harness.story.report import seconds, story_of


class Kept(NamedTuple):
    name: str
    revision: int
    plan: Plan


@dataclass(frozen=True)
class Shelf(Confined):
    _caller: Caller
    _footage: Footage
    _stored: StoredStories

    def summaries(self) -> list[StorySummary]:
        return [
            StorySummary(name, revision, len(plan.beats), seconds(plan, plan.frames))
            for name, revision, plan in self._all()
        ]

    def plans(self) -> list[Plan]:
        return [kept.plan for kept in self._all()]

    def find(self, name: str) -> Kept | None:
        stored = self._stored.find(name)
        return self._seen(stored) if stored else None

    def get(self, name: str) -> Kept:
        if kept := self.find(name):
            return kept
        names = ", ".join(repr(each.name) for each in self._all())
        raise InvalidRequest(f"No story is named {name!r}. " + (f"There are: {names}." if names else "Plan it first."))

    def earlier(self, name: str) -> list[Kept]:
        """Newest first."""
        return [*filter(None, map(self._seen, self._stored.earlier(name)))]

    def save(self, name: str, plan: Plan, before: Kept | None) -> Kept:
        """Refuses if the story is no longer as it was in `before`."""
        if before is None and self._stored.find(name) and not self.find(name):
            raise InvalidRequest(f"The name {name!r} is taken. Choose another.")
        for media_id in {shot.source.media_id for shot in plan.shots}:
            self._footage.rewrites.prepare_for(media_id)
        return Kept(name, self._stored.save(name, to_json(plan).decode(), before.revision if before else 0), plan)

    def delete(self, name: str) -> None:
        self._stored.delete(self.get(name).name)

    def shown(self, kept: Kept) -> Story:
        places = {}
        for media_id in kept.plan.media_ids:
            with suppress(UnknownMedia):
                places[media_id] = self._footage.named(media_id).whereabouts
        story = story_of(*kept, {media_id: str(place.path) for media_id, place in places.items()})
        in_cut = {kept.plan.music_id, *(shot.source.media_id for shot in kept.plan.shots)}
        story.warnings += offline_notes(places[each] for each in places if each in in_cut)
        return story

    @property
    def folder(self) -> str | None:
        """The one to which the caller is kept."""
        return str(confinement.folder) if (confinement := self._caller.confinement) else None

    def _all(self) -> list[Kept]:
        return [*filter(None, map(self._seen, self._stored.all()))]

    def _seen(self, stored: StoredStory) -> Kept | None:
        """The notes of a plan that was made over the whole library may name any clip or timeline."""
        plan = from_json(stored.plan, Plan)
        return Kept(stored.name, stored.revision, plan) if self.folder in (None, plan.made_within) else None
