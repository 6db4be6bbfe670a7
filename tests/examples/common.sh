# shellcheck shell=bash
# shellcheck source=tests/e2e/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/common.sh"

checkout=$here/../..
game=() # the option that names the module under test

# Writes state.json: the last state that the running server has logged.
dump_latest_state() {
    local replay=(instep replay server/match.instep "${game[@]}")
    "${replay[@]}" --verify --json >end.json 2>/dev/null &&
        "${replay[@]}" --dump --at "$(json end.json final_tick)" >state.json 2>/dev/null
}

# Prints the hash that a log replays to.
verified_hash() {
    run 0 instep replay "$1" "${game[@]}" --verify --json
    json run.out final_hash
}

# module NAME COMPILER ARGUMENT...: builds NAME.so.
module() {
    "${@:2}" -shared -fPIC -I"$checkout/shared/include" -o "$1.so" -lm
}
