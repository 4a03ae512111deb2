/* An empty table of whole-array kernels, for the programs that call none. One that does links its own table first. */
#include "algorithms/kernels.h"

const struct coop__array_kernels coop__plain_array_kernels = {0};
