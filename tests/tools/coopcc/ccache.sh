# ccache.sh CCACHE clang|nvcc: a change that only the GPU passes see is compiled anew, and no change is not.
. "$(dirname "$0")/../../support/harness.sh"
ccache=$1 compiler=$2
export CCACHE_DIR="$scratch/cache" CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime
unset CCACHE_DISABLE

# gives NUMBER [FLAG]
gives() {
    succeeds "$ccache" "$COOPCC" --gpu-compiler="$compiler" --gpu-arch=90 --ptxas=none ${2-} -c tuned.c -o tuned.o
    has "$1" tuned.o
}

kernel 'int *out' '*out = TUNING;' '#if COOP_HOST
#define TUNING 1
#else
#include "gpu_only.h"
#define TUNING (111000 + MORE)
#endif' >tuned.c
printf '#ifndef MORE\n#define MORE 111\n#endif\n' >gpu_only.h
gives 111111
sed -i s/111000/222000/ tuned.c
gives 222111
sed -i s/111/333/ gpu_only.h
gives 222333
gives 222333
succeeds "$ccache" --print-stats
grep -q '^preprocessed_cache_hit.1$' output || fail "the last compile was not cached: $(cat output)"
gives 222444 -DMORE=444
