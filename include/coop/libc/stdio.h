/* <stdio.h> for C on a GPU: printf. */
#include "../target/ptx/libc.h"

#include <stddef.h>
