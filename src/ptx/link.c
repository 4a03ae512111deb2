/* Ties the names of modules together, and gives their variables memory. */
#include "kernel.h"

#include "cpu/memory.h"
#include "cpu/transfers.h"

#include <stdlib.h>
#include <string.h>

#define FOR_EACH_LINKED(each, module)                                  \
    for (const ptx_module *each = (module), *next_##each = NULL; each; \
         next_##each = each->linked, each = next_##each == (module) ? NULL : next_##each)

void coop__ptx_link(ptx_module *a, ptx_module *b)
{
    ptx_module *after_a = a->linked;
    a->linked = b->linked;
    b->linked = after_a;
}

/* A strong definition wins over weak ones, and the first of those over the rest. */
static void resolve(const ptx_module *first, ptx_symbol *symbol)
{
    if (symbol->definition != symbol || (!symbol->is_extern && !symbol->is_weak)) return;
    bool is_found = false;
    FOR_EACH_LINKED (module, first) {
        ptx_symbol *other = coop__ptx_find(module, symbol->name);
        if (!other || other->is_extern || !other->is_visible || other->kind != symbol->kind
            || other->space != symbol->space || (is_found && other->is_weak))
            continue;
        symbol->definition = other;
        is_found = true;
    }
}

static bool needs_memory(const ptx_symbol *symbol)
{
    return symbol->kind == VARIABLE && (symbol->space == GLOBAL || symbol->space == CONSTANT) && !symbol->is_extern
           && symbol->definition == symbol;
}

static coop_status allocate(ptx_symbol *variable)
{
    enum { DEVICE_ALIGNMENT = 256 };
    size_t slack = variable->alignment > DEVICE_ALIGNMENT ? variable->alignment : 0;
    if (variable->memory) return COOP_OK;
    coop_status status = coop__cpu_allocate(&variable->memory, (variable->bytes ? variable->bytes : 1) + slack);
    if (!status && slack) variable->memory = (char *)variable->memory + -(uintptr_t)variable->memory % slack;
    return status;
}

static uint64_t initial_bits(const ptx_operand *value, ptx_type type)
{
    if (value->kind != NAME) return coop__ptx_literal(value, type);
    const ptx_symbol *target = value->symbol->definition;
    return ((uintptr_t)(target->kind == FUNCTION ? target : target->memory) + value->value) >> 8 * value->index;
}

static coop_status initialize(ptx_symbol *variable)
{
    if (!variable->bytes) return COOP_OK;
    memset(variable->memory, 0, variable->bytes);
    coop__cpu_note_written(variable->memory, variable->bytes);
    size_t size = bits_of(variable->type) / 8;
    char *to = variable->memory;
    for (const ptx_operand *value = variable->values; value; value = value->next, to += size) {
        uint64_t bits = initial_bits(value, variable->type);
        memcpy(to, &bits, size < sizeof bits ? size : sizeof bits);
    }
    return COOP_OK;
}

/* A function's static variables are among its own symbols. */
static coop_status visit_variables(ptx_symbol *symbol, coop_status (*visit)(ptx_symbol *variable))
{
    coop_status status = COOP_OK;
    for (; symbol && !status; symbol = symbol->next) {
        if (needs_memory(symbol)) status = visit(symbol);
        if (symbol->function) status = visit_variables(symbol->function->symbols, visit);
    }
    return status;
}

coop_status coop__ptx_reset(const ptx_module *module)
{
    return module->is_loaded ? visit_variables(module->symbols, initialize) : COOP_OK;
}

coop_status coop__ptx_load(ptx_module *module)
{
    if (module->is_loaded) return COOP_OK;
    coop_status status = COOP_OK;
    FOR_EACH_LINKED (each, module)
        for (ptx_symbol *symbol = each->symbols; symbol; symbol = symbol->next) resolve(module, symbol);
    FOR_EACH_LINKED (each, module)
        if (!status) status = visit_variables(each->symbols, allocate);
    FOR_EACH_LINKED (each, module)
        if (!status) status = visit_variables(each->symbols, initialize);
    for (ptx_module *each = module; !status && !each->is_loaded; each = each->linked) each->is_loaded = true;
    return status;
}
