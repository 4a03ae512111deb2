# coopcc as a stand-in for cc. These need no GPU compiler.
. "$(dirname "$0")/../../support/harness.sh"
mkdir tmp
export TMPDIR="$scratch/tmp"
coopcc() { "$COOPCC" --gpu-compiler=none $SANITIZE "$@"; }

prints 'usage: coopcc' coopcc --help
prints "coopcc $VERSION" coopcc --version
prints "$("$COOP_CC" -dumpmachine)" coopcc -dumpmachine

# Bad arguments
cp "$here/answer.c" .
echo 'int twice(int x) { return 2 * x; }' >twice.c
refuses 'no source file' "$COOPCC"
refuses 'cannot read missing.c' coopcc missing.c
refuses 'cannot read missing.txt' coopcc @missing.txt
refuses '-o needs a value' coopcc twice.c -o
refuses 'several sources' coopcc -c twice.c answer.c -o both.o
refuses 'is also a source' coopcc twice.c -o ./twice.c
refuses 'give clang, nvcc, none' coopcc --gpu-compiler=tcc -c twice.c
refuses 'give some of 75,80' coopcc --gpu-arch=80,70 -c twice.c
refuses 'needs a GPU compiler' coopcc --emit-ptx answer.c
refuses 'cannot go with -fsanitize=address' coopcc --check -fsanitize=address -c twice.c
refuses 'add --check to check it, or compile it with nvcc' coopcc -c kernel.cu
refuses "'no-such-cc' was not found" coopcc --host-compiler=no-such-cc -c twice.c
refuses 'started by coopcc' coopcc --host-compiler="$COOPCC" -c twice.c
echo @loop >loop
refuses 'name itself' coopcc @loop
echo 'int broken(void) { return undeclared; }' >broken.c
refuses 'broken.c:1' coopcc twice.c broken.c

# Sources, objects, archives and libm, in one link
cat >main.c <<'END'
#include <math.h>
#include <stdio.h>
int twice(int), thrice(int), five(void);
int main(int argc, char **argv) { printf("%d %s\n", twice(thrice(five())) + (int)cbrt(argc), GREETING); }
END
echo 'int thrice(int x) { return 3 * x; }' >thrice.c
echo 'int five(void) { return 5; }' >five.txt
succeeds coopcc -c twice.c thrice.c
ar rc libthrice.a thrice.o
printf '%s\n' "'-DGREETING=\"a b\"'" '-o with\ space' >flags
succeeds coopcc @flags main.c -x c five.txt -x none twice.o -L . -lthrice
prints '31 a b' './with space'

# A link whose inputs are all libraries still gets coop's
succeeds coopcc -c answer.c
ar rc libanswer.a answer.o
succeeds coopcc -L. -lanswer
prints 'cpu gives 64' ./a.out

# The other stages, and standard input
succeeds coopcc -S twice.c
has twice: twice.s
prints 'return 2 * x' coopcc -E twice.c
prints coop_malloc coopcc -E -include coop/host.h twice.c
succeeds coopcc -x c -c - -o piped.o <twice.c
has twice piped.o
cp twice.c twice.h
echo '#include "twice.h"' | succeeds coopcc -MMD -MP -x c -c - -o piped.o
has twice.h: piped.d
cat thrice.c | succeeds "$COOPCC" -x c -c /dev/stdin -o piped.o
has thrice piped.o

# Host code is optimized unless -O or -g says otherwise
printf '#ifdef __OPTIMIZE__\n#error optimized\n#endif\nint x;\n' >level.c
refuses optimized coopcc -c level.c
succeeds coopcc -g -c level.c
succeeds coopcc -O0 -c level.c

# Dependency files
mkdir 'my headers'
echo 'int declared(void);' >'my headers/a$b.h'
succeeds coopcc -c -MMD -MP -I 'my headers' -include 'a$b.h' -include stdio.h twice.c -o 'my headers/t.o'
has 'my\ headers/t.o:' 'my headers/t.d'
has 'my\ headers/a$$b.h:' 'my headers/t.d'
lacks stdio.h 'my headers/t.d'
succeeds coopcc -c -MD -MF deps -MT first -MQ 'sec ond' -include stdio.h twice.c
has 'first sec\ ond:' deps
has stdio.h deps

# A program for the CPU alone uses the CPU, even beside a GPU
succeeds coopcc answer.c
prints 'cpu gives 64' env LD_LIBRARY_PATH="$MOCK_CUDA" ./a.out
refuses 'was built for the CPU alone' env LD_LIBRARY_PATH="$MOCK_CUDA" COOP_BACKEND=cuda ./a.out
if [ -z "$SANITIZE" ]; then
    succeeds "$COOPCC" --check answer.c
    prints 'cpu gives 64' env LD_LIBRARY_PATH="$MOCK_CUDA" ./a.out
fi

# One process can open many shared objects that each hold the library
cat >opener.c <<'END'
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) puts(dlopen(argv[i], RTLD_NOW) ? argv[i] : dlerror());
}
END
succeeds coopcc -shared -fPIC answer.c -o plugin.so
for n in 1 2 3 4 5 6 7 8; do cp plugin.so "plugin$n.so"; done
succeeds "$COOP_CC" $SANITIZE opener.c -ldl -o opener
prints plugin8.so ./opener ./plugin?.so
lacks : output

# With no GPU compiler on the PATH it says so once, and a cc that is coopcc is passed over
mkdir bin
ln -s "$COOPCC" bin/cc
printf '#!/bin/sh\nexport PATH="$FULL_PATH"\nexec "$REAL_CC" "$@"\n' >bin/gcc
chmod +x bin/gcc
cp answer.c again.c
prints 'for the CPU alone' env FULL_PATH="$PATH" REAL_CC="$COOP_CC" COOP_CC= PATH="$scratch/bin" cc -c answer.c again.c
[ "$(wc -l <output)" -eq 1 ] || fail "more than one line: $(cat output)"

is_empty tmp
