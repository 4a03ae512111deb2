/* The host compiler's commands. Each ends coopcc if it fails. */
#ifndef COOPCC_HOST_H
#define COOPCC_HOST_H

#include "options.h"

/* For -E and its like, and for questions such as -dumpmachine: the host compiler takes over. */
__attribute__((noreturn)) void defer_to_host(const options *o);

bool has_kernels(const options *o, const source_file *source);
void check_host_syntax(const options *o, const source_file *source);
/* `gpu_header` may be null. */
void compile_for_host(const options *o, const source_file *source, const char *gpu_header, const char *output,
                      list *dependency_files);
void link_program(const options *o);

#endif
