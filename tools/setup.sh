# shellcheck shell=bash disable=SC2034 # variables are for those who source this
# What demo.sh, test.sh and .ci/run share: getting the packages, and building. Source it.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${INSTEP_BUILD_DIR:-$source_dir/build}
processors=$(getconf _NPROCESSORS_ONLN)

# Debian's and Ubuntu's names.
build_packages=(gcc libc6-dev make cmake pkg-config libenet-dev libsdl2-dev libsdl2-ttf-dev
    libxxhash-dev libzstd-dev libsodium-dev libpopt-dev libcjson-dev libpng-dev libcmocka-dev
    libdw-dev fonts-dejavu-core)
test_packages=(g++ clang gdb xvfb xauth xdotool patch python3-dissononce)

say() {
    printf '%s\n' "$*" >&2
}

as_root() {
    if [[ $EUID -eq 0 ]]; then
        "$@"
    else
        sudo "$@"
    fi
}

# Installs those of the given packages that are missing. Without apt it only lists them, and leaves
# CMake to say whether any is missing.
install_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu. Install your system's versions of: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    if [[ ${#missing[@]} -eq 0 ]]; then
        return
    fi
    if [[ $EUID -ne 0 ]] && ! command -v sudo >/dev/null; then
        say "Packages are missing, and so is sudo. As root, run: apt-get install ${missing[*]}"
        exit 2
    fi
    say "Installing missing packages with apt-get$([[ $EUID -eq 0 ]] || echo ', through sudo'):"
    say "  ${missing[*]}"
    as_root apt-get update -qq >&2
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Copies its input, and keeps the build tool's latest "[ 42%]" or "[12/300]" on the terminal.
show_progress() {
    local line mark='^\[[ 0-9/%]+\]'
    while IFS= read -r line || [[ -n $line ]]; do
        printf '%s\n' "$line"
        if [[ -t 2 && $line =~ $mark ]]; then
            printf '\r%s' "${BASH_REMATCH[0]}" >&2
        fi
    done
    if [[ -t 2 ]]; then
        printf '\r%12s\r' '' >&2
    fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    if ! output=$(set -o pipefail && "$@" 2>&1 | show_progress); then
        say "$output"
        exit 2
    fi
}

# Builds the given targets, or all of them, in $build_dir.
build() {
    say "Building in $build_dir ..."
    quietly cmake -S "$source_dir" -B "$build_dir"
    quietly cmake --build "$build_dir" --parallel "$processors" ${1:+--target} "$@"
}
