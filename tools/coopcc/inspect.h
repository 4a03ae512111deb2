/* What coopcc learns about a C source from the host compiler, before it compiles it or after that has failed. */
#ifndef COOPCC_INSPECT_H
#define COOPCC_INSPECT_H

#include "options.h"

/* Whether the source gets GPU passes: it is C with kernels, and there is a compiler for them. Sets shows_no_math. */
bool needs_gpu_code(const options *o, source_file *source);

/*
 * Runs a command of the host compiler's that reads the source, and prints its messages. If it fails, this ends coopcc,
 * and a mistake that coop's macros would spread over hundreds of lines is told in a few.
 */
void run_on_source(const options *o, const source_file *source, list command);

/* Ends coopcc if the host compiler finds an error in the source. */
void check_host_syntax(const options *o, const source_file *source);
/* The same, for an error in the declaration of a kernel or a shape only. */
void check_declarations(const options *o, const source_file *source);

#endif
