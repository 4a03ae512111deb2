# aarch64.sh COOPCC RUNTIME_FILE... -- CHECKER_FILE...: cross-compiles the CPU back end, and runs its tests under qemu.
. "$(dirname "$0")/../support/harness.sh"
cc=aarch64-linux-gnu-gcc
command -v $cc >/dev/null && command -v qemu-aarch64 >/dev/null || skip "it needs $cc and qemu-aarch64"
root=$here/../..
coopcc=$1
shift

# Only the code that switches is optimized, which keeps the build short.
library=runtime
mkdir runtime checker
for file in "$@"; do
    [ "$file" != -- ] || { library=checker; continue; }
    case $file in */fiber.c | */scheduler.c) level=-O2 ;; *) level=-O0 ;; esac
    succeeds $cc -c -std=c11 $level -Wall -Wextra -Wconversion -Werror -D_GNU_SOURCE -DCOOP__LIBRARY \
        -I"$root/include" -I"$root/src" "$file" -o "$library/$(echo "$file" | cksum | cut -d' ' -f1).o"
done
succeeds aarch64-linux-gnu-nm runtime/*.o
has coop__swap_stacks output
lacks swapcontext output

loader=$($cc -print-file-name=ld-linux-aarch64.so.1)
export QEMU_LD_PREFIX="$(dirname "$loader")/.." COOP_BACKEND=cpu

# passes SOURCE OPTION...
passes() {
    source=$1
    shift
    echo "$source $*"
    case $* in *--check*) checker='checker/*.o' ;; *) checker= ;; esac
    succeeds "$coopcc" -c --host-compiler=$cc --gpu-compiler=none -g -D_GNU_SOURCE -I"$root/tests" "$@" \
        "$root/tests/$source" -o test.o
    # The whole-array kernels, which a checked program refers to, are not built.
    succeeds $cc test.o $checker runtime/*.o -Wl,--defsym=coop__checked_array_kernels=0 -pthread -ldl -lm -o test
    succeeds qemu-aarch64 ./test
}

passes process/fibers.c
passes process/float_modes.c -O0
passes checker/crashes.c
passes checker/races.c --check -O0
