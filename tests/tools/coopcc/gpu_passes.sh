# gpu_passes.sh clang|nvcc: the GPU code that coopcc makes, and what reaches the compiler that makes it.
. "$(dirname "$0")/../../support/harness.sh"
mkdir tmp
export TMPDIR="$scratch/tmp"
compiler=$1
coopcc() { "$COOPCC" --gpu-compiler="$compiler" $SANITIZE "$@"; }
on_mock() { env LD_LIBRARY_PATH="$MOCK_CUDA" MOCK_CUDA_TRACE=1 "$@"; }

# Every architecture is embedded, without a warning, and the CPU version too
cp "$here/answer.c" .
succeeds coopcc -std=c11 -Wall -Wextra -Wpedantic -Werror -g answer.c -o answer
[ ! -s output ] || fail "coopcc printed: $(cat output)"
for architecture in 75 80 90; do has ".target sm_$architecture" answer; done
lacks "$TMPDIR" answer
prints 'cpu gives 64' env COOP_BACKEND=cpu ./answer
if command -v ptxas >/dev/null; then form='a cubin'; else form=PTX; fi
prints "mock: launched add_terms from $form" on_mock ./answer

# Odd paths and values, a byte-order mark and CRLF. A shell would run `touch`.
odd='é "a", $(touch hacked) `touch hacked`; '\''b'
mkdir "$odd" "$odd/include"
printf '#define ADD(a, b) ((a) + (b))\n#if !COOP_HOST\n#include "gpu_only.h"\n#endif\n' >"$odd/include/add.h"
echo 'COOP__STATIC_ASSERT(TERM == 5 && sizeof TEXT == 18, "");' >"$odd/include/gpu_only.h"
{
    printf '\357\273\277#include <coop/coop.h>\n#include <add.h>\n#ifdef GONE\n#error\n#endif\n'
    cat answer.c
} | sed "s/\$/$(printf '\r')/" >"$odd/$odd.c"
succeeds env TMPDIR="$scratch/$odd/include" "$COOPCC" --gpu-compiler="$compiler" --gpu-arch=80 --ptxas=none -MMD -MF deps \
    -I "$odd/include" -DTERM='ADD(2, 3)' -D 'TEXT="$(touch hacked) \\"' -DGONE -UGONE -c "$odd/$odd.c" -o odd.o
[ ! -e hacked ] || fail 'a shell saw the arguments'
has gpu_only.h deps
lacks coopcc- deps
lacks '.target sm_90' odd.o
succeeds coopcc odd.o -o odd
prints 'cpu gives 320' env COOP_BACKEND=cpu ./odd
prints 'mock: launched add_terms from PTX' on_mock ./odd

# PTX alone, with its launch bounds
succeeds coopcc --emit-ptx --gpu-arch=90 answer.c
has '.entry add_terms' answer.ptx
has '.maxntid 64, 1, 1' answer.ptx
echo '#include "answer.c"' | prints '.entry add_terms' coopcc --emit-ptx - -o -

# A flag that takes back an earlier one does so in every pass
printf '#include "answer.c"\ntypedef enum { ONLY } small;\nCOOP__STATIC_ASSERT(sizeof(small) == 4, "");\n' >enums.c
succeeds coopcc --emit-ptx -fshort-enums -fno-short-enums enums.c

# A file without kernels gets no GPU pass, and can launch another's. Output is flushed though nothing waits.
cat >hello.c <<'END'
#include <coop/coop.h>
typedef COOP_SHAPE(block(1), grid(1)) single;
COOP_KERNEL(hello, single, (int, x)) { printf("hello %d\n", x); }
END
cat >main.c <<'END'
#include <coop/coop.h>
#include <unistd.h>
COOP_DECLARE_KERNEL(hello, (int, x));
int main(void) { return getpid() < 0 || coop_launch(hello, (coop_config){0}, 7); }
END
succeeds coopcc -v -c main.c
lacks .ptx output
succeeds coopcc --gpu-arch=90 main.o hello.c -o hello
prints 'hello 7' env COOP_BACKEND=cpu ./hello
prints 'mock: synchronized' on_mock ./hello

# Mistakes are told once
sed 's/printf(.*);/undeclared = x;/' hello.c >typo.c
refuses typo.c:3 coopcc --gpu-arch=90 -c typo.c
lacks COOP_HOST output
sed 's/printf(.*);/int elsewhere(int); elsewhere(x);/' hello.c >call.c
refuses COOP_FN coopcc --gpu-arch=90 -c call.c
has elsewhere output
[ ! -e call.o ] || fail 'a failed compile left its object'

is_empty tmp

# Only a file with bulk copies gets its large shared arrays aligned for them
body='COOP_SHARED(coop_stage, state, 1); COOP_SHARED(int, tile, 256); coop_group block = coop_this_block(self);
    coop_pipeline pipe = coop_pipeline_start(block, state, 1, COOP_BOTH); coop_pipeline_acquire(&pipe);
    coop_pipeline_copy(&pipe, block, *x ? tile : coop_dynamic_shared(self), x, BYTES);
    coop_pipeline_commit(&pipe); x[1] = tile[coop_pipeline_wait(&pipe)];'
kernel 'int *x' "$body" >bulk.c
succeeds coopcc --emit-ptx --gpu-arch=90 -DBYTES=1024 bulk.c
[ "$(grep -c -e 'align 128 .*storage_tile' -e 'align 128 .*dynamic_storage' bulk.ptx)" = 2 ] || fail 'an array is not aligned'
[ "$(grep -c 'align 128' bulk.ptx)" = 2 ] || fail 'a small array is aligned too'
succeeds coopcc --emit-ptx --gpu-arch=90 -DBYTES=64 bulk.c
lacks 'align 128' bulk.ptx
