/* A PTX file, parsed, with every name tied to its declaration. The parser knows no instruction's meaning. */
#ifndef COOP__PTX_MODULE_H
#define COOP__PTX_MODULE_H

#include "arena.h"
#include "types.h"

#include <coop/host.h>

typedef struct ptx_symbol ptx_symbol;
typedef struct ptx_function ptx_function;
typedef struct ptx_module ptx_module;

typedef struct ptx_operand {
    struct ptx_operand *next;
    enum {
        SINK,    /* _ */
        NAME,    /* `symbol`, or register `index` of its range; plus `value` */
        SPECIAL, /* the special register `index` */
        INTEGER, /* `value` */
        SINGLE,  /* `value` has a float's bits */
        DOUBLE,  /* or a double's */
        VECTOR,  /* {items} */
        LIST,    /* (items) */
        EXOTIC,  /* well formed, but only for instructions that cannot run, such as a texture's coordinates */
    } kind;
    bool is_address; /* [it] */
    bool is_negated; /* !it */
    bool is_piped;   /* |it, a second destination */
    uint32_t index;  /* in an initializer, the byte of an address at which to start */
    uint64_t value;
    ptx_symbol *symbol;
    struct ptx_operand *items;
} ptx_operand;

/* OPAQUE is what no instruction that runs can read: a texture, a vector register, or a call's prototype. */
typedef enum { REGISTER, VARIABLE, FUNCTION, LABEL, BRANCH_TARGETS, OPAQUE } symbol_kind;

struct ptx_symbol {
    ptx_symbol *next; /* in its function or module */
    const char *name;
    symbol_kind kind;
    int line;
    uint32_t number; /* counts through its function, from 1; 0 outside any */
    ptx_type type;
    uint32_t range; /* of registers, as in %r<range>; else 0 */

    ptx_space space;
    uint64_t bytes;
    uint32_t alignment;
    bool is_extern, is_visible, is_weak, is_managed;
    bool is_formal;      /* a parameter or result of its function */
    bool has_address;    /* some instruction or initializer takes its address */
    ptx_operand *values; /* a variable's initializer, or the branch targets */

    ptx_function *function;
    ptx_symbol *definition; /* itself, unless that is in another module or under another name */
    void *memory;           /* of a global or constant variable, once it is loaded */
};

/* A line of the source, and the one into which it was inlined. */
typedef struct ptx_location {
    uint32_t file, line;
    const struct ptx_location *inlined_at;
} ptx_location;

/* A label or an instruction. */
typedef struct ptx_statement {
    struct ptx_statement *next;
    const ptx_symbol *label;
    const char *opcode; /* with its modifiers: "ld.global.u32" */
    ptx_operand *guard, *operands;
    int line;
    const ptx_location *location; /* or null */
} ptx_statement;

struct ptx_function {
    ptx_module *module;
    ptx_symbol *symbol;
    bool is_kernel, has_body;
    ptx_symbol *symbols; /* its results, then its parameters, then all that its body declares */
    uint32_t results, parameters;
    ptx_statement *statements;
    uint32_t max_threads[3], block[3], cluster[3]; /* .maxntid, .reqntid and .reqnctapercluster, or zeros */
    struct ptx_kernel *translated;
};

struct ptx_module {
    ptx_arena arena;
    const char *name;
    int architecture; /* 90 for sm_90 */
    bool is_debug;    /* built with -G */
    ptx_symbol *symbols;
    ptx_table names;    /* of scope entries, which only the parser reads */
    ptx_table files;    /* paths, by their uint32_t number */
    ptx_module *linked; /* the next in a ring of those that may call each other; at first itself */
    bool is_loaded;
};

/* On COOP_INVALID, coop_error() starts with "name:line: ". */
coop_status coop__ptx_parse(ptx_module **module, const char *name, const char *text, size_t bytes);
/* Frees a module that was never loaded. */
void coop__ptx_free(ptx_module *module);
/* What the module declares under this name, outside any function; or null. */
ptx_symbol *coop__ptx_find(const ptx_module *module, const char *name);

/* A number's bits as an operand of this type has them. */
uint64_t coop__ptx_literal(const ptx_operand *number, ptx_type type);

/* instructions/registers.c: the index of a special register such as "%tid.x", or -1. */
int coop__ptx_special_register(const char *name, size_t length);

#endif
