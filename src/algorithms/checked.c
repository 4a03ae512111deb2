/* Compiled for the checker's library alone. */
#include "kernels.h"

const coop_kernel *const coop__checked_array_kernels[] = {FOR_ALL_KERNELS(LIST_KERNEL) NULL};
