/* The host compiler's commands. Those that are run here end coopcc if they fail. */
#ifndef COOPCC_HOST_H
#define COOPCC_HOST_H

#include "options.h"

/* For -E and its like, and for questions such as -dumpmachine: the host compiler takes over. */
list plain_host_command(const options *o);
/* Reads the source as its compile will, without warnings. The caller adds -E or -fsyntax-only. */
list inspection_command(const options *o, const source_file *source);

/* `gpu_header` may be null. */
void compile_for_host(const options *o, const source_file *source, const char *gpu_header, const char *output,
                      list *dependency_files);
void link_program(const options *o);

#endif
