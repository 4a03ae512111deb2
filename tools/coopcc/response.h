/* Response files: arguments kept in a file and named as @FILE, quoted as gcc has it. */
#ifndef COOPCC_RESPONSE_H
#define COOPCC_RESPONSE_H

#include "support.h"

/* Replaces each @FILE with the arguments in it. */
list expand_response_files(list arguments);
void write_response_file(const char *path, list arguments);

#endif
