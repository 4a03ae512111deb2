/* Finds the compilers, and coop's own files. A compiler is sought once, and only if it is needed. */
#ifndef COOPCC_TOOLS_H
#define COOPCC_TOOLS_H

#include "options.h"

typedef enum { NO_GPU_COMPILER, CLANG, NVCC } gpu_compiler_kind;

typedef struct {
    gpu_compiler_kind kind;
    const char *path;
} gpu_compiler;

/* A file or folder of the tree that holds this bin/coopcc, such as "lib/libcoop.a". */
const char *installed(const char *relative_path);

/* As a shell would, but passing over links to coopcc itself, such as one named cc. Null if there is none. */
const char *find_program(const char *name);

const char *host_compiler(const options *o);
/* What the host compiler or its C library predefines under the user's flags: null, or 0, where it does not. */
const char *host_macro(const options *o, const char *name);
long host_number(const options *o, const char *name);
bool host_compiler_is_clang(const options *o);

/* Says so, the first time, if it had to settle for none. */
gpu_compiler find_gpu_compiler(const options *o);
long gpu_clang_version(const options *o);
/* Null if there is none. */
const char *find_ptxas(const options *o);

#endif
