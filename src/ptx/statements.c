/* Parses a function's body. */
#include "parser.h"

#include <string.h>

/* A file, a line and a column. */
static void read_position(ptx_parser *p, uint32_t position[3])
{
    for (int i = 0; i < 3; i++) position[i] = coop__ptx_count(p, INT32_MAX);
}

/* `inlined_at` names only the position of the call. Where that was inlined in turn, an earlier .loc has said. */
static void read_location(ptx_parser *p)
{
    uint32_t position[3], call[3];
    read_position(p, position);
    ptx_location *location = NEW(p->arena, ptx_location);
    *location = (ptx_location){position[0], position[1], NULL};
    if (accept(p, ",")) {
        expect(p, "function_name");
        while (!accept(p, ",") && p->token.kind != END) coop__ptx_advance(p);
        expect(p, "inlined_at");
        read_position(p, call);
        location->inlined_at = coop__table_find(&p->locations, call, sizeof call);
        if (!location->inlined_at) {
            ptx_location *caller = NEW(p->arena, ptx_location);
            *caller = (ptx_location){call[0], call[1], NULL};
            location->inlined_at = caller;
        }
    }
    coop__table_enter(&p->locations, p->arena, position, sizeof position)->value = location;
    if (location->line) p->location = location; /* line 0 marks code that the optimizer merged */
}

static const char *read_opcode(ptx_parser *p, ptx_token first)
{
    char text[256];
    size_t length = 0;
    for (ptx_token part = first;; part = coop__ptx_advance(p)) {
        if (part.length > sizeof text - length) coop__ptx_reject(p, part.line, "this instruction's name is too long");
        memcpy(text + length, part.text, part.length);
        length += part.length;
        if (p->token.kind != DOTTED) return coop__arena_text(p->arena, text, length);
    }
}

/* Naming a variable outside brackets, or a function anywhere but in a call, takes its address. */
static void read_operands(ptx_parser *p, ptx_statement *statement, bool is_call)
{
    for (ptx_operand **last = &statement->operands; !accept(p, ";"); last = &(*last)->next) {
        bool is_piped = statement->operands && accept(p, "|");
        if (statement->operands && !is_piped && !accept(p, ",")) coop__ptx_expected(p, "a comma or a semicolon");
        ptx_operand *x = *last = coop__ptx_operand(p);
        x->is_piped = is_piped;
        if (x->kind == NAME && !x->is_address && !is_call) x->symbol->has_address = true;
    }
}

/* What follows `name:`. Returns the label, if it is one. */
static const ptx_symbol *read_labeled(ptx_parser *p, ptx_token name)
{
    if (accept(p, ".branchtargets")) {
        ptx_operand **last = &coop__ptx_declare(p, name, BRANCH_TARGETS, 0)->values;
        do {
            *last = coop__ptx_label(p);
            last = &(*last)->next;
        } while (accept(p, ","));
    } else if (accept(p, ".callprototype") || accept(p, ".calltargets")) {
        coop__ptx_declare(p, name, OPAQUE, 0);
        while (!is_at(p, ";") && p->token.kind != END) coop__ptx_advance(p);
    } else {
        return coop__ptx_declare(p, name, LABEL, 0);
    }
    expect(p, ";");
    return NULL;
}

/* Null for one that only declares something. */
static ptx_statement *read_statement(ptx_parser *p)
{
    ptx_statement *statement = NEW(p->arena, ptx_statement);
    *statement = (ptx_statement){.line = p->token.line, .location = p->location};
    if (accept(p, "@")) statement->guard = coop__ptx_operand(p);
    ptx_token first = expect_kind(p, WORD, "an instruction");
    if (!statement->guard && accept(p, ":")) {
        statement->label = read_labeled(p, first);
        return statement->label ? statement : NULL;
    }
    statement->opcode = read_opcode(p, first);
    if (spells(first.text, first.length, "bra")) {
        statement->operands = coop__ptx_label(p);
        expect(p, ";");
    } else {
        read_operands(p, statement, spells(first.text, first.length, "call"));
    }
    return statement;
}

/* Returns the link after the last statement. */
static ptx_statement **read_block(ptx_parser *p, ptx_statement **last)
{
    while (!accept(p, "}")) {
        if (accept(p, "{")) {
            label_use *outer_uses = coop__ptx_open_scope(p);
            last = read_block(p, last);
            coop__ptx_close_scope(p, outer_uses);
        } else if (accept(p, ".loc")) {
            read_location(p);
        } else if (!accept(p, ";") && !coop__ptx_debug_directive(p) && !coop__ptx_variables(p, &(ptx_symbol){0})) {
            *last = read_statement(p);
            if (*last) last = &(*last)->next;
        }
    }
    return last;
}

void coop__ptx_body(ptx_parser *p, ptx_function *function)
{
    p->location = NULL;
    p->locations = (ptx_table){0};
    function->has_body = true;
    read_block(p, &function->statements);
}
