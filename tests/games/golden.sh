#!/bin/sh
# Checks the pinned hashes of golden.c under gcc and clang at -O0 and -O3. With --cross it also
# checks them under qemu on aarch64, s390x (big-endian) and i686 (32-bit).
set -eu

case "$*" in
"" | --cross) ;;
*)
    echo "usage: $0 [--cross]" >&2
    exit 2
    ;;
esac

cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

# A cross compiler must see this header and none of the host's others.
cp "$(pkg-config --variable=includedir libxxhash)/xxhash.h" "$work"

# check RUNNER COMPILER FLAG...
check() {
    runner=$1
    shift
    for program in "$runner" "$1"; do
        if ! command -v "$program" >/dev/null; then
            echo "$0: $program is not installed" >&2
            exit 2
        fi
    done
    "$@" -std=c11 -I. -Ishared -Ishared/include -isystem "$work" -o "$work/golden" \
        tests/games/golden.c shared/base/*.c shared/sim/*.c shared/games/*.c shared/games/*/*.c
    if "$runner" "$work/golden" >"$work/output"; then
        echo "equal    $*"
    else
        echo "DIFFERS  $*"
        cat "$work/output"
        status=1
    fi
}

status=0
for compiler in gcc clang; do
    check env "$compiler" -O0
    check env "$compiler" -O3
done
if [ "$*" = --cross ]; then
    check qemu-aarch64 aarch64-linux-gnu-gcc -O2 -static
    check qemu-s390x s390x-linux-gnu-gcc -O2 -static
    check qemu-i386 i686-linux-gnu-gcc -O2 -static
fi
exit "$status"
