/*
 * A program may name any function of CUDA and its libraries, of which the stand-in has only some. The linker tells
 * which are missing, and each of those gets a stub that reports `unsupported` if it is called.
 */
#ifndef COOPCC_CUDA_STUBS_H
#define COOPCC_CUDA_STUBS_H

#include "../support.h"

/* Adds to `names` those of CUDA's functions that a linker's messages call undefined. False if none is new. */
bool find_missing_functions(const char *messages, list *names);
/* Writes them as a file that is both C and C++. */
void write_stubs(const char *path, list names);

#endif
