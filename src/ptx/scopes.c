/* What names mean. Braces open a scope, for registers and labels alike. */
#include "parser.h"

#include <string.h>

ptx_symbol *coop__ptx_declare(ptx_parser *p, ptx_token name, symbol_kind kind, uint32_t range)
{
    /* The range %r<9> and a register %r may stand side by side, so a range's key ends with a zero byte. */
    const char *text = coop__arena_text(p->arena, name.text, name.length);
    ptx_entry *entry = coop__table_enter(&p->module->names, p->arena, text, name.length + (range != 0));
    binding *old = entry->value;
    if (old && old->depth == p->depth) {
        ptx_symbol *earlier = old->symbol;
        bool was_announced = kind == FUNCTION || (kind == VARIABLE && earlier->is_extern);
        if (earlier->kind == kind && was_announced && !p->depth) return earlier;
        if (!spells(name.text, name.length, "_"))
            coop__ptx_reject(p, name.line, "`%.60s` is already declared, on line %d", text, earlier->line);
    }

    ptx_symbol *symbol = NEW(p->arena, ptx_symbol);
    *symbol = (ptx_symbol){.name = text, .kind = kind, .line = name.line, .range = range, .definition = symbol};
    ptx_symbol ***last = p->depth ? &p->last_local : &p->last_global;
    **last = symbol;
    *last = &symbol->next;
    if (p->depth) symbol->number = ++p->local_count;

    binding *bound = NEW(p->arena, binding);
    *bound = (binding){symbol, p->depth, entry, old, p->bindings};
    entry->value = p->bindings = bound;
    return symbol;
}

/* The innermost range that has the register whose number starts at `digits`. */
static const binding *find_range(const ptx_parser *p, ptx_token name, size_t digits, uint32_t number)
{
    char key[128];
    if (digits >= sizeof key || (name.text[digits] == '0' && digits + 1 < name.length)) return NULL;
    memcpy(key, name.text, digits);
    key[digits] = '\0';
    const binding *range = coop__table_find(&p->module->names, key, digits + 1);
    while (range && number >= range->symbol->range) range = range->shadowed;
    return range;
}

ptx_symbol *coop__ptx_look_up(const ptx_parser *p, ptx_token name, uint32_t *index)
{
    const binding *best = coop__table_find(&p->module->names, name.text, name.length);
    uint32_t number = 0, weight = 1;
    *index = 0;
    for (size_t i = name.length - 1; i && name.text[i] >= '0' && name.text[i] <= '9' && weight < 1000000000; i--) {
        number += weight * (uint32_t)(name.text[i] - '0');
        weight *= 10;
        const binding *range = find_range(p, name, i, number);
        if (!range || (best && best->depth >= range->depth)) continue;
        best = range;
        *index = number;
    }
    return best ? best->symbol : NULL;
}

ptx_symbol *coop__ptx_find(const ptx_module *module, const char *name)
{
    const binding *found = coop__table_find(&module->names, name, strlen(name));
    return found ? found->symbol : NULL;
}

ptx_operand *coop__ptx_label(ptx_parser *p)
{
    label_use *use = NEW(p->arena, label_use);
    *use = (label_use){p->label_uses, NEW(p->arena, ptx_operand), expect_kind(p, WORD, "a label")};
    use->operand->kind = NAME;
    p->label_uses = use;
    return use->operand;
}

label_use *coop__ptx_open_scope(ptx_parser *p)
{
    if (++p->depth > MAX_NESTING) coop__ptx_reject(p, p->token.line, "braces nest more than %d deep", MAX_NESTING);
    return p->label_uses;
}

void coop__ptx_close_scope(ptx_parser *p, label_use *outer_uses)
{
    for (label_use **link = &p->label_uses; *link != outer_uses;) {
        label_use *use = *link;
        const binding *found = coop__table_find(&p->module->names, use->name.text, use->name.length);
        if (found && found->depth == p->depth && found->symbol->kind == LABEL) {
            use->operand->symbol = found->symbol;
            *link = use->previous;
        } else if (p->depth == 1) {
            coop__ptx_reject(p, use->name.line, "there is no label `%.60s`",
                             coop__arena_text(p->arena, use->name.text, use->name.length));
        } else {
            link = &use->previous;
        }
    }
    for (; p->bindings && p->bindings->depth == p->depth; p->bindings = p->bindings->previous)
        p->bindings->entry->value = p->bindings->shadowed;
    p->depth--;
}
