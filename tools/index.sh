#!/bin/sh
# index.sh [OUTPUT]: rewrites docs/index.md, which links each public name to the section of the manual that defines it.
# That is the first table row that begins with the name, or else its first mention.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
exec >"${1:-$root/docs/index.md}"
cd "$root/docs"
export LC_ALL=C

# links PATTERN PAGE...: prints "initial link" for each word of code that matches, in alphabetical order.
links() {
    pattern=$1
    shift
    awk -v pattern="$pattern" '
        function note(text, places,    spans, words, count, i, j) {
            count = split(text, spans, "`")
            for (i = 2; i < count; i += 2)
                for (j = split(spans[i], words, /[^A-Za-z0-9_]+/); j > 0; j--)
                    if (words[j] ~ pattern && words[j] !~ /__|_$/ && !(words[j] in places)) places[words[j]] = section
        }
        /^```/ { in_code = !in_code }
        in_code { next }
        /^#/ {
            anchor = tolower($0)
            sub(/^#+ /, "", anchor)
            gsub(/[^a-z0-9 -]/, "", anchor)
            gsub(/ /, "-", anchor)
            section = FILENAME "#" anchor
        }
        /^\| / { split($0, cells, / \| /); note(cells[1], defined) }
        { note($0, mentioned) }
        END {
            for (name in mentioned) {
                key = toupper(name)
                sub(/^COOP_/, "", key)
                print key, "[`" name "`](" (name in defined ? defined[name] : mentioned[name]) ")"
            }
        }' "$@" | sort
}

cat <<'END'
# Index

Every public name, with a link to its definition. Names go by what follows `coop_` or `COOP_`. The environment variables
and CMake's names are among them. [The glossary](glossary.md) has the manual's words.
END
links '^(coop|COOP)_[A-Za-z]' reference.md kernel-library.md host.md algorithms.md building.md checker.md cuda.md |
    awk '{ initial = substr($1, 1, 1) } initial != last { print "\n## " initial "\n" } { last = initial; print $2 }'

printf '\n## Python\n\n'
names=$(sed -n '/^__all__/,/]/p' "$root/python/coop_gpu/__init__.py" | grep -o '"[^"]*"' | tr -d '"' | paste -sd '|' -)
links "^($names)\$" python.md | cut -d ' ' -f 2
