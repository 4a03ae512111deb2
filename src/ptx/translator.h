/*
 * What the parts of the translator share. A register becomes a C variable, and a function takes an array with the
 * address of each result and parameter. The C holds no name, path or line of the user's, and no address. So it needs no
 * escaping, and its compiled form serves any run of any program that has the same kernel.
 */
#ifndef COOP__PTX_TRANSLATOR_H
#define COOP__PTX_TRANSLATOR_H

#include "kernel.h"

#include <stdio.h>

typedef struct {
    ptx_kernel *kernel;
    ptx_arena *arena;
    FILE *out;
    const ptx_function **functions; /* the kernel, and what it may call */
    uint32_t function_count;
    ptx_table function_numbers, symbol_numbers, sites;
    const ptx_function *function; /* at hand */
    const ptx_location *users_line;
} ptx_translator;

#define EMIT(x, ...) fprintf((x)->out, __VA_ARGS__)

/* translate.c. Each gives a number, and adds the thing if it is new. */
uint32_t coop__ptx_function_number(ptx_translator *x, const ptx_function *function);
uint32_t coop__ptx_symbol_number(ptx_translator *x, const ptx_symbol *symbol);
uint32_t coop__ptx_add_step(ptx_translator *x, ptx_step step);

/* emit.c */
/* The C type that holds a value's bits. */
const char *coop__ptx_c_type(ptx_type type);
/* Whether an operand can be read as one value of this type. */
bool coop__ptx_is_readable(const ptx_operand *operand, ptx_type type);
void coop__ptx_emit_value(ptx_translator *x, const ptx_operand *operand, ptx_type type);
/* False, with nothing written, if no form fits. */
bool coop__ptx_emit_form(ptx_translator *x, ptx_step step);

/* flow.c: a label, or an instruction with its guard. */
void coop__ptx_emit_statement(ptx_translator *x, const ptx_statement *statement);

static inline bool is_register(const ptx_operand *operand)
{
    return operand->kind == NAME && operand->symbol->kind == REGISTER;
}

/* In the C, v7 points to the variable that is its function's seventh symbol. */
static inline bool is_on_stack(const ptx_symbol *symbol)
{
    return symbol->kind == VARIABLE && (symbol->space == LOCAL || symbol->space == PARAMETER);
}

#endif
