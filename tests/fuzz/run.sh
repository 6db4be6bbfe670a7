#!/usr/bin/env bash
# Builds the fuzzers and runs each for a while, from a fixed seed and a fresh corpus.
# Usage: tests/fuzz/run.sh BUILD_DIR SECONDS [SEED]
# Configure BUILD_DIR with:
#   -DCMAKE_C_COMPILER=clang -DINSTEP_FUZZ=ON -DINSTEP_SANITIZE=address,undefined
set -euo pipefail
if [[ $# -lt 2 ]]; then
    echo "usage: $0 BUILD_DIR SECONDS [SEED]" >&2
    exit 2
fi
if ! grep -qsE '^INSTEP_FUZZ:BOOL=(ON|1|TRUE)$' "$1/CMakeCache.txt"; then
    echo "$1 is not configured with -DINSTEP_FUZZ=ON" >&2
    exit 2
fi
cmake --build "$1" --target fuzzers | tail -n 20
folder=$(cd "$1/tests/fuzz" && pwd)

for fuzzer in "$folder"/*_fuzzer; do
    name=$(basename "$fuzzer" _fuzzer)
    corpus=$folder/$name-corpus
    rm -rf "$corpus"
    mkdir "$corpus"
    "$folder/test_fuzz_$name" "$corpus" >/dev/null
    if ! "$fuzzer" "$corpus" -seed="${3:-1}" -max_total_time="$2" -timeout=60 \
        -malloc_limit_mb=256 -artifact_prefix="$folder/$name-" 2>"$folder/$name.log"; then
        tail -n 60 "$folder/$name.log" >&2
        echo "$name failed; to repeat it, give $fuzzer the file named above" >&2
        exit 1
    fi
    echo "$name: $(grep -E '^#[0-9]+\s+DONE' "$folder/$name.log")"
done
