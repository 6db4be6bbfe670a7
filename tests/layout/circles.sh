#!/usr/bin/env bash
# No file may call a function of another that, by any route, calls one of its own. The calls are
# read from the symbols of the object files, and each circle is printed with a call for each step.
# Usage: circles.sh LIST, a file that names an object file on each line
set -euo pipefail
export LC_ALL=C

# Prints "CALLER CALLEE FUNCTION" for each function that one file takes from another.
list_calls() {
    xargs -d '\n' nm --print-file-name --portability --extern-only <"$1" | awk -v here="$PWD/" '
        {
            file = index($0, here) == 1 ? substr($0, length(here) + 1) : $0
            sub(/\.o: .*/, "", file)
            sub(/CMakeFiles\/[^\/]*\.dir\/(\.\/)?/, "", file)
            gsub(/ /, "_", file)
            sub(/.*\.o: /, "")
        }
        $2 == "T" { home[$1] = file }
        $2 == "U" { wanted[file, $1] }
        END {
            for (pair in wanted) {
                split(pair, part, SUBSEP)
                if (part[2] in home) print part[1], home[part[2]], part[2]
            }
        }' | sort
}

calls=$(list_calls "$1")
if [[ -z $calls ]]; then
    echo "no calls were found in the object files of $1"
    exit 2
fi

# tsort answers a circle with a line that ends in a colon, and then a line for each of its files.
if ! circles=$(cut -d ' ' -f 1,2 <<<"$calls" | uniq | tsort 2>&1 >/dev/null); then
    awk '
        function print_circle(i, j) {
            if (count > 0) print "A circle of calls:"
            for (i = 1; i <= count; i++) {
                for (j = 1; j <= count; j++) {
                    if ((files[i], files[j]) in called) {
                        print "  " files[i] " calls " called[files[i], files[j]] " in " files[j]
                    }
                }
            }
            count = 0
        }
        NR == FNR { called[$1, $2] = $3; next }
        /:$/ { print_circle(); next }
        { files[++count] = $2 }
        END { print_circle() }' <(echo "$calls") <(echo "$circles")
    exit 1
fi
