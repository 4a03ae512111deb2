# gpu_mistakes.sh clang|nvcc: what only a GPU pass refuses, and the advice that comes with it.
. "$(dirname "$0")/../../support/harness.sh"
compiler=$1
coopcc() { "$COOPCC" --gpu-compiler="$compiler" --gpu-arch=90 --ptxas=none -c "$@"; }

# Static shared memory is counted for each kernel, with the functions that it calls
share() { echo "COOP_SHARED(int, $1, $2); $1[*out] = 1; coop_sync(coop_this_block(self)); out[1] += $1[out[2]];"; }
{
    kernel 'int *out' "$(share most 12288)"
    echo "COOP_KERNEL(second, shape, (int *, out)) { $(share most 12288) }"
} >fits.c
succeeds coopcc fits.c
kernel 'int *out' "$(share first 12288) more(self, out);" \
    "COOP_FN void more(coop_group self, int *out) { $(share second 4) }" >large.c
refuses 'the kernel k in large.c has 49168 bytes of static shared memory' coopcc large.c
has '(48 KiB)' output
has coop_dynamic_shared output

kernel 'int *out' '*out = 1;' | sed 's/KERNEL(k/KERNEL(zählen/' >name.c
refuses 'only ASCII' coopcc name.c
[ "$(wc -l <output)" -eq 1 ] || fail "more than one line: $(cat output)"

# The hint about COOP_HOST comes where host code may be the cause, and nowhere else
kernel 'int *out' '*out = 1;' 'int host_code(void) { FILE *file = malloc(8); return file != stdin; }' >host.c
refuses 'under #if COOP_HOST' coopcc -include stdlib.h host.c
kernel 'int *out' 'COOP__STATIC_ASSERT(COOP_HOST, "on purpose");' >asserted.c
refuses 'on purpose' coopcc asserted.c
lacks '#if COOP_HOST' output

kernel 'int *out' '*out = levels[*out];' 'static const int levels[2] = {3, 5};' >table.c
kernel 'int *out' '*out = _Generic(*out, int: 1);' >generic.c
case $compiler in
*nvcc)
    refuses 'with COOP_CONSTANT' coopcc table.c
    refuses 'as C++' coopcc generic.c
    lacks COOP_HOST output
    ;;
*) succeeds coopcc table.c generic.c ;;
esac
