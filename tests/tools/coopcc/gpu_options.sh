# gpu_options.sh clang|nvcc: architectures, line information, ptxas's options, names and tables.
. "$(dirname "$0")/../../support/harness.sh"
compiler=$1
coopcc() { "$COOPCC" --gpu-compiler="$compiler" --gpu-arch=90 $SANITIZE "$@"; }
cp "$here/answer.c" .

# Line information is there on request only
for flag in -g -lineinfo; do
    prints '.loc	' coopcc --emit-ptx $flag answer.c -o -
    has answer.c output
done
succeeds coopcc --emit-ptx -g -g0 answer.c
lacks '.loc	' answer.ptx

# A kernel may have the name of one of CUDA's functions, and a table is in global memory
cat >names.c <<'END'
#include <coop/coop.h>
typedef COOP_SHAPE(block(4), grid(1)) four;
COOP_CONSTANT float levels[4] = {0.5f, 1.5f, 2.5f, 3.5f};
COOP_CONSTANT int unused[2] = {1, 2};
COOP_KERNEL(norm, four, (float *, out)) { out[coop_thread_id(self)] = levels[coop_thread_id(self)]; }
COOP_KERNEL(select, four, (float *, out)) { *out = 1; }
COOP_KERNEL(min, four, (float *, out)) { *out = 2; }
END
succeeds coopcc -Wall -Wextra -Werror -c names.c
for name in norm select min; do has ".entry $name(" names.o; done
has ld.global names.o
lacks ld.const names.o

# Under clang, only a file that calls coop's math functions reads them, even where the host pass cannot see the call
succeeds coopcc --ptxas=none -MD -c answer.c
lacks math/gamma.h answer.d
kernel 'float *out' '*out = ON_GPU(*out);' '#if COOP_HOST
#define ON_GPU(x) x
#else
#define ON_GPU(x) exp10f(x)
#endif' >hidden.c
succeeds coopcc --ptxas=none -c hidden.c
has ex2.approx hidden.o

command -v ptxas >/dev/null || skip 'the rest needs a ptxas'
prints registers coopcc -c -lineinfo -Xptxas -v,--maxrregcount=32 answer.c
has .debug_line answer.o
refuses 'no-such-option' coopcc -c --ptxas-options=--no-such-option answer.c

# Each architecture gets machine code
newest=
if ptxas --help | grep -q sm_120; then newest='100 120'; fi
succeeds coopcc -c --gpu-arch="$(echo 86 sm_89 90a $newest | tr ' ' ,)" answer.c
for architecture in 86 89 90a $newest; do has "coop__cubin_$architecture" answer.o; done
