#!/bin/sh
# Installs this checkout into .venv, then passes any arguments on to video-harness. Safe and quick to repeat.
#
#     ./install.sh search "red car seen from above" FOLDER
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
. "$root/scripts/environment.sh"

program=$venv/bin/video-harness
bin=$HOME/.local/bin

link_program() {
    if [ -e "$bin/video-harness" ] && [ ! -L "$bin/video-harness" ]; then
        say "Left the existing $bin/video-harness alone. This copy is $program"
    elif ! { mkdir -p "$bin" && ln -sf "$program" "$bin/video-harness"; }; then
        say "Could not link video-harness into $bin. Run it as $program"
    else
        case :$PATH: in
            *:"$bin":* | *:"$bin"/:*) ;;
            *) say "$bin is not on your PATH. To run video-harness by name: export PATH=\"$bin:\$PATH\"" ;;
        esac
    fi
}

# Once, and again when the code has changed. A command that follows starts the daemon itself.
add_to_resolve() {
    upgrade=
    if [ -e "$venv/added-to-resolve" ]; then
        changed=$(cd "$root" && find daemon resolve_plugin lua_bridge -name __pycache__ -prune -o \
            -type f -newer "$venv/added-to-resolve" -print 2>/dev/null) || true
        [ -n "$changed" ] || return 0
        upgrade=--upgrade
    fi
    "$program" install --quiet $upgrade ${1:+--no-start} </dev/null >&2 ||
        say "Search works without the scripts for Resolve. To try them again: video-harness install"
    touch "$venv/added-to-resolve" || true
}

set_up installed
link_program
add_to_resolve "$@"
[ $# -eq 0 ] || exec "$program" "$@"
say 'Installed. Try: video-harness search "red car seen from above" FOLDER'
