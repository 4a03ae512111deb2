#!/bin/sh
# against_wc.sh WORD_COUNT [FILE...]: compares the example with wc, on files of its own and on any that are named.
set -eu
export LC_ALL=C
program=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0
failed=0

judge() { # what got want
    if [ "$2" = "$3" ]; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "failed: $1 gave '$2', not '$3'"
    fi
}

compare() { # file [what]
    judge "${2:-$1}" "$("$program" "$1")" "$(wc <"$1" | awk '{ print $1, $2, $3 }') $1"
}

# Versions of wc disagree on words that hold no printable character, so these texts have none.
for text in '' 'a' '\n' ' ' 'no newline at the end' '  two  words  \n\n' 'a\tb\nc\vd\fe\rf g' 'dos\r\nlines\r\n' \
    'sixteen bytes.. x' 'fifteen bytes..xy' 'caf\0303\0251 x\0211\0212\0215y a\0010b\0016c\0037d!e\n'; do
    printf '%b' "$text" >"$scratch/short text"
    compare "$scratch/short text" "$text"
done

# The example reads 4 MiB at a time. Lines of 3 bytes put its edges inside a word, before one and after one.
awk 'BEGIN { for (i = 0; i < 1000; i++) s = s "ab\n"; for (i = 0; i < 4200; i++) printf "%s", s }' >"$scratch/long"
compare "$scratch/long"
dd if="$scratch/long" of="$scratch/one chunk" bs=1024 count=4096 2>/dev/null
compare "$scratch/one chunk"

cat "$(dirname "$0")"/../../include/coop/*.h | tr -d '\200-\377' >"$scratch/headers"
for file in "$scratch/headers" "$@"; do compare "$file"; done

refused() { # message arguments...
    want="$1 (status 1)"
    shift
    judge "word_count $*" "$("$program" "$@" 2>&1 | tr -d '\n'; "$program" "$@" >/dev/null 2>&1 || echo " (status $?)")" "$want"
}
refused "word_count: $scratch/missing: No such file or directory" "$scratch/missing"
refused "word_count: $scratch: Is a directory" "$scratch"
refused "usage: word_count FILE"

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
