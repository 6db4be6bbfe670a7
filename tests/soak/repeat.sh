#!/usr/bin/env bash
# A sound module passes. One that calls rand() fails, and the printed command fails in the same way.
# Usage: repeat.sh INSTEP BROKEN_MODULE
set -euo pipefail
"$1" soak --game "$2" --seeds 3 --seconds 5

status=0
first=$("$1" soak --game "$2" --set fault=4 --set from=200 --seed 7 --seeds 1 --seconds 30) || status=$?
[[ $status -eq 1 ]]
failure=$(grep '^seed 7 failed: .* disagree about tick' <<<"$first")

status=0
second=$(bash -c "$(sed -n 's/^  To repeat it: //p' <<<"$first")") || status=$?
[[ $status -eq 1 ]]
grep -F "$failure" <<<"$second"

# So does one that crashes.
ulimit -c 0
if last=$("$1" soak --game "$2" --set fault=12 --seeds 5 2>&1); then
    exit 1
fi
grep -E -- '^  To repeat it: .* --seed 1$' <<<"$last"
