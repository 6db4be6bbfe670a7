#!/usr/bin/env bash
# run.sh [BUILD_DIR [WAY...]]
# Tries each way of getting Instep, outside the checkout, and plays a match from what it gives. It
# installs from BUILD_DIR, which must be configured without sanitizers, or else from a new build.
# The ways are cmake_package, pkg_config, fetch_content, without_enet and deb. Nothing is installed
# system-wide.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")/../.." && pwd)
build_dir=${1:+$(cd "$1" && pwd)}
ways=("${@:2}")
[[ ${#ways[@]} -gt 0 ]] || ways=(cmake_package pkg_config fetch_content without_enet deb)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
CMAKE_BUILD_PARALLEL_LEVEL=$(getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL
unset INSTEP_PASSWORD CFLAGS CMAKE_BUILD_TYPE CMAKE_EXPORT_COMPILE_COMMANDS
programs=(instep instep-server instep-client instep-lab)

fail() {
    cat "$work/output" >&2
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS COMMAND...: keeps what it prints, for `printed` and for a failure.
expect() {
    local status=0
    "${@:2}" >"$work/output" 2>&1 || status=$?
    [[ $status -eq $1 ]] || fail "exit status $status, not $1: ${*:2}"
}

printed() {
    grep -Eq -- "$1" "$work/output" || fail "nothing matches $1"
}

never_printed() {
    ! grep -Eq -- "$1" "$work/output" || fail "something matches $1"
}

# build_project FOLDER OPTION...: into FOLDER/build.
build_project() {
    expect 0 cmake -S "$1" -B "$1/build" "${@:2}"
    expect 0 cmake --build "$1/build"
}

# plays PREFIX OPTION...: that tree's programs play a match that ends in sync.
plays() {
    expect 0 "$1/bin/instep" launch --headless --players 2 --net wifi "${@:2}"
    printed '^Verdict: in sync'
}

has_both_libraries() {
    local shared
    shared=$(find "$1" -name libinstep.so)
    expect 0 "$source_dir/tests/install/exports.sh" "$shared" "$1/include"
    expect 0 "$source_dir/tests/install/archive.sh" "${shared%.so}.a" "$shared"
}

# counts FOLDER: the user's project, built there, plays on each library.
counts() {
    expect 0 "$1/build/counter"
    expect 0 "$1/build/static_counter"
    expect 0 readelf --dynamic "$1/build/static_counter"
    never_printed libinstep
}

# only_packages FOLDER NAME...: makes a folder in which pkg-config finds those and no others.
only_packages() {
    mkdir "$1"
    local name
    for name in "${@:2}"; do
        ln -s "$(pkg-config --variable=pcfiledir "$name")/$name.pc" "$1/"
    done
}

is_complete() {
    local file
    for file in "${programs[@]}"; do
        expect 0 "$1/bin/$file" --version
    done
    for file in README.md LICENSE docs/library.md docs/tutorial/README.md; do
        expect 0 test -s "$1/share/doc/instep/$file"
    done
    expect 0 diff -r "$source_dir/shared/include" "$1/include"
    has_both_libraries "$1"
}

# Installs, then moves the tree, as unpacking an archive elsewhere would.
prefix=$work/moved
install_and_move() {
    if [[ -z $build_dir ]]; then
        build_dir=$work/build
        expect 0 cmake -S "$source_dir" -B "$build_dir" -DINSTEP_TESTS=OFF
    fi
    expect 0 cmake --build "$build_dir" --target libinstep libinstep_static "${programs[@]}"
    expect 0 cmake --install "$build_dir" --prefix "$work/installed"
    mv installed "$prefix"
    is_complete "$prefix"
    expect 1 grep -rIF -e "$work" -e "$source_dir/shared" -e "$build_dir/" "$prefix"/lib*
}

# The tutorial, as its page tells it, and the other projects of the installed manual.
cmake_package() {
    local instep=$prefix/bin/instep project
    cp -r "$prefix"/share/doc/instep/docs/{tutorial,examples,porting} .
    for project in tutorial examples porting; do
        build_project $project -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_TYPE=Debug
    done
    expect 0 readelf --dynamic --dyn-syms tutorial/build/pong.so
    never_printed 'libinstep|UND instep'
    plays "$prefix" --game tutorial/build/pong.so --seconds 10
    expect 0 examples/build/mailbox
    expect 0 "$instep" synctest --game porting/build/orchard.so

    expect 0 patch -d tutorial -p1 -i desync.patch
    expect 0 cmake --build tutorial/build
    local game=(--game tutorial/build/pong.so)
    expect 1 "$instep" launch "${game[@]}" --client tutorial/build/pong-client --headless \
        --net mobile --seconds 10 --out planted
    local logs=(planted/server/desync-*.instep)
    expect 1 "$instep" desync "${logs[0]}" "${game[@]}" --blame
    printed '^  velocity.y  server'
    printed 'in bounce_off_paddle at .*pong.c'
}

pkg_config() {
    local -x PKG_CONFIG_LIBDIR
    PKG_CONFIG_LIBDIR=$(find "$prefix" -name pkgconfig)
    local flags standard
    read -ra flags <<<"$(pkg-config --cflags --libs 'instep >= 1.0')"
    flags+=("-Wl,-rpath,$(pkg-config --variable=libdir instep)")
    for standard in c11 c++11; do
        expect 0 cc -x "${standard%11}" -std=$standard "$source_dir/tests/install/user/counter.c" \
            "${flags[@]}" -o counter
        expect 0 ./counter
        printed "^Instep $(pkg-config --modversion instep) counted 100 ticks"
    done
    read -ra flags <<<"$(pkg-config --static --cflags --libs instep)"
    local program
    for program in counter listener; do
        # The linker prefers a shared library, and Debian has no static ENet for `cc -static`.
        expect 0 cc "$source_dir/tests/install/user/$program.c" \
            "${flags[@]/#-linstep/-l:libinstep.a}" -o $program
        expect 0 ./$program
    done
    read -ra flags <<<"$(pkg-config --cflags instep)"
    expect 0 cc -shared -fPIC "${flags[@]}" "$source_dir/docs/tutorial/pong.c" -o pong.so
    plays "$prefix" --game ./pong.so --seconds 1
}

# A repository of the files as they are now, committed or not.
publish() {
    mkdir "$1"
    git -C "$source_dir" ls-files -z --cached --others --exclude-standard |
        tar -C "$source_dir" --null --ignore-failed-read -T - -c | tar -C "$1" -x
    git -C "$1" init --quiet --initial-branch=main
    git -C "$1" add .
    git -C "$1" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
        commit --quiet --message=snapshot
}

fetch_content() {
    publish repository
    # A machine that has the library's four dependencies, and no SDL, popt, cJSON or cmocka.
    only_packages few libenet libsodium libxxhash libzstd
    cp -r "$source_dir/tests/install/user" fetching
    PKG_CONFIG_LIBDIR=$work/few build_project fetching -DINSTEP_URL="file://$work/repository"
    counts fetching
    expect 0 fetching/build/listener

    # None of our flags, tests, programs or install rules reach the project.
    touch fetching/counter.c
    expect 0 cmake --build fetching/build --verbose
    grep -E -- ' -c .*counter\.c' output >command_line
    expect 1 grep -E -- ' -(W|f|O|g|std|D)' command_line
    expect 0 ctest --test-dir fetching/build --show-only
    printed 'Total Tests: 0'
    expect 0 cmake --install fetching/build --prefix "$work/nothing"
    expect 1 test -e nothing
    expect 0 find fetching/build -name compile_commands.json -o -name 'CPack*' -o -name instep-server
    never_printed .
}

without_enet() {
    only_packages fewer libsodium libxxhash libzstd
    PKG_CONFIG_LIBDIR=$work/fewer expect 0 cmake -S "$source_dir" -B bare-build -DINSTEP_ENET=OFF \
        -DINSTEP_WERROR=ON -DCMAKE_BUILD_TYPE=Debug
    expect 0 cmake --build bare-build
    expect 0 cmake --install bare-build --prefix "$work/bare"
    has_both_libraries "$work/bare"
    expect 1 grep -rE 'lenet|libenet|enet_host_' bare/lib*
    cp -r "$source_dir/tests/install/user" offline
    build_project offline -DCMAKE_PREFIX_PATH="$work/bare"
    counts offline
    expect 1 offline/build/listener
    printed 'built without ENet'
    expect 0 offline/build/listener localhost
}

deb() {
    expect 0 cpack --config "$build_dir/CPackConfig.cmake" -B package
    local package=(package/instep_*.deb) name
    expect 0 dpkg-deb --field "${package[0]}" Depends
    for name in libc6 libenet libsodium libzstd libsdl2-2 libsdl2-ttf libpng libpopt libcjson libdw; do
        printed "(^| )$name"
    done
    never_printed '-dev|cmocka'
    expect 0 apt-get install --simulate "./${package[0]}"
    expect 0 dpkg-deb --extract "${package[0]}" root
    is_complete "$work/root/usr"
    plays root/usr --seconds 2
    cp -r "$source_dir/tests/install/user" finding
    build_project finding -DCMAKE_PREFIX_PATH="$work/root/usr"
    counts finding
    expect 0 finding/build/listener
}

for way in install_and_move "${ways[@]}"; do
    echo "$way (at $SECONDS s)"
    "$way"
done
echo "passed in $SECONDS s"
