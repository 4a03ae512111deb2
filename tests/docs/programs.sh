# programs.sh BACKEND COOPCC OPTION...: compiles and runs every whole program of the manual.
. "$(dirname "$0")/../support/harness.sh"
export COOP_BACKEND="$1"
shift

for page in "$here/../../README.md" "$here"/../../docs/*.md; do
    succeeds awk -v prefix="$(basename "$page" .md)" -f "$here/extract.awk" "$page"
done
ls README-*.c tutorial-*.c >/dev/null || fail 'programs were not found'

for program in *-*.c; do
    stem=${program%.c}
    echo "the program at $stem"
    cp "$program" example.c
    if [ -e "$stem.faulty" ]; then
        succeeds "$@" --check -Wall -Wextra -Werror example.c
        refuses 'error: [' env COOP_BACKEND=cpu ./a.out
    else
        succeeds "$@" -Wall -Wextra -Werror example.c
        succeeds ./a.out
    fi
    [ ! -e "$stem.expected" ] || while IFS= read -r line; do has "$line" output; done <"$stem.expected"
done
