/* The kernels of a sort. A segment goes to a part of a warp, to a block, or to the whole device, by its length. */
#include "in_block.h"
#include "in_warp.h"
#include "pass.h"
