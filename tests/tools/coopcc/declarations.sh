# declarations.sh HOST_COMPILER: a mistake in the declaration of a kernel or a shape is told in a few lines.
. "$(dirname "$0")/../../support/harness.sh"
host=$1
coopcc() { "$COOPCC" --gpu-compiler=none --host-compiler="$host" -c "$@"; }

# told TEXT DECLARATION
told() {
    printf '#include <coop/coop.h>\ntypedef COOP_SHAPE(block(32), grid(1)) shape;\n%s\n' "$2" >typo.c
    refuses "$1" coopcc typo.c
    has typo.c:3 output
    [ "$(wc -l <output)" -le 12 ] || fail "too many lines for $2: $(head -n 20 output)"
}

told '(type, name)' 'COOP_KERNEL(k, shape, (float *out), (int n)) { *out = n; }'
told '(type, name)' 'COOP_KERNEL(k, shape, float *out, int n) { *out = n; }'
told '(type, name)' 'COOP_KERNEL(k, shape, (int, n) (int, m)) {}'
told '(type, name)' 'COOP_COOPERATIVE_KERNEL(k, shape, (int, n, m)) {}'
told '(type, name)' 'COOP_DECLARE_KERNEL(k, (float *out));'
told '(type, name)' 'COOP_KERNEL(k, shape, (out, float *)) {}'
told 'belongs to the type' 'COOP_KERNEL(k, shape, (float, *out)) {}'
told 'needs a shape' 'COOP_KERNEL(k, (int, n)) {}'
told 'shpae' 'COOP_KERNEL(k, shpae, (int, n)) {}'
told 'flaot' 'COOP_KERNEL(k, shape, (flaot, x)) {}'
told "clauses are" 'typedef COOP_SHAPE(threads(32), grid(1)) other;'

refuses C11 coopcc -std=c99 "$here/answer.c"
[ "$(wc -l <output)" -eq 1 ] || fail "more than one line: $(cat output)"
