"""The command for models."""

import click

from video_harness.cli.arguments import PATH, TEXT
from video_harness.cli.calls import call
from video_harness.cli.command import command
from video_harness.cli.output import print_table, say, show
from video_harness.core.sizes import size_text
from video_harness.protocol.models import FetchModels, ListModels, Models, ModelStatus, RemoveModels


@command("models")
@click.argument("action", type=click.Choice(["list", "fetch", "remove"]), default="list")
@click.argument("names", nargs=-1, type=TEXT, metavar="[MODEL|PASS]...")
@click.option("--to", "folder", type=PATH, metavar="FOLDER", help="Fetch into FOLDER, for a machine with no internet.")
def models(action: str, names: tuple[str, ...], folder: str | None) -> None:
    """List each model's purpose, size, licence and state, or fetch or remove some. `fetch` alone gets all that the
    default passes need."""
    if folder and action != "fetch":
        raise click.UsageError("--to goes with fetch.")
    if action == "fetch":
        found = call(FetchModels(names, folder))
    elif (action == "remove") != bool(names):
        raise click.UsageError("Name the models to remove." if action == "remove" else "list takes no names.")
    else:
        found = call(RemoveModels(names) if names else ListModels())
    show(found, lambda: _print_models(found))


def _print_models(found: Models) -> None:
    print_table(["Model", "For", "Size", "Licence", "State"], map(_row, found.models))
    for model in found.models:
        if model.state == "unavailable":
            say(f"{model.name}: {model.note}")
    say(f"Downloads go to {found.folder}, which has {size_text(found.free_bytes)} free.")
    if found.missing_bytes:
        size = size_text(found.missing_bytes)
        say(f"The default passes have {size} to download, at first use or with `video-harness models fetch`.")


def _row(model: ModelStatus) -> list[str]:
    size = size_text(model.size_bytes) if model.size_bytes else "-"
    state = model.state.replace("_", " ") + ", optional" * (bool(model.passes) and not model.is_default)
    return [model.name, model.purpose, size, model.licence or "-", state]
