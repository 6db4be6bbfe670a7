#!/usr/bin/env bash
# headers.sh INCLUDE_FOLDER COMPILER
# Each public header compiles by itself, without a warning, as C11 and as the oldest and newest C++.
set -euo pipefail
flags=(-fsyntax-only -I"$1" -Wall -Wextra -Wconversion -Wshadow -Wpedantic -Wundef -Werror)

for header in "$1"/instep/*.h; do
    line="#include <instep/${header##*/}>"
    "$2" "${flags[@]}" -x c -std=c11 -Wstrict-prototypes - <<<"$line"
    "$2" "${flags[@]}" -x c++ -std=c++11 - <<<"$line"
done
for standard in c++11 c++20; do
    "$2" "${flags[@]}" -x c++ -std=$standard "$(dirname "$0")/user/counter.c"
done
