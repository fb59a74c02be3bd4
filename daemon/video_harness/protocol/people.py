"""Operations on the people who are seen and heard in the footage."""

from typing import Annotated

from msgspec import Meta, Struct

from video_harness.core.detections import Box
from video_harness.core.facts import AppearanceKind, MediaKind
from video_harness.core.timebase import FrameRange
from video_harness.protocol.library import Limit, Offset
from video_harness.protocol.requests import Request
from video_harness.protocol.searching import Scope

EXPLANATION = (
    "To tell people apart, this keeps measurements of every face or voice in your footage on this machine, which are "
    "personal data and can be erased at any time."
)
CLIPS_LISTED = 100

PersonId = Annotated[str, Meta(min_length=1, max_length=200, description="A person's id, or their name.")]
AppearanceIds = Annotated[tuple[str, ...], Meta(min_length=1, description="From `people_show`.")]


class ListedAppearance(Struct, kw_only=True):
    appearance_id: str
    kind: AppearanceKind
    media_id: str
    media_kind: MediaKind
    path: str
    source_in: int
    source_out: int
    """From the start of its first range to the end of its last."""
    ranges: list[FrameRange]
    media_fps: str
    timecode_in: str
    seconds: float
    frame: int
    """Where a face is seen best, or where a voice's longest turn starts."""
    box: Box | None
    is_confirmed: bool
    """It was theirs when the editor last made a decision about them."""


class PersonClip(Struct):
    media_id: str
    path: str


class ListedPerson(Struct, kw_only=True):
    person_id: str
    name: str | None
    is_hidden: bool
    clips: list[PersonClip]
    """The first `CLIPS_LISTED`, where they appear longest first."""
    clip_count: int
    faces: int
    voices: int
    seconds_seen: float
    seconds_heard: float
    face: ListedAppearance | None
    """The clearest, for a portrait."""
    voice: ListedAppearance | None


class ListPeople(Request[list[ListedPerson]], frozen=True):
    """List the people found by the faces and speakers passes, which only the user can turn on, most seen first. Pass a
    `face` to contact_sheet to see it.

    A page shorter than `limit` is the last.
    """

    OPERATION = "people"
    scope: Scope = ()
    kind: Annotated[AppearanceKind | None, Meta(description="Only those with a face, or a voice.")] = None
    hidden: Annotated[bool, Meta(description="List the hidden ones instead.")] = False
    offset: Annotated[int, Meta(ge=0, description="How many to skip.")] = 0
    limit: Limit = 50


class PersonPage(Struct, kw_only=True):
    person: ListedPerson
    appearances: list[ListedAppearance]
    total: int
    next_offset: int | None


class ShowPerson(Request[PersonPage], frozen=True):
    """List where one person is seen and heard."""

    OPERATION = "people_show"
    person_id: PersonId
    offset: Offset = 0
    limit: Limit = 50


class Decided(Struct, kw_only=True):
    person_id: str
    """Who the person now is. It differs from the one given after a merge, and is the new one after a split."""
    name: str | None
    message: str
    """What was done, as a sentence for the editor."""


class NamePerson(Request[Decided], frozen=True):
    """Name or rename a person. A name that is already in use merges the two."""

    OPERATION = "people_name"
    person_id: PersonId
    name: Annotated[str, Meta(max_length=200, description="Empty takes the name away.")]


class MergePeople(Request[Decided], frozen=True):
    """Make several people one, or link a voice to a face. The first name among them is kept."""

    OPERATION = "people_merge"
    person_ids: Annotated[tuple[PersonId, ...], Meta(min_length=2, max_length=1000)]


class SplitPerson(Request[Decided], frozen=True):
    """Move some of a person's appearances to someone else."""

    OPERATION = "people_split"
    person_id: PersonId
    appearance_ids: AppearanceIds
    name: Annotated[str, Meta(max_length=200, description="Whose they are, if known.")] = ""


class NotPerson(Request[Decided], frozen=True):
    """Say that some appearances are not this person."""

    OPERATION = "people_not"
    person_id: PersonId
    appearance_ids: AppearanceIds


class HidePerson(Request[Decided], frozen=True):
    """Leave a stranger out of the list of people."""

    OPERATION = "people_hide"
    person_id: PersonId
    undo: bool = False


class SuggestedLink(Struct, kw_only=True):
    face: ListedPerson
    voice: ListedPerson
    seconds_together: float
    clips_together: int


class ListLinks(Request[list[SuggestedLink]], frozen=True):
    """List voices that keep coinciding with a face. `people_merge` accepts one."""

    OPERATION = "people_links"
    limit: Limit = 20


class DismissLink(Request[Decided], frozen=True):
    """Stop suggesting that a voice belongs to a face."""

    OPERATION = "people_dismiss"
    face_id: PersonId
    voice_id: PersonId


class ForgottenPeople(Struct, kw_only=True):
    people: int
    appearances: int
    clips: int
    notes: list[str]
    """What indexing will do next, and what could not be reached, as sentences for the editor."""


class ForgetPeople(Request[ForgottenPeople], frozen=True):
    """Erase for good the faces, voices, name and decisions of one person, or of everyone."""

    OPERATION = "people_forget"
    person_id: PersonId | None = None
    everyone: Annotated[bool, Meta(description="Must be true if no person is given.")] = False


class Recognition(Struct, kw_only=True):
    faces: bool
    speakers: bool
    """Whether that pass runs on new footage."""
    people: int
    hidden: int
    not_analysed: str | None = None
    """A sentence that counts the clips which a pass that is on has not had, so that nobody in them is listed."""
    explanation: str = EXPLANATION
    job_id: str | None = None
    """Of the job that `index` started."""
    absent_drives: list[str] = []
    """Whose footage `index` had to leave out."""


class GetRecognition(Request[Recognition], frozen=True):
    """Say whether the user has turned on the faces and speakers passes."""

    OPERATION = "people_status"


class SetRecognition(Request[Recognition], frozen=True):
    """Turn the faces and speakers passes on or off, in config.yaml. Nothing is erased."""

    OPERATION = "people_switch"
    faces: bool | None = None
    speakers: bool | None = None
    index: Annotated[bool, Meta(description="Run those turned on over all indexed footage that is online.")] = False
