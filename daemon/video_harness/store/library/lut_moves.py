"""Keeps LUT choices and speech terms with their footage when a clip, a folder or a drive is renamed."""

import os
from pathlib import Path

from video_harness.media.files.paths import sql_under
from video_harness.media.files.sequence import exists
from video_harness.store.database import Database
from video_harness.store.library.luts import LutChoice, LutChoices
from video_harness.store.library.terms import SpeechTerms


def follow_move(database: Database, old: Path, new: Path, old_mount: Path, is_untouched: bool) -> None:
    """Moves the choices of a clip that has left `old`. `is_untouched` means that only a parent folder moved."""
    luts, renames = LutChoices(database), _renames(old, new, old_mount, is_untouched)
    old_top, new_top = renames[-1]
    SpeechTerms(database).follow(old_top, new_top)
    if not luts.within(old_top) and (luts.nearest(old_top) is None or luts.nearest(new_top)):
        return
    # A folder's LUT must not spread to other footage that was already in the destination.
    old_top, new_top = next((pair for pair in reversed(renames) if not _holds_others(database, *pair)), renames[0])

    def moved(path: Path) -> Path:
        there = new_top / path.relative_to(old_top) if path.is_relative_to(old_top) else path
        return there if exists(there) else path

    inherited, chosen = luts.nearest(old_top), {choice.path for choice in luts.within(new_top)}
    for choice in luts.within(old_top):
        if moved(choice.path) != choice.path and moved(choice.path) in chosen:
            luts.remove(choice.path)  # The editor has chosen again under the new name.
        else:
            luts.move(choice.path, moved(choice.path), moved(choice.lut))
    if inherited and new_top != new and luts.nearest(new_top) is None:
        luts.save(LutChoice(new_top, moved(inherited.lut), inherited.digest))


def _renames(old: Path, new: Path, old_mount: Path, is_untouched: bool) -> list[tuple[Path, Path]]:
    """The old and new paths of the clip, then of each parent that moved with it, up to the renamed one."""
    renames = [(old, new)]
    for old_folder, new_folder in zip(old.parents, new.parents[:-1], strict=False):
        is_renamed = old_folder.name != new_folder.name
        # Linux leaves an empty folder where a drive was.
        has_gone = not os.path.lexists(old_folder) or (old_folder == old_mount and not os.path.ismount(old_mount))
        if not has_gone or (is_renamed and not is_untouched):
            break
        renames.append((old_folder, new_folder))
        if is_renamed:
            break
    return renames


def _holds_others(database: Database, old: Path, new: Path) -> bool:
    came_along = f"SELECT media_id FROM {{}} WHERE {sql_under('path', '?1')}"
    statement = (
        f"SELECT 1 FROM locations WHERE {sql_under('path', '?2')} AND media_id NOT IN"
        f" ({came_along.format('locations')} UNION {came_along.format('former_locations')}) LIMIT 1"
    )
    return bool(database.run(statement, [str(old), str(new)]))
