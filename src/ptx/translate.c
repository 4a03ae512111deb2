/* Translates a kernel, with all that it may call, to one file of C. */
#include "translator.h"

#include "check/cuda.h"

#include <stdlib.h>
#include <string.h>

#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)

/* F reads bits as a float. SINGLE gives a float's bits, with the GPU's one NaN. */
static const char prelude[] =
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32, uint32_t;\n"
    "typedef signed char s8; typedef short s16; typedef int s32;\n"
    "typedef unsigned long long u64, uint64_t; typedef long long s64;\n"
    "#define AT(type, address) ((struct __attribute__((packed)) { type x; } *)(address))->x\n"
    "#define F(bits) ((union { u32 b; float x; }){bits}).x\n"
    "#define SINGLE(value) ({ union { float x; u32 b; } y = {value}; y.x != y.x ? 0x7fffffff : y.b; })\n"
    "struct ptx_frame { " EXPANDED(
        PTX_FRAME_FIELDS) " };\n"
                          "typedef struct ptx_thread { " EXPANDED(
                              PTX_THREAD_FIELDS) " } thread;\n"
                                                 "struct ptx_step { void (*run)(thread *); char rest[STEP_BYTES - sizeof(void *)]; };\n"
                                                 "#define run(t, n) (t->step = S + n, S[n].run(t))\n";

/* The number that a table has for a pointer, or else `next`. */
static uint32_t number_in(ptx_translator *x, ptx_table *table, const void *key, uint32_t next)
{
    ptx_entry *entry = coop__table_enter(table, x->arena, (const void *)&key, sizeof key);
    if (!entry->value) entry->value = memcpy(NEW(x->arena, uint32_t), &next, sizeof next);
    return *(const uint32_t *)entry->value;
}

uint32_t coop__ptx_function_number(ptx_translator *x, const ptx_function *function)
{
    uint32_t number = number_in(x, &x->function_numbers, function, x->function_count);
    if (number < x->function_count) return number;
    x->functions =
        (const ptx_function **)coop__arena_grow(x->arena, (void *)x->functions, number, sizeof *x->functions);
    x->functions[x->function_count++] = function;
    return number;
}

uint32_t coop__ptx_symbol_number(ptx_translator *x, const ptx_symbol *symbol)
{
    ptx_kernel *kernel = x->kernel;
    uint32_t number = number_in(x, &x->symbol_numbers, symbol, kernel->symbol_count);
    if (number < kernel->symbol_count) return number;
    kernel->symbols =
        (const ptx_symbol **)coop__arena_grow(x->arena, (void *)kernel->symbols, number, sizeof *kernel->symbols);
    kernel->symbols[kernel->symbol_count++] = symbol;
    return number;
}

uint32_t coop__ptx_add_step(ptx_translator *x, ptx_step step)
{
    ptx_kernel *kernel = x->kernel;
    coop__ptx_locate(&step, x->arena, &x->sites);
    kernel->steps = coop__arena_grow(x->arena, kernel->steps, kernel->step_count, sizeof step);
    kernel->steps[kernel->step_count] = step;
    return kernel->step_count++;
}

/* A range may declare far more registers than are used, so each is declared where an operand first names it. */
static void declare_registers(ptx_translator *x, ptx_table *declared, const ptx_operand *operand)
{
    for (; operand; operand = operand->next) {
        declare_registers(x, declared, operand->items);
        if (!is_register(operand)) continue;
        uint32_t key[] = {operand->symbol->number, operand->index};
        ptx_entry *entry = coop__table_enter(declared, x->arena, key, sizeof key);
        if (entry->value) continue;
        entry->value = entry;
        ptx_type type = operand->symbol->type;
        EMIT(x, "%s r%u_%u = 0;\n", coop__ptx_c_type(type), key[0], key[1]);
        if (type == TYPE_b128) EMIT(x, "u64 h%u_%u = 0;\n", key[0], key[1]);
    }
}

static void declare_variable(ptx_translator *x, const ptx_symbol *variable)
{
    uint32_t number = variable->number;
    unsigned long long bytes = variable->bytes;
    if (variable->is_formal)
        EMIT(x, "char *v%u = formals[%u];\n", number, number - 1);
    else
        EMIT(x, "_Alignas(%u) char v%u[%llu];\n", variable->alignment, number, bytes ? bytes : 1);
    if (variable->space == LOCAL) x->kernel->local_bytes += variable->bytes;
    if (variable->has_address || variable->space == LOCAL)
        EMIT(x, "struct ptx_frame frame%u = {t->frames, v%u, %llu}; t->frames = &frame%u;\n", number, number, bytes,
             number);
}

static void emit_function(ptx_translator *x, uint32_t number)
{
    const ptx_function *function = x->function = x->functions[number];
    x->users_line = NULL;
    EMIT(x, "void f%u(thread *t, char **formals)\n{\n", number);
    EMIT(x, "const struct ptx_step *S = t->steps, *caller = t->caller; const u64 *A = t->addresses;\n");
    EMIT(x, "const struct ptx_frame *frames = t->frames;\n");
    for (const ptx_symbol *symbol = function->symbols; symbol; symbol = symbol->next)
        if (is_on_stack(symbol)) declare_variable(x, symbol);
    ptx_table declared = {0};
    for (const ptx_statement *statement = function->statements; statement; statement = statement->next) {
        declare_registers(x, &declared, statement->guard);
        declare_registers(x, &declared, statement->operands);
    }
    for (const ptx_statement *statement = function->statements; statement; statement = statement->next)
        coop__ptx_emit_statement(x, statement);
    EMIT(x, "end: t->frames = frames;\n}\n");
}

/* The functions are found while they are written, so their declarations are put in front afterwards. */
static bool assemble(ptx_translator *x, const char *functions)
{
    size_t bytes = 0;
    FILE *out = open_memstream(&x->kernel->source, &bytes);
    if (!out) return false;
    fprintf(out, "enum { STEP_BYTES = %zu, MAX_VALUES = %d };\n%s", sizeof(ptx_step), MAX_VALUES, prelude);
    for (uint32_t i = 1; i < x->function_count; i++) fprintf(out, "static void f%u(thread *, char **);\n", i);
    fputs(functions, out);
    bool failed = ferror(out);
    return !fclose(out) && !failed;
}

static void describe_shared_memory(ptx_translator *x)
{
    ptx_kernel *kernel = x->kernel;
    kernel->sites = coop__arena_take(x->arena, kernel->symbol_count * sizeof *kernel->sites);
    for (uint32_t i = 0; i < kernel->symbol_count; i++) {
        const ptx_symbol *symbol = kernel->symbols[i];
        if (symbol->space != SHARED || symbol->is_extern) continue;
        kernel->sites[i] = (coop__shared_site){.file = kernel->descriptor.file,
                                               .line = kernel->descriptor.line,
                                               .name = coop__ptx_plain_name(x->arena, symbol->name),
                                               .bytes = symbol->bytes};
        kernel->shared_bytes += symbol->bytes;
    }
}

static void describe(ptx_translator *x, const ptx_function *function)
{
    unsigned *sizes = coop__arena_take(x->arena, function->parameters * sizeof *sizes);
    const ptx_symbol *parameter = function->symbols;
    for (uint32_t i = 0; i < function->parameters; i++, parameter = parameter->next)
        sizes[i] = (unsigned)parameter->bytes;
    ptx_step start = {.module = function->module, .statement = &(ptx_statement){.line = function->symbol->line}};
    if (function->statements) start.statement = function->statements;
    coop__ptx_locate(&start, x->arena, &x->sites);
    x->kernel->descriptor = (coop__kernel){.name = coop__ptx_plain_name(x->arena, function->symbol->name),
                                           .file = start.sites->source.file,
                                           .line = start.sites->source.line,
                                           .parameters = (int)function->parameters,
                                           .parameter_bytes = sizes};
    describe_shared_memory(x);
}

static bool write_functions(ptx_translator *x, const ptx_function *function)
{
    jmp_buf escape;
    x->arena->escape = &escape;
    if (setjmp(escape)) return false;
    coop__ptx_function_number(x, function);
    for (uint32_t i = 0; i < x->function_count; i++) emit_function(x, i);
    describe(x, function);
    return !ferror(x->out);
}

static bool is_plain_kernel(const ptx_function *function)
{
    const ptx_symbol *formal = function->symbols;
    for (uint32_t i = 0; i < function->parameters; i++, formal = formal->next)
        if (formal->kind == REGISTER || formal->bytes > UINT16_MAX) return false;
    return function->is_kernel && function->has_body;
}

coop_status coop__ptx_translate(ptx_function *function)
{
    if (function->translated) return COOP_OK;
    if (!is_plain_kernel(function))
        return coop__fail(COOP_INVALID,
                          "%s:%d: `%.200s` is not a kernel with a body and with parameters of under 64 KiB",
                          function->module->name, function->symbol->line, function->symbol->name);
    char *functions = NULL;
    size_t bytes = 0;
    ptx_kernel *kernel = function->translated = calloc(1, sizeof *kernel);
    FILE *out = kernel ? open_memstream(&functions, &bytes) : NULL;
    bool done = false;
    if (out) {
        ptx_translator x = {.kernel = kernel, .arena = &kernel->arena, .out = out};
        done = write_functions(&x, function);
        kernel->arena.escape = NULL;
        done = !fclose(out) && done && assemble(&x, functions);
    }
    free(functions);
    if (done) return COOP_OK;
    coop__ptx_forget(function);
    return coop__fail(COOP_NO_MEMORY, "there is no memory left to translate %s", function->symbol->name);
}

void coop__ptx_forget(ptx_function *function)
{
    ptx_kernel *kernel = function->translated;
    if (!kernel) return;
    coop__arena_free(&kernel->arena);
    free(kernel->source);
    free(kernel);
    function->translated = NULL;
}
