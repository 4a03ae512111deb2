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

/* What the code within reach of a kernel does with whole structs in memory. */
typedef struct {
    bool any;            /* it loads one, or has such a call */
    list untraced_calls; /* the "file:line" of each call that takes one straight from memory, or returns one into it */
} struct_uses;

/* gcc_dump.c: `dump` is the file of -fdump-tree-PASS-lineno-asmname, for a pass in SSA form. It need not exist. */
struct_uses find_struct_uses(const char *dump);

#endif
