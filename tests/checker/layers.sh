#!/bin/sh
# layers.sh LIBRARY: each of the checker's files uses only those that come before it in the archive.
. "$(dirname "$0")/../support/harness.sh"

# The archive also holds the whole-array kernels, which are instrumented.
nm "$1" >symbols
awk '
    FNR == 1 { pass++ }
    /:$/ { file = $1; next }
    pass == 1 && $1 == "U" && $2 == "__tsan_init" { is_kernel[file] }
    pass == 1 || file in is_kernel { next }
    $1 == "U" && !($2 in defined) { user[$2] = file }
    $2 ~ /^[TDBR]$/ && $3 ~ /^coop__/ && $3 !~ /_ring_/ { defined[$3]; count++; if ($3 in user) print user[$3], "uses", $3, "of", file }
    END { if (!count) print "the library defines nothing" }' symbols symbols >upward
[ ! -s upward ] || fail "$(cat upward)"
