/* Writes the C of guards, branches and calls. */
#include "translator.h"

#include <string.h>

static void emit_fault(ptx_translator *x, ptx_step step, ptx_handler *fault)
{
    step.run = fault;
    EMIT(x, "run(t, %u);", coop__ptx_add_step(x, step));
}

static bool is_integer_register(const ptx_operand *operand)
{
    return is_register(operand) && !operand->is_address && coop__ptx_is_readable(operand, TYPE_u64);
}

static bool emit_jump_table(ptx_translator *x, const ptx_step *step)
{
    const ptx_operand *index = step->statement->operands, *table = index ? index->next : NULL;
    if (!table || table->next || table->kind != NAME || table->symbol->kind != BRANCH_TARGETS
        || !coop__ptx_is_readable(index, TYPE_u32))
        return false;
    EMIT(x, "switch (");
    coop__ptx_emit_value(x, index, TYPE_u32);
    EMIT(x, ") { ");
    uint32_t i = 0;
    for (const ptx_operand *target = table->symbol->values; target; target = target->next)
        EMIT(x, "case %u: goto l%u; ", i++, target->symbol->number);
    EMIT(x, "} ");
    emit_fault(x, *step, coop__ptx_bad_jump);
    return true;
}

/* The variables of a call: its results, and then its arguments. */
typedef struct {
    const ptx_symbol **variables;
    uint32_t results, count;
    const ptx_operand *target;
} call_operands;

static bool add_variables(ptx_translator *x, call_operands *call, const ptx_operand **operand)
{
    if (!*operand || (*operand)->kind != LIST) return true;
    for (const ptx_operand *item = (*operand)->items; item; item = item->next) {
        if (item->kind != NAME || !is_on_stack(item->symbol) || item->value) return false;
        call->variables = (const ptx_symbol **)coop__arena_grow(x->arena, (void *)call->variables, call->count,
                                                                sizeof *call->variables);
        call->variables[call->count++] = item->symbol;
    }
    *operand = (*operand)->next;
    return true;
}

static bool suits(const ptx_function *function, const call_operands *call)
{
    if (!function->has_body || function->is_kernel || function->results != call->results
        || function->results + function->parameters != call->count)
        return false;
    const ptx_symbol *formal = function->symbols;
    for (uint32_t i = 0; i < call->count; i++, formal = formal->next)
        if (formal->kind != VARIABLE || formal->bytes > call->variables[i]->bytes) return false;
    return true;
}

static void emit_invocation(ptx_translator *x, const ptx_function *function, const call_operands *call)
{
    EMIT(x, "f%u(t, (char *[]){", coop__ptx_function_number(x, function));
    for (uint32_t i = 0; i < call->count; i++) EMIT(x, "v%u, ", call->variables[i]->number);
    EMIT(x, "0}); ");
}

/* A pointer to a function is only a token, so the call tries each function whose address the program takes. */
static void emit_indirect_call(ptx_translator *x, const ptx_step *step, const call_operands *call)
{
    const ptx_module *module = step->module;
    do {
        for (const ptx_symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
            if (symbol->kind != FUNCTION || !symbol->has_address || !suits(symbol->definition->function, call))
                continue;
            EMIT(x, "if (A[%u] == ", coop__ptx_symbol_number(x, symbol->definition));
            coop__ptx_emit_value(x, call->target, TYPE_u64);
            EMIT(x, ") ");
            emit_invocation(x, symbol->definition->function, call);
            EMIT(x, "else ");
        }
        module = module->linked;
    } while (module != step->module);
    emit_fault(x, *step, coop__ptx_bad_jump);
}

static bool emit_system_call(ptx_translator *x, ptx_step step, const call_operands *call)
{
    const ptx_form *form = coop__ptx_system_calls;
    while (form->pattern && strcmp(form->pattern, call->target->symbol->name) != 0) form++;
    if (!form->pattern || strcspn(form->operands, "=") != call->results || strlen(form->operands) != call->count + 1)
        return false;
    ptx_type types[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < call->count; i++) {
        types[i] = coop__ptx_operand_type(&step, form->operands[i + (i >= call->results)]);
        if (call->variables[i]->bytes * 8 < bits_of(types[i])) return false;
    }
    for (uint32_t i = call->results; i < call->count; i++)
        EMIT(x, "t->v[%u] = AT(%s, v%u); ", i, coop__ptx_c_type(types[i]), call->variables[i]->number);
    step.form = form;
    emit_fault(x, step, form->run);
    if (call->results && call->count)
        EMIT(x, " AT(%s, v%u) = t->v[0];", coop__ptx_c_type(types[0]), call->variables[0]->number);
    return true;
}

static bool emit_call(ptx_translator *x, const ptx_step *step)
{
    call_operands call = {0};
    const ptx_operand *operand = step->statement->operands;
    if (!add_variables(x, &call, &operand) || !operand || operand->kind != NAME) return false;
    call.results = call.count;
    call.target = operand;
    operand = operand->next;
    if (!add_variables(x, &call, &operand)) return false;

    const ptx_function *callee = call.target->symbol->definition->function;
    if (callee && !callee->has_body) return emit_system_call(x, *step, &call);
    if (callee ? !suits(callee, &call) : !is_integer_register(call.target)) return false;
    uint32_t number = coop__ptx_add_step(x, *step);
    if (!x->kernel->steps[number].in_toolkit) EMIT(x, "t->caller = t->steps + %u; ", number);
    if (callee)
        emit_invocation(x, callee, &call);
    else
        emit_indirect_call(x, step, &call);
    EMIT(x, " t->caller = caller; if (t->has_exited) goto end;");
    return true;
}

static bool emit_instruction(ptx_translator *x, const ptx_step *step)
{
    const char *opcode = step->statement->opcode;
    if (coop__ptx_matches("call uni?", opcode)) return emit_call(x, step);
    if (coop__ptx_matches("brx idx uni?", opcode)) return emit_jump_table(x, step);
    if (coop__ptx_matches("bra uni?", opcode))
        EMIT(x, "goto l%u;", step->statement->operands->symbol->number);
    else if (coop__ptx_matches("ret uni?", opcode) && !step->statement->operands)
        EMIT(x, "goto end;");
    else if (coop__ptx_matches("exit", opcode) && !step->statement->operands)
        EMIT(x, "t->has_exited = 1; goto end;");
    else
        return coop__ptx_emit_form(x, *step);
    return true;
}

void coop__ptx_emit_statement(ptx_translator *x, const ptx_statement *statement)
{
    if (statement->label) {
        EMIT(x, "l%u:;\n", statement->label->number);
        return;
    }
    ptx_step step = {.statement = statement, .module = x->function->module};
    if (step.module->is_debug && coop__ptx_is_users_line(step.module, statement->location))
        x->users_line = statement->location;
    step.users_line = x->users_line;
    coop__ptx_decode(&step, statement->opcode);
    x->kernel->instructions++;
    bool is_guarded = statement->guard && coop__ptx_is_readable(statement->guard, TYPE_pred);
    if (is_guarded) {
        EMIT(x, "if (");
        coop__ptx_emit_value(x, statement->guard, TYPE_pred);
        EMIT(x, ") { ");
    }
    if ((statement->guard && !is_guarded) || !emit_instruction(x, &step)) emit_fault(x, step, coop__ptx_unsupported);
    EMIT(x, is_guarded ? " }\n" : "\n");
}
