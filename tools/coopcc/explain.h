/* What to tell the user when a GPU pass fails on a source that the host compiler accepts. */
#ifndef COOPCC_EXPLAIN_H
#define COOPCC_EXPLAIN_H

#include "tools.h"

/* The likely cure for the first error in a compiler's messages, as text to follow a sentence. It may be empty. */
const char *advice_for(gpu_compiler_kind compiler, const char *messages);

#endif
