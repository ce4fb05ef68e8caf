#!/usr/bin/env bash
# Runs this checkout on a Windows Python with the Windows wheels, under Wine on Linux.
#
#     packaging/windows/wine.sh FOLDER -m pytest -n0 tests/core/store
#     packaging/windows/wine.sh FOLDER -m citewell.app gui
#
# The first run fills FOLDER with about 3 GB. The other arguments go to python.exe. It needs
# micromamba, uv, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
folder=$(realpath -m "$1")
shift
python=$folder/python
packages=$python/Lib/site-packages

windows_path() { echo "Z:${1//\//\\}"; }

export WINEPREFIX=$folder/prefix WINEDEBUG=${WINEDEBUG:--all} LC_ALL=C.UTF-8
export WINEPATH="$(windows_path "$python");$(windows_path "$python/Library/bin")"
# Microsoft's own C and C++ runtimes, since Wine's lack functions that numpy and torch call.
runtimes=ucrtbase,msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1,vcomp140
export WINEDLLOVERRIDES="mscoree,mshtml=;$runtimes,mscms=n,b"
export KMP_AFFINITY=disabled  # torch's OpenMP would ask about NUMA nodes, which Wine 8 can't answer.
export HF_HUB_DISABLE_SYMLINKS=1  # Wine 8 says that it has made a link, and makes none.
unset PYTHONPATH

# Makes a DLL that only passes calls on. Each line of the input is "NAME = OTHER_DLL.NAME".
forwarding_dll() {
    { echo EXPORTS; cat; } >"$folder/$1.def"
    x86_64-w64-mingw32-ld --shared --entry=0 -o "$python/$1.dll" "$folder/$1.def"
}

# Windows 10 has these, and Wine 8 doesn't. Libraries in Rust need the first, and Qt the others.
add_missing_dlls() {
    forwarding_dll bcryptprimitives <<<"ProcessPrng = advapi32.SystemFunction036"
    cp "$python"/Library/bin/icu{uc,dt}78.dll "$python"
    x86_64-w64-mingw32-objdump -p "$packages/PySide6/Qt6Core.dll" |
        grep -oiE '\bucnv_\w+' | sed 's/.*/& = icuuc78.&_78/' | forwarding_dll icuuc
    # Qt asks for the screen's colour profile. Any function that returns 0 tells it there is none.
    x86_64-w64-mingw32-objdump -p "$packages/PySide6/plugins/platforms/qwindows.dll" |
        sed -n '/DLL Name: mscms/I,/^$/p' |
        awk 'NR > 2 && NF { print $3, "= kernel32.IsDebuggerPresent" }' | forwarding_dll mscms
}

if ! cmp -s "$root/pyproject.toml" "$folder/installed.toml"; then
    [ -e "$python/python.exe" ] || micromamba create --yes --quiet --prefix "$python" \
        --platform win-64 --channel conda-forge python=3.11 ucrt vc14_runtime icu=78
    uv pip install --target "$packages" --python-platform x86_64-pc-windows-msvc \
        --python-version 3.11 --requirements "$root/pyproject.toml" --extra dev torch==2.13.0 \
        --editable "$root"
    for part in core app resources; do windows_path "$root/$part"; done >"$packages/checkout.pth"
    add_missing_dlls
    wine winecfg -v win10
    cp "$root/pyproject.toml" "$folder/installed.toml"
fi

# Python can't start under Wine if its output is a file, so that goes through a pipe.
wine "$python/python.exe" "$@" 2>&1 | cat
