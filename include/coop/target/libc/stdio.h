/* <stdio.h> for C on a GPU: printf. */
#include "../ptx/print.h"

#include <stddef.h>
