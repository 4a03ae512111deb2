/* Parses a module: its directives, variables and functions. */
#include "parser.h"

#include "runtime/backend.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ALIGNMENT = 1 << 16, MAX_RANGE = 999999999 };
static const uint64_t max_variable_bytes = (uint64_t)1 << 40;

/* Reads the dotted words between a declaration's state space and its names. */
static void read_qualifiers(ptx_parser *p, ptx_symbol *model)
{
    uint64_t elements = 1;
    bool is_pointer = false; /* the words after .ptr describe what it points to */
    while (p->token.kind == DOTTED) {
        ptx_token word = coop__ptx_advance(p);
        const char *name = word.text + 1;
        size_t length = word.length - 1;
        if (spells(name, length, "align")) {
            uint32_t alignment = coop__ptx_count(p, MAX_ALIGNMENT);
            if (alignment & (alignment - 1)) coop__ptx_reject(p, word.line, "an alignment must be a power of two");
            if (!is_pointer) model->alignment = alignment;
        } else if (spells(name, length, "attribute")) {
            expect(p, "(");
            expect(p, ".managed");
            expect(p, ")");
            model->is_managed = true;
        } else if (spells(name, length, "v2") || spells(name, length, "v4")) {
            elements = (uint64_t)(name[1] - '0');
            if (model->kind == REGISTER) model->kind = OPAQUE;
        } else if (spells(name, length, "texref") || spells(name, length, "surfref")
                   || spells(name, length, "samplerref")) {
            *model = (ptx_symbol){.kind = OPAQUE, .type = TYPE_b64};
        } else if (spells(name, length, "ptr")) {
            is_pointer = true;
        } else if (!is_pointer || coop__ptx_space_named(name, length) == GENERIC) {
            model->type = coop__ptx_type_named(name, length);
            if (!model->type)
                coop__ptx_reject(p, word.line, "`.%.60s` is no type", coop__arena_text(p->arena, name, length));
        }
    }
    if (!model->type || (model->type == TYPE_pred && model->kind == VARIABLE)) coop__ptx_expected(p, "a type");
    model->bytes = elements * bits_of(model->type) / 8;
    if (model->alignment < model->bytes) model->alignment = (uint32_t)model->bytes;
}

/* False, with nothing read, unless .reg or a state space comes next. */
static bool read_model(ptx_parser *p, ptx_symbol *model)
{
    if (p->token.kind != DOTTED) return false;
    model->space = coop__ptx_space_named(p->token.text + 1, p->token.length - 1);
    model->kind = is_at(p, ".reg") ? REGISTER : VARIABLE;
    if (model->kind == VARIABLE && (model->space == GENERIC || model->space == CLUSTER)) return false;
    if (!p->depth && (model->kind == REGISTER || model->space == LOCAL || model->space == PARAMETER))
        coop__ptx_reject(p, p->token.line, "this belongs in a function");
    coop__ptx_advance(p);
    read_qualifiers(p, model);
    return true;
}

static void read_initializer(ptx_parser *p, ptx_symbol *variable)
{
    int line = p->token.line;
    if (variable->space != GLOBAL && variable->space != CONSTANT)
        coop__ptx_reject(p, line, "only a global or constant variable may have an initializer");
    variable->values = coop__ptx_initializer(p);
    uint64_t bytes = 0;
    for (const ptx_operand *x = variable->values; x; x = x->next) bytes += bits_of(variable->type) / 8;
    if (!variable->bytes) variable->bytes = bytes;
    if (bytes > variable->bytes) coop__ptx_reject(p, line, "`%.60s` has too many initial values", variable->name);
}

static ptx_symbol *read_declarator(ptx_parser *p, const ptx_symbol *model)
{
    ptx_token name = expect_kind(p, WORD, "a name");
    uint32_t range = 0;
    if (model->kind != VARIABLE && accept(p, "<")) {
        range = coop__ptx_count(p, MAX_RANGE);
        expect(p, ">");
    }
    ptx_symbol *symbol = coop__ptx_declare(p, name, model->kind, range), declared = *model;
    declared.next = symbol->next;
    declared.name = symbol->name;
    declared.line = name.line;
    declared.number = symbol->number;
    declared.range = range;
    declared.has_address = symbol->has_address;
    declared.definition = symbol;
    *symbol = declared;
    while (symbol->kind == VARIABLE && accept(p, "[")) {
        uint64_t count = is_at(p, "]") ? 0 : coop__ptx_count(p, UINT32_MAX);
        if (count && symbol->bytes > max_variable_bytes / count)
            coop__ptx_reject(p, name.line, "`%.60s` is too large", symbol->name);
        symbol->bytes *= count;
        expect(p, "]");
    }
    if (accept(p, "=")) read_initializer(p, symbol);
    return symbol;
}

bool coop__ptx_variables(ptx_parser *p, const ptx_symbol *linkage)
{
    ptx_symbol model = *linkage;
    if (!read_model(p, &model)) return false;
    do read_declarator(p, &model);
    while (accept(p, ","));
    expect(p, ";");
    return true;
}

/* Returns how many there are. */
static uint32_t read_formals(ptx_parser *p)
{
    uint32_t count = 0;
    if (!accept(p, "(")) return 0;
    for (; !accept(p, ")"); count++) {
        if (count) expect(p, ",");
        ptx_symbol model = {.is_formal = true};
        if ((!is_at(p, ".param") && !is_at(p, ".reg")) || !read_model(p, &model)) coop__ptx_expected(p, "a parameter");
        read_declarator(p, &model);
    }
    return count;
}

static void read_axes(ptx_parser *p, uint32_t axes[3])
{
    for (int axis = 0; axis < 3; axis++) axes[axis] = !axis || accept(p, ",") ? coop__ptx_count(p, UINT16_MAX) : 1;
}

static void read_function_directives(ptx_parser *p, ptx_function *function)
{
    while (p->token.kind == DOTTED) {
        if (accept(p, ".maxntid"))
            read_axes(p, function->max_threads);
        else if (accept(p, ".reqntid"))
            read_axes(p, function->block);
        else if (accept(p, ".reqnctapercluster"))
            read_axes(p, function->cluster);
        else if (accept(p, ".minnctapersm") || accept(p, ".maxnreg") || accept(p, ".maxclusterrank"))
            coop__ptx_count(p, UINT32_MAX);
        else if (!accept(p, ".noreturn") && !accept(p, ".explicitcluster") && !coop__ptx_debug_directive(p))
            coop__ptx_expected(p, "a function's body");
    }
}

static void read_function(ptx_parser *p, const ptx_symbol *linkage, bool is_kernel)
{
    ptx_function *function = NEW(p->arena, ptx_function);
    *function = (ptx_function){.module = p->module, .is_kernel = is_kernel};
    p->last_local = &function->symbols;
    p->local_count = 0;

    /* The results come before the name, which belongs to the scope around theirs. So they are read second. */
    ptx_parser at_results = *p;
    if (!is_kernel && accept(p, "("))
        while (!accept(p, ")") && p->token.kind != END) coop__ptx_advance(p);
    ptx_token name = expect_kind(p, WORD, "a function's name");
    ptx_symbol *symbol = function->symbol = coop__ptx_declare(p, name, FUNCTION, 0);
    p->at = at_results.at;
    p->line = at_results.line;
    p->token = at_results.token;

    label_use *outer_uses = coop__ptx_open_scope(p);
    function->results = read_formals(p);
    expect_kind(p, WORD, "a function's name");
    function->parameters = read_formals(p);
    read_function_directives(p, function);
    bool is_defined = symbol->function && symbol->function->has_body;
    if (!is_defined) {
        symbol->function = function;
        symbol->is_visible |= linkage->is_visible;
        symbol->is_weak |= linkage->is_weak;
    }
    if (!accept(p, ";")) {
        if (is_defined) coop__ptx_reject(p, name.line, "`%.60s` is defined twice", symbol->name);
        expect(p, "{");
        coop__ptx_body(p, function);
    }
    symbol->is_extern = !symbol->function->has_body;
    coop__ptx_close_scope(p, outer_uses);
}

bool coop__ptx_debug_directive(ptx_parser *p)
{
    if (accept(p, ".file")) {
        uint32_t number = coop__ptx_count(p, UINT32_MAX);
        const char *path = coop__ptx_string(p);
        coop__table_enter(&p->module->files, p->arena, &number, sizeof number)->value = (void *)path;
        while (accept(p, ",")) expect_kind(p, NUMBER, "a file's time or size");
    } else if (accept(p, ".pragma")) {
        do expect_kind(p, STRING, "a string");
        while (accept(p, ","));
        expect(p, ";");
    } else if (accept(p, ".section")) {
        expect_kind(p, DOTTED, "a section's name");
        expect(p, "{");
        while (!is_at(p, "}") && p->token.kind != END) coop__ptx_advance(p);
        expect(p, "}");
    } else {
        return false;
    }
    return true;
}

static ptx_symbol *read_function_name(ptx_parser *p)
{
    uint32_t index = 0;
    ptx_symbol *symbol = p->token.kind == WORD ? coop__ptx_look_up(p, p->token, &index) : NULL;
    if (!symbol || symbol->kind != FUNCTION) coop__ptx_expected(p, "the name of a function");
    coop__ptx_advance(p);
    return symbol;
}

static void read_declaration(ptx_parser *p)
{
    if (accept(p, ".alias")) {
        ptx_symbol *alias = read_function_name(p);
        expect(p, ",");
        alias->definition = read_function_name(p);
        expect(p, ";");
        return;
    }
    ptx_symbol linkage = {0};
    linkage.is_extern = accept(p, ".extern");
    linkage.is_weak = accept(p, ".weak") || accept(p, ".common");
    linkage.is_visible = accept(p, ".visible") || linkage.is_weak;
    bool is_kernel = accept(p, ".entry");
    if (is_kernel || accept(p, ".func"))
        read_function(p, &linkage, is_kernel);
    else if (!coop__ptx_variables(p, &linkage))
        coop__ptx_expected(p, "a declaration");
}

static void read_header(ptx_parser *p)
{
    expect(p, ".version");
    expect_kind(p, NUMBER, "a version");
    expect(p, ".target");
    do {
        ptx_token word = expect_kind(p, WORD, "a target");
        const char *target = coop__arena_text(p->arena, word.text, word.length);
        p->module->is_debug |= strcmp(target, "debug") == 0;
        if (strncmp(target, "sm_", 3) == 0) p->module->architecture = (int)(strtoul(target + 3, NULL, 10) % 1000);
    } while (accept(p, ","));
    expect(p, ".address_size");
    expect(p, "64");
}

static coop_status read_module(ptx_module *module, const char *name, const char *text, size_t bytes)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    jmp_buf escape;
    module->arena.escape = &escape;
    switch (setjmp(escape)) {
    case 0: break;
    case COOP_NO_MEMORY: return COOP_NO_MEMORY;
    default: return COOP_INVALID;
    }
    module->name = coop__arena_text(&module->arena, name, strlen(name));
    ptx_parser p = {module, &module->arena, text, text + bytes, .line = 1, .last_global = &module->symbols};
    if (bytes >= 3 && memcmp(text, byte_order_mark, 3) == 0) p.at += 3;
    coop__ptx_advance(&p);
    read_header(&p);
    while (p.token.kind != END)
        if (!coop__ptx_debug_directive(&p)) read_declaration(&p);
    return COOP_OK;
}

coop_status coop__ptx_parse(ptx_module **module, const char *name, const char *text, size_t bytes)
{
    *module = NULL;
    if (bytes >= INT_MAX) return coop__fail(COOP_INVALID, "%s:1: PTX may have at most %d bytes", name, INT_MAX - 1);
    ptx_module *parsed = calloc(1, sizeof *parsed);
    if (!parsed) return coop__fail(COOP_NO_MEMORY, "there is no memory left to read %s", name);
    parsed->linked = parsed;
    coop_status status = read_module(parsed, name, text, bytes);
    parsed->arena.escape = NULL;
    if (status)
        coop__ptx_free(parsed);
    else
        *module = parsed;
    return status;
}

void coop__ptx_free(ptx_module *module)
{
    coop__arena_free(&module->arena);
    free(module);
}
