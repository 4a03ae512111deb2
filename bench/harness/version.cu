/* Tells the report which CUB the peers were built with. */
#include "bench.h"

#include <cub/version.cuh>

BENCH(version) { bench_note("CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION); }
