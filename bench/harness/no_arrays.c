/* An empty table of whole-array kernels, for the programs that call none. One that does links its own table first. */
#include "algorithms/kernels.h"

 = {0};
