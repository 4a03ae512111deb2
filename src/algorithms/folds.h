/* The kernels that each kind of arithmetic has. */
#include "reduce.h"
#include "scan.h"
#include "segmented.h"
