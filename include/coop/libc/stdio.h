/* <stdio.h> for C on a GPU: printf. */
#include "../target/ptx/print.h"

#include <stddef.h>
