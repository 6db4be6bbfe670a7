#!/usr/bin/env bash
# exports.sh LIBRARY INCLUDE_FOLDER
# The library's symbols are exactly the functions that its headers declare, and it needs none of the
# libraries that only the programs use.
set -euo pipefail
library=$1

# Once preprocessed, a declaration is an instep_ name and a bracket outside any braces, in a
# statement that ends with a semicolon. That finds one that lacks INSTEP_API too.
declared() {
    cat "$1"/instep/*.h | sed -n 's|^#ifndef INSTEP_\(.*\)_H$|#include <instep/\L\1.h>|p' |
        cc -E -P -I"$1" - | tr '\n' ' ' |
        sed -e ':inner' -e 's/{[^{}]*}/@/g' -e 't inner' -e 's/[;@]/&\n/g' |
        sed -n 's/^[^=]*\b\(instep_[a-z0-9_]*\)(.*) *;$/\1/p' | sort
}

exported=$(nm --dynamic --defined-only --just-symbols "$library" | sort)
grep -qx instep_client_update <<<"$exported"
diff --unified=0 --label declared --label exported <(declared "$2") - <<<"$exported"

dynamic=$(readelf --dynamic "$library")
grep -F 'soname: [libinstep.so.1]' <<<"$dynamic"
if grep -Ei 'NEEDED.*(sdl|popt|cjson|png|libdw|libelf)' <<<"$dynamic"; then
    exit 1
fi
