# old_host.sh CLANG_14: the oldest clang builds for the host, and a compiler that is too old to check says so.
. "$(dirname "$0")/../../support/harness.sh"

for mode in --gpu-compiler=none --check; do
    succeeds "$COOPCC" $mode --host-compiler="$1" -c "$here/answer.c"
    succeeds "$COOPCC" $mode answer.o
    prints 'cpu gives 64' ./a.out
done

printf '#!/bin/sh\nexec "%s" -w -U__clang__ -U__GNUC__ -D__GNUC__=10 "$@"\n' "$1" >gcc-10
chmod +x gcc-10
refuses 'needs gcc 11' "$COOPCC" --check --host-compiler=./gcc-10 "$here/answer.c"
[ "$(wc -l <output)" -eq 1 ] || fail "more than one line: $(cat output)"
