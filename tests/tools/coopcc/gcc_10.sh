# gcc_10.sh GCC_10: the oldest gcc builds for the host. Its typeof keeps qualifiers where later ones drop them.
. "$(dirname "$0")/../../support/harness.sh"

cat >qualified.c <<'END'
#include <coop/coop.h>
typedef COOP_SHAPE(block(64), grid(1)) shape;
typedef struct { char letters[8]; } word;

COOP_KERNEL(read_only, shape, (int *, out), (const volatile int *, in))
{
    const int x = coop_atomic_load(in);
    const word own = {{(char)(coop_thread_id(self) + 1)}};
    int sum = coop_reduce(coop_this_block(self), x, COOP_SUM);
    int lane = coop_shuffle(coop_this_warp(self), own, 5).letters[0];
    if (coop_thread_id(self) == 0) *out = sum + lane;
}

int main(void)
{
    int *memory = coop_malloc(2 * sizeof *memory), values[2] = {0, 3};
    if (coop_upload(memory, values, sizeof values) || coop_launch(read_only, (coop_config){0}, memory, memory + 1)
        || coop_download(values, memory, sizeof values))
        return 1;
    printf("gives %d\n", values[0]);
}
END
succeeds "$COOPCC" --gpu-compiler=none --host-compiler="$1" -Wall -Wextra -Wpedantic -Werror -c qualified.c
succeeds "$COOPCC" --gpu-compiler=none qualified.o
prints 'gives 198' ./a.out
refuses 'needs gcc 11' "$COOPCC" --check --host-compiler="$1" qualified.c
