/* The command line, sorted by which tool gets what. */
#ifndef COOPCC_OPTIONS_H
#define COOPCC_OPTIONS_H

#include "architecture.h"
#include "support.h"

/* Where several are asked for, the one that comes last here wins. */
typedef enum { LINK, OBJECT, ASSEMBLY, PTX, PREPROCESS } stage;

typedef struct {
    const char *name;     /* as it was given */
    const char *path;     /* what the compilers read */
    const char *language; /* from -x, or null */
    bool is_c;
    bool is_copy;         /* `path` is a temporary file, for standard input or a pipe */
    bool shows_no_math;   /* its host pass calls none of the math functions that coop has for clang */
    size_t link_position; /* where its object goes among the linker's arguments */
} source_file;

typedef struct {
    const char *flag; /* -MD, -MMD, or null for no dependency file */
    const char *path;
    list targets; /* in make's syntax */
    bool phony;
} dependency_options;

typedef struct {
    stage last_stage;
    const char *output;
    source_file *sources;
    size_t source_count;
    bool has_linker_input, partial_link;

    list cc_arguments; /* all but coopcc's own */
    list common;       /* for the host compiler, at every stage */
    list compile_only;
    list preprocessor; /* pairs of a flag and its value, for every pass */
    list language;     /* what else changes a program's meaning, and so reaches the GPU pass */
    list linker;
    dependency_options dependencies;
    bool chose_optimization;

    bool check;
    const char *host_compiler, *gpu_compiler, *ptxas; /* null where not given */
    architecture_list architectures;
    list ptxas_flags;
    bool asked_for_lines, asked_for_debugging; /* either gives GPU code line information */
} options;

/* Answers --help and --version itself, and exits. */
options parse_options(list arguments);

/* The pairs of `preprocessor` for one source. A copy still finds the headers that lie beside its original. */
list preprocessor_flags_for(const options *o, const source_file *source);

#endif
