# shellcheck shell=bash
# What the end-to-end tests share. Each is run as `SCRIPT BIN_DIR test_NAME`, in a folder of its
# own, on loopback. They wait for what a program prints or writes, never for a length of time.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$(cd "$1" && pwd):$PATH
test_case=$2
work=$(mktemp -d)
cd "$work"
unset INSTEP_PASSWORD DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
export LSAN_OPTIONS=suppressions=$here/leaks.txt:print_suppressions=0
declare -A pids=() # of what `start` has started and `finish` has yet to see end

clean_up() {
    local status=$?
    if [[ ${#pids[@]} -gt 0 ]]; then
        kill -KILL "${pids[@]}" 2>/dev/null || true
    fi
    if [[ $status -ne 0 ]]; then
        tail -n 40 ./*.out ./*.err 2>/dev/null || true
    fi
    rm -rf "$work"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

same() {
    [[ $1 == "$2" ]] || fail "'$1' is not '$2' (line ${BASH_LINENO[0]})"
}

has() {
    grep -qE -- "$2" "$1" || fail "$1 lacks /$2/"
}

lacks() {
    ! grep -qE -- "$2" "$1" || fail "$1 has /$2/"
}

# start NAME COMMAND...: in the background, writing NAME.out and NAME.err.
start() {
    local name=$1
    shift
    "$@" >"$name.out" 2>"$name.err" &
    pids[$name]=$!
}

signal() {
    kill "-$2" "${pids[$1]}"
}

# finish NAME STATUS: waits for it to end with that exit status.
finish() {
    local status=0
    wait "${pids[$1]}" 2>/dev/null || status=$?
    unset "pids[$1]"
    [[ $status -eq $2 ]] || fail "$1 exited with $status, not $2"
}

# run STATUS COMMAND...: writes run.out and run.err.
run() {
    start run "${@:2}"
    finish run "$1"
}

# refused STATUS PATTERN COMMAND...: it must fail with one line, on standard error.
refused() {
    run "$1" "${@:3}"
    has run.err "$2"
    same "$(wc -l <run.err)" 1
}

# with_file_limit KIB COMMAND...: as on a disk that takes only that much of each file. What it prints
# goes to standard output through a pipe, which has no such limit.
with_file_limit() {
    (
        trap '' XFSZ
        ulimit -f "$1"
        exec "${@:2}"
    ) 2>&1 | cat
}

# Waits for a command to succeed.
until_true() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        [[ $SECONDS -lt $deadline ]] || fail "gave up waiting for: $*"
        sleep 0.05
    done
}

# await FILE PATTERN: fails early if FILE is the output of something that has ended.
await() {
    until_true has_come "$@"
}

has_come() {
    local writer=${pids[${1%.out}]:-$$}
    kill -0 "$writer" 2>/dev/null || has "$@"
    grep -qsE -- "$2" "$1"
}

# json FILE KEY...
json() {
    local IFS=';'
    "${CMAKE:-cmake}" -DFILE="$1" -DKEYS="${*:2}" -P "$here/json.cmake" 2>&1
}

# Prints where the started server or proxy NAME listens.
address_of() {
    await "$1.out" '^listening on '
    sed -n '1s/^listening on //p' "$1.out"
}

# serve OPTION...: starts "server", logging to server/, and sets $address.
serve() {
    start server instep-server --port 0 --out server --json "$@"
    address=$(address_of server)
}

# join NAME OPTION...: starts a headless client of that server, logging to NAME/.
join() {
    start "$1" instep-client "$address" --headless --json --out "$1" "${@:2}"
}

# await_event NAME KIND [SEAT]
await_event() {
    await "$1.out" "\"event\":\"$2\".*\"seat\":${3:+$3,}"
}

# Waits until the client that logs to this folder has written another row of its stats.
await_play() {
    await "$1/stats.csv" ^second
    local rows
    rows=$(wc -l <"$1/stats.csv")
    until_true has_more_lines "$1/stats.csv" "$rows"
}

has_more_lines() {
    [[ $(wc -l <"$1") -gt $2 ]]
}

# Every folder given ended on the same tick and hash as the first.
agree() {
    local folder hash tick
    hash=$(json "$1/summary.json" final_hash)
    tick=$(json "$1/summary.json" final_tick)
    [[ $hash =~ ^[0-9a-f]{16}$ && $tick -gt 0 ]] || fail "$1 ended on tick $tick, hash $hash"
    for folder in "${@:2}"; do
        same "$(json "$folder/summary.json" final_tick)" "$tick"
        same "$(json "$folder/summary.json" final_hash)" "$hash"
    done
}

# Each folder's log was closed, and replays to the hash in its summary.
logs_are_whole() {
    local folder
    for folder in "$@"; do
        run 0 instep replay "$folder/match.instep" --verify --json
        same "$(json run.out verified) $(json run.out truncated)" "ON OFF"
        same "$(json run.out final_hash)" "$(json "$folder/summary.json" final_hash)"
    done
}

run_test() {
    "$test_case"
}
