#!/bin/sh
# instep-lab as a user runs it, with no display. Usage: program.sh PATH_TO_INSTEP_LAB
set -eu
lab=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# refused WORDS ARGUMENT...: the run must end with status 2 and a message that holds WORDS.
refused() {
    words=$1
    shift
    status=0
    "$lab" "$@" >/dev/null 2>message || status=$?
    [ "$status" = 2 ] || fail "'$*' ended with status $status"
    grep -qF -- "$words" message || fail "'$*' said: $(cat message)"
}

"$lab" --report first/report >first.txt
"$lab" --report second >second.txt
diff -r first/report second || fail "the report is not repeatable"
[ "$(sed '$d' first.txt)" = "$(sed '$d' second.txt)" ] || fail "the tables are not repeatable"
! grep -Eq 'src=|url\(|<link|<script|https?:' second/index.html || fail "the page loads something"

"$lab" --list >list
[ "$(wc -l <list)" -eq 13 ] || fail "the list is not whole"
while read -r name _; do
    [ "$(wc -l <"second/$name.csv")" -gt 10 ] || fail "no data for $name"
    grep -q "<section id=\"$name\">" second/index.html || fail "no section for $name"
    grep -q "^$name: " second.txt || fail "no table for $name"
done <list

"$lab" Jump --report one >/dev/null
[ "$(echo one/*)" = "one/index.html one/jump.csv" ] || fail "one experiment wrote: $(echo one/*)"

"$lab" --screenshot first.png >/dev/null
"$lab" match --screenshot second.png >/dev/null
"$lab" judder --screenshot judder.png >/dev/null
cmp first.png second.png || fail "the screenshot is not repeatable"
! cmp -s first.png judder.png || fail "the screenshot ignores the experiment"

refused "no experiment 'jitter'; choose from match" jitter
refused "--report DIR and --screenshot FILE.png need none"
refused "cannot make the folder list" jump --report list/report
refused "missing/jump.png" jump --screenshot missing/jump.png
mkdir -p taken/index.html
refused "cannot write taken/index.html" jump --report taken
