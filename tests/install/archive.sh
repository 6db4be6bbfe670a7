#!/usr/bin/env bash
# archive.sh STATIC_LIBRARY SHARED_LIBRARY
# Every global name in the static library starts with instep_, and it has all that the shared one
# exports.
set -euo pipefail

# Names with two underscores are the compiler's, such as those that a sanitizer adds.
defined=$(nm --extern-only --defined-only --just-symbols "$1" | grep -vE '^(__|$)|:$' | sort -u)
grep -qx instep_private_buffer_free <<<"$defined"
if grep -v '^instep_' <<<"$defined"; then
    exit 1
fi
missing=$(comm -23 <(nm --dynamic --defined-only --just-symbols "$2" | sort) - <<<"$defined")
echo "$missing"
[[ -z $missing ]]
