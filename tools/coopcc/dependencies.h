/* Dependency files. Each pass writes its own, and the user's has one rule that joins them. */
#ifndef COOPCC_DEPENDENCIES_H
#define COOPCC_DEPENDENCIES_H

#include "options.h"

const char *quote_for_make(const char *path);

/* If the user wants dependencies, has `command` write them to a temporary file, and adds that to `files`. */
void request_dependencies(const options *o, list *command, list *files);
/* The host pass's file must be the last. */
void write_dependencies(const options *o, const source_file *source, list files);

#endif
