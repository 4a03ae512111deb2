/* Compiles a source so that the checker sees each access to memory that it makes. */
#ifndef COOPCC_INSTRUMENT_H
#define COOPCC_INSTRUMENT_H

#include "options.h"

/* All but assembly. */
bool can_be_instrumented(const source_file *source);
void add_checker_flags(const options *o, list *command);

/* `flags` is the compiler with its options, and `input` names the source. Ends coopcc if a step fails. */
void compile_instrumented(const options *o, const source_file *source, list flags, list input, const char *output);

/* clang_ir.c: copies unoptimized LLVM IR, and changes what would mislead the checker. */
void prepare_clang_ir(const char *from, const char *to);

/*
 * gcc_dump.c: the "file:line" of each call, within reach of a kernel, that takes a struct straight from memory or
 * returns one into it. `dump` is the file of -fdump-tree-optimized-lineno-asmname.
 */
list find_untraced_calls(const char *dump);

#endif
