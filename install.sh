#!/bin/sh
# Installs a copy of this checkout, then passes any arguments on to video-harness. Safe and quick to repeat.
#
#     ./install.sh search "red car seen from above" FOLDER
#
# The copy lies outside the checkout, which may then be moved or deleted. It could not stay in Documents or on the
# Desktop: macOS refuses those folders to a login job, and iCloud hides files there that Python needs.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
case ${XDG_DATA_HOME:-} in
    /*) prefix=${XDG_DATA_HOME%/}/video-harness ;;
    *) prefix=${HOME%/}/.local/share/video-harness ;;
esac
venv=$prefix/venv tools=$prefix/tools
. "$root/scripts/environment.sh"

program=$venv/bin/video-harness
bin=$HOME/.local/bin
added=$prefix/added-to-resolve

sources_checksum() (
    cd "$root" &&
        find daemon resolve_plugin lua_bridge types.yaml \( -name __pycache__ -o -name '.*' \) -prune -o \
            -type f -exec cksum {} + | LC_ALL=C sort | cksum
)

# Before 0.2 the program lay in the checkout's .venv.
is_installed_in_checkout() { [ -f "$root/.venv/installed" ] && [ ! -L "$root/.venv/installed" ]; }

install_copy() {
    package=.
    if [ -e "$venv/bin/dask" ] || { is_installed_in_checkout && [ -e "$root/.venv/bin/dask" ]; }; then
        package='.[dask]'
    fi
    mkdir -p "$prefix" || die "Set XDG_DATA_HOME to a folder that you can write to, and run this again."
    set_up installed "$(sources_checksum)" --reinstall-package video-harness "$package"
}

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
    [ "$(cat "$added" 2>/dev/null)" != "$(cat "$venv/installed")" ] || return 0
    upgrade=
    if [ -e "$added" ] || [ -e "$root/.venv/added-to-resolve" ]; then upgrade=--upgrade; fi
    "$program" install --quiet $upgrade ${1:+--no-start} </dev/null >&2 ||
        say "Search works without that. To try it again: video-harness install"
    cp "$venv/installed" "$added"
    rm -f "$root/.venv/added-to-resolve" || true
}

# Agents' settings and other homes' login jobs may name programs in .venv. A developer's own .venv is left alone.
link_checkout() {
    if is_installed_in_checkout && [ ! -e "$root/.venv/installed-for-tests" ]; then rm -rf "$root/.venv"; fi
    [ -e "$root/.venv" ] || { mkdir "$root/.venv" && ln -s "$venv"/* "$root/.venv"; }
}

install_copy
link_program
add_to_resolve "$@"
link_checkout 2>/dev/null || true # The checkout may be read-only.
[ $# -eq 0 ] || exec "$program" "$@"
say 'Installed. Try: video-harness search "red car seen from above" FOLDER'
