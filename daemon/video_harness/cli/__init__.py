"""The command line."""

import atexit
import gc
import sys

import click

from video_harness.cli.command import program
from video_harness.cli.output import print_json, warn
from video_harness.core.errors import HarnessError, InvalidRequest, storage_error


def main() -> None:
    # Python's last collection, as it exits, would otherwise walk through every module.
    atexit.register(gc.freeze)
    try:
        sys.exit(program.main(prog_name="video-harness", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "video-harness"
        _fail(InvalidRequest(f"{error.format_message()} See `{command} --help`."))
    except click.Abort:
        sys.exit(130)
    except HarnessError as error:
        _fail(error)
    except OSError as error:
        _fail(storage_error(error))


def _fail(error: HarnessError) -> None:
    warn(f"Error: {error}")
    if "--json" in sys.argv:
        print_json({"error": {"code": error.code, "message": str(error)}})
    sys.exit(2 if isinstance(error, InvalidRequest) else 1)
