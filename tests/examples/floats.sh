#!/usr/bin/env bash
# Checks what docs/porting.md says about floats. It builds floats.c in many ways, and lists the
# operations whose results differ from those of a plain build. Needs an x86-64 machine with FMA, gcc,
# clang, qemu-user, and the gcc cross compilers for aarch64, s390x and i686.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

exact='arithmetic|double_arithmetic|multiply_add|double_multiply_add|subnormal|to_integer|sqrtf|sqrt|rounding|fmod|fma'

# results RUNNER COMPILER FLAG...
results() {
    "${@:2}" -static -I"$here/../../shared/include" "$here/floats.c" -o floats -lm
    $1 ./floats
}

# expect safe|unsafe RUNNER COMPILER FLAG...: whether the exact operations come out the same.
expect() {
    results "${@:2}" >other
    local differing verdict=safe
    differing=$(paste plain other | awk '$2 "" != $4 "" { print $1 }')
    if grep -Eqx "$exact" <<<"$differing"; then
        verdict=unsafe
    fi
    echo "$verdict: ${*:2}"
    echo "    ${differing//$'\n'/ }"
    [[ $verdict == "$1" ]] || {
        echo "FAILED: that should be $1"
        exit 1
    }
}

results env gcc -O0 -ffp-contract=off >plain
for compiler in gcc clang; do
    expect safe env $compiler -O3 -flto -march=haswell -fno-math-errno -ffp-contract=off
    expect unsafe env $compiler -O2 -march=haswell
    expect unsafe env $compiler -O2 -ffp-contract=off -ffast-math
    expect unsafe env $compiler -Ofast -ffp-contract=off
done
expect safe env gcc -O2 -march=haswell -std=c11
expect unsafe env clang -O2 -march=haswell -std=c11
# One program and one C library, which picks its code by what the processor has.
expect safe "env GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2" gcc -O0 -ffp-contract=off
for processor in aarch64 s390x; do
    expect safe qemu-$processor $processor-linux-gnu-gcc -O2 -ffp-contract=off
    expect unsafe qemu-$processor $processor-linux-gnu-gcc -O2
done
expect safe qemu-i386 i686-linux-gnu-gcc -O2 -ffp-contract=off -msse2 -mfpmath=sse
expect unsafe qemu-i386 i686-linux-gnu-gcc -O2 -ffp-contract=off
expect unsafe qemu-i386 i686-linux-gnu-gcc -O2 -ffp-contract=off -std=c11
