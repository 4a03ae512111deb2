# types.sh clang|nvcc [HOST_COMPILER]: a GPU pass has the host's types, or the build is refused.
. "$(dirname "$0")/../../support/harness.sh"
compiler=$1 host=${2-$COOP_CC}
coopcc() { "$COOPCC" --gpu-compiler="$compiler" --host-compiler="$host" --emit-ptx -I . "$@"; }

# agree FLAG...: the values are read from the host compiler's assembly, so it may be a cross compiler.
agree() {
    succeeds "$host" -S -I "$here/../../../include" "$@" "$here/types.c"
    grep -o '#define host_.*' types.s >host_types.h
    succeeds coopcc -DCOMPARE_FACTS -Werror=incompatible-pointer-types "$@" "$here/types.c"
}

agree
[ $# -eq 1 ] || exit 0
agree -funsigned-char -fshort-enums
agree -funsigned-char -fsigned-char
case $compiler in
*nvcc) refuses '-fshort-wchar changes' coopcc -fshort-wchar "$here/answer.c" ;;
*) agree -fshort-wchar ;;
esac
refuses '-fpack-struct changes' coopcc -fpack-struct=2 "$here/answer.c"

# A GPU has no long double. Under clang, a struct may still hold one that kernels leave alone.
kernel 'double *out' 'long double x = *out; *out = (double)(x * x + out[1]);' >wide.c
refuses 'long double' coopcc wide.c
kernel 'int *out' 'typedef struct { long double x; int n; } pair; *out = ((pair *)out)[1].n;' >member.c
case $compiler in
*nvcc) refuses 'long double' coopcc member.c ;;
*) prints '+48]' coopcc member.c -o - ;;
esac
