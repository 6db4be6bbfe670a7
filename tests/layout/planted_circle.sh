#!/usr/bin/env bash
# circles.sh passes a chain of three files, and names every step once the last calls the first.
# Usage: planted_circle.sh COMPILER
set -euo pipefail
compiler=$1
circles=$(realpath "$(dirname "$0")/circles.sh")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Compiles NAME.c, whose function NAME calls CALLEE.
plant() {
    echo "void $2(void); void $1(void) { $2(); }" >"$1.c"
    "$compiler" -c "$1.c" -o "$1.c.o"
}

plant bystander first
plant first second
plant second third
plant third elsewhere
printf '%s\n' *.o >objects
bash "$circles" objects

plant third first
status=0
bash "$circles" objects >report || status=$?
[[ $status -eq 1 ]]
diff <(LC_ALL=C sort report) - <<END
  first.c calls second in second.c
  second.c calls third in third.c
  third.c calls first in first.c
A circle of calls:
END
