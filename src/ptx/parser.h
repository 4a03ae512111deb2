/* What the parts of the parser share. Any of these functions may fail, which jumps out of the whole parse. */
#ifndef COOP__PTX_PARSER_H
#define COOP__PTX_PARSER_H

#include "module.h"

/* A DOTTED token is a directive or a modifier, such as ".reg". A NUMBER starts with a digit. */
typedef enum { END, WORD, DOTTED, NUMBER, STRING, PUNCTUATION } token_kind;

typedef struct {
    token_kind kind;
    const char *text;
    size_t length;
    int line;
} ptx_token;

/* What a name means in one scope. */
typedef struct binding {
    ptx_symbol *symbol;
    int depth; /* of braces; 0 is the module */
    ptx_entry *entry;
    struct binding *shadowed, *previous;
} binding;

/* A use of a label, which may come later in any scope around it. */
typedef struct label_use {
    struct label_use *previous;
    ptx_operand *operand;
    ptx_token name;
} label_use;

enum { MAX_NESTING = 64 };

typedef struct {
    ptx_module *module;
    ptx_arena *arena;
    const char *at, *end;
    int line;
    ptx_token token;
    int nesting; /* of the operand or expression at hand */

    int depth;
    binding *bindings; /* newest first */
    label_use *label_uses;
    ptx_symbol **last_global, **last_local;
    uint32_t local_count;
    const ptx_location *location;
    ptx_table locations; /* the latest at each file, line and column */
} ptx_parser;

/* lexer.c */
__attribute__((format(printf, 3, 4))) _Noreturn void coop__ptx_reject(ptx_parser *p, int line, const char *format, ...);
_Noreturn void coop__ptx_expected(ptx_parser *p, const char *what);
/* Returns the current token, and moves to the next. */
ptx_token coop__ptx_advance(ptx_parser *p);
/* The text of the current token, which must be a string, without its quotes and escapes. */
const char *coop__ptx_string(ptx_parser *p);

static inline bool is_at(const ptx_parser *p, const char *text) { return spells(p->token.text, p->token.length, text); }

static inline bool accept(ptx_parser *p, const char *text)
{
    if (!is_at(p, text)) return false;
    coop__ptx_advance(p);
    return true;
}

static inline void expect(ptx_parser *p, const char *text)
{
    if (!accept(p, text)) coop__ptx_expected(p, text);
}

static inline ptx_token expect_kind(ptx_parser *p, token_kind kind, const char *what)
{
    if (p->token.kind != kind) coop__ptx_expected(p, what);
    return coop__ptx_advance(p);
}

/* scopes.c */
ptx_symbol *coop__ptx_declare(ptx_parser *p, ptx_token name, symbol_kind kind, uint32_t range);
/* Null if the name is not declared. */
ptx_symbol *coop__ptx_look_up(const ptx_parser *p, ptx_token name, uint32_t *index);
/* Returns what closing that scope needs. */
label_use *coop__ptx_open_scope(ptx_parser *p);
void coop__ptx_close_scope(ptx_parser *p, label_use *outer_uses);
ptx_operand *coop__ptx_label(ptx_parser *p);

/* operands.c */
/* A constant integer from 0 to `most`. */
uint32_t coop__ptx_count(ptx_parser *p, uint32_t most);
ptx_operand *coop__ptx_operand(ptx_parser *p);
ptx_operand *coop__ptx_initializer(ptx_parser *p);

/* declarations.c: false, with nothing read, unless a declaration of registers or variables comes next. */
bool coop__ptx_variables(ptx_parser *p, const ptx_symbol *linkage);
bool coop__ptx_debug_directive(ptx_parser *p);

/* statements.c: from after the opening brace to after the closing one. */
void coop__ptx_body(ptx_parser *p, ptx_function *function);

#endif
