#!/bin/sh
# Adds the Citewell in this folder to your applications, and lets it open .citewell files.
# "install.sh --remove" undoes that. Neither touches your knowledge bases.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/citewell.desktop
type=$data/mime/packages/citewell.xml
icon=$data/icons/hicolor/scalable/apps/citewell.svg
command=$HOME/.local/bin/citewell

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$type" "$icon"
    [ "$(readlink "$command")" != "$here/citewell" ] || rm "$command"
else
    case $here in *[\"\`\$\\%]*)
        echo "A desktop entry can't name $here. Move it to a folder with a plainer name." >&2
        exit 1
    esac
    for file in "$entry" "$type" "$icon" "$command"; do mkdir -p "$(dirname "$file")"; done
    { grep -v '^Exec=' "$here/citewell.desktop"; printf 'Exec="%s" %%f\n' "$here/citewell-gui"; } >"$entry"
    cp "$here/citewell.xml" "$type"
    cp "$here/citewell.svg" "$icon"
    ln -sf "$here/citewell" "$command"
    echo "Citewell is in your applications. Keep this folder where it is."
fi
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
