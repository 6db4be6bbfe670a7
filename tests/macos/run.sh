#!/usr/bin/env bash
# Compiles, lints and links the library, shared and static, for macOS. Nothing here can run it. zig
# and the libraries come from conda-forge, which has no ENet, so that transport is only compiled.
# Usage: run.sh BUILD_DIR
set -euo pipefail
build=$(realpath -m "$1")
cd "$(dirname "$0")/../.."
# shellcheck source=tools/setup.sh
source tools/setup.sh
# shellcheck source=tools/sources.sh
source tools/sources.sh

zig_dir=$cache_dir/zig
prefix=$cache_dir/macos
if [[ ! -x $zig_dir/bin/zig ]]; then
    quietly micromamba create -y -p "$zig_dir" -c conda-forge zig=0.15
fi
if [[ ! -f $prefix/lib/pkgconfig/libzstd.pc ]]; then
    CONDA_OVERRIDE_OSX=13 quietly micromamba create -y -p "$prefix" -c conda-forge \
        --platform osx-arm64 libsodium zstd
fi
export PATH=$zig_dir/bin:$PATH ZIG_GLOBAL_CACHE_DIR=$cache_dir/zig-cache

# Only the headers of these two are used, and they are the same on every system.
cp -r /usr/include/xxhash.h /usr/include/enet "$prefix/include"
printf '%s\n' 'Name: xxHash' 'Description: its header alone' "Cflags: -I$prefix/include" \
    "Version: $(pkg-config --modversion libxxhash)" >"$prefix/lib/pkgconfig/libxxhash.pc"

quietly cmake -S . -B "$build" -G Ninja --toolchain "$PWD/tools/macos/toolchain.cmake" \
    -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Debug -DINSTEP_WERROR=ON -DINSTEP_ENET=OFF
quietly cmake --build "$build" --parallel "$processors"
for source in shared/net/enet/*.c; do
    quietly zig cc -target aarch64-macos -std=c11 -Wall -Wextra -Werror -Ishared -Ishared/include \
        -isystem "$prefix/include" -c "$source" -o "$build/enet.o"
done

# The linter needs the system's headers too, which come with zig.
headers=$zig_dir/lib/zig/libc/include/any-macos-any
quietly clang-tidy --quiet shared/platform/macos/*.c -- --target=arm64-apple-macos13 -std=c11 \
    -nostdlibinc -isystem "$headers" -isystem "$prefix/include" -Ishared -Ishared/include

file --dereference "$build/lib/libinstep.dylib" | grep -q 'Mach-O 64-bit arm64'
say "The library compiles and links for macOS."
