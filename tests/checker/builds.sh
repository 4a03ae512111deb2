#!/bin/sh
# builds.sh COOPCC COMPILER: no way of building a kernel passes under --check without being checked.
. "$(dirname "$0")/../support/harness.sh"
coopcc=$1
check="--check --host-compiler=$2"
unset COOP_STRICT

kernel 'int *out' '*out = (int)coop_thread_id(self);' >race.c
echo 'int main(void) { static coop_config c; return coop_launch(k, c, (int *)coop_malloc(4)); }' >>race.c

succeeds "$coopcc" --gpu-compiler=none -c race.c
succeeds "$coopcc" $check race.o
prints 'race.c:4: warning: [unchecked] kernel k' ./a.out
refuses 'race.c:4: error: [unchecked]' env COOP_STRICT=1 ./a.out

# gcc splits structs unless it is told not to, and coopcc must see by itself that this file loads one.
kernel 'maybe *items' 'maybe *own = items + coop_thread_id(self);
    own->has = 0;
    coop_sync(coop_this_block(self));
    maybe item_1 = *own;
    coop_sync(coop_this_block(self));
    own->has = item_1.has ? item_1.value : 1;' 'typedef struct { int has, value; } maybe;' >maybe.c
echo 'int main(void) { return coop_launch(k, (coop_config){0}, coop_malloc(256)); }' >>maybe.c
succeeds "$coopcc" $check maybe.c
succeeds ./a.out

# Without _GNU_SOURCE, it is coop that declares this function.
kernel 'float *out' 'sincosf((float)coop_thread_id(self), out, out + 1);' >sine.c
tail -n 1 race.c | sed 's/(int \*)coop_malloc(4)/coop_malloc(8)/' >>sine.c
succeeds "$coopcc" $check sine.c
refuses 'sine.c:6: error: [data-race]' ./a.out

refuses 'cannot go with --coverage' "$coopcc" $check --coverage race.c

echo 'int main() {}' >empty.cpp
"$2" empty.cpp -lstdc++ 2>/dev/null || skip "$2 cannot build C++"
cp race.c race.cpp
succeeds "$coopcc" $check -O0 race.cpp
refuses 'race.cpp:6: error: [data-race]' ./a.out
