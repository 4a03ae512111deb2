/* A sum, a max and a scan as a kernel's only call, for each type and each size of block. */
#include "../harness/kernel.h"

#define OPERATIONS(type, block)                \
    ONCE_CASE("block_sweep", sum, type, block) \
    ONCE_CASE("block_sweep", max, type, block) ONCE_CASE("block_sweep", scan, type, block)
#define TYPES(block) OPERATIONS(i32, block) OPERATIONS(f32, block) OPERATIONS(i64, block) OPERATIONS(f64, block)
#define SWEEP(threads) TYPES(block##threads)

BLOCK_SIZES(SWEEP)
