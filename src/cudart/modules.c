/* A module is parsed when the program first uses it, so a large program pays only for the files whose kernels run. */
#include "modules.h"

#include "runtime/handles.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct cuda_module {
    struct cuda_module *next;
    const void *group; /* the same for all that -rdc links together; else null */
    const char *text;  /* null if the file has no PTX that can be read */
    size_t bytes;
    int architecture;
    const char *name;
    ptx_module *ptx;
    bool is_ready;
    cuda_entity *entities;
} cuda_module;

static cuda_module *modules;
static void *entities; /* a tree, by the host's address */

/* nvcc wraps a file's GPU code in these three. The entries follow the header, each with its code after it. */
typedef struct {
    uint32_t magic, version;
    const struct fat_header *data;
} fat_wrapper;

typedef struct fat_header {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t bytes;
} fat_header;

typedef struct {
    uint16_t kind, version;
    uint32_t header_bytes;
    uint64_t bytes;
    uint32_t compressed_bytes, options, ptx_version, architecture, name_offset, name_bytes;
} fat_entry;

static void find_ptx(cuda_module *module, const fat_wrapper *wrapper)
{
    static const uint32_t wrapper_magic = 0x466243b1, header_magic = 0xba55ed50;
    enum { PTX_ENTRY = 1 };
    if (wrapper->magic != wrapper_magic || !wrapper->data || wrapper->data->magic != header_magic) return;
    const char *at = (const char *)wrapper->data + wrapper->data->header_bytes, *end = at + wrapper->data->bytes;
    for (fat_entry entry; at + sizeof entry <= end; at += entry.header_bytes + entry.bytes) {
        memcpy(&entry, at, sizeof entry);
        if (!entry.header_bytes) return;
        if (entry.name_bytes) module->name = at + entry.name_offset;
        if (entry.kind != PTX_ENTRY || entry.compressed_bytes) continue;
        module->text = at + entry.header_bytes;
        module->bytes = strnlen(module->text, entry.bytes);
        module->architecture = (int)entry.architecture;
        return;
    }
}

/* These calls cannot give an error. */
static void *required(void *memory)
{
    if (memory) return memory;
    fputs("coop: error: there is no memory for the program's list of kernels\n", stderr);
    abort();
}

static cuda_module *add_module(const fat_wrapper *wrapper, const void *group)
{
    cuda_module *module = required(calloc(1, sizeof *module));
    module->name = "a file of the program";
    find_ptx(module, wrapper);
    coop__begin_call("registration", ANSWERS, false);
    module->group = group;
    module->next = modules;
    modules = module;
    coop__end_call(cudaSuccess);
    return module;
}

/* Several files may define one instance of a template. The first stands for all. */
static void add_entity(cuda_module *module, cuda_entity description)
{
    cuda_entity *entity = required(malloc(sizeof *entity));
    coop__begin_call("registration", ANSWERS, false);
    *entity = description;
    entity->module = module;
    entity->next = module->entities;
    module->entities = entity;
    required(tsearch(entity, &entities, coop__compare_handles));
    coop__end_call(cudaSuccess);
}

static cuda_entity *find_entity(const void *address)
{
    cuda_entity **node = (cuda_entity **)tfind(&(cuda_entity){.address = address}, &entities, coop__compare_handles);
    return node ? *node : NULL;
}

EXPORTED(void *, __cudaRegisterFatBinary, const fat_wrapper *wrapper) { return add_module(wrapper, NULL); }
EXPORTED(void, __cudaRegisterFatBinaryEnd, cuda_module *module) { (void)module; }

/* A file built with -rdc calls a function that the device linker would have made. coopcc makes one that calls this. */
EXPORTED(void, coop__register_linked, void (*register_entities)(cuda_module *), const fat_wrapper *wrapper,
         const void *group)
{
    register_entities(add_module(wrapper, group));
}

/* A library may be unloaded, and another one then loaded at its addresses. What was parsed stays, for reports. */
EXPORTED(void, __cudaUnregisterFatBinary, cuda_module *module)
{
    coop__begin_call("registration", ANSWERS, false);
    for (const cuda_entity *entity = module->entities; entity; entity = entity->next)
        if (find_entity(entity->address) == entity) tdelete(entity, &entities, coop__compare_handles);
    module->group = NULL;
    coop__end_call(cudaSuccess);
}

/* Further arguments follow in each of these three, which the PTX also has. */
EXPORTED(void, __cudaRegisterFunction, cuda_module *module, const void *function, const char *name)
{
    add_entity(module, (cuda_entity){.address = function, .name = name, .is_kernel = true});
}

EXPORTED(void, __cudaRegisterVar, cuda_module *module, const void *variable, const char *name)
{
    add_entity(module, (cuda_entity){.address = variable, .name = name});
}

EXPORTED(void, __cudaRegisterManagedVar, cuda_module *module, void **pointer, const char *name)
{
    add_entity(module, (cuda_entity){.address = (const void *)pointer, .name = name, .managed = pointer});
}

static bool is_linked(const cuda_module *a, const cuda_module *b)
{
    return a == b || (a->group && a->group == b->group);
}

static cuda_error parse(cuda_module *module)
{
    if (module->ptx) return cudaSuccess;
    if (!module->text)
        return coop__cannot_run("%s has no PTX that coop can read; compile it with coopcc --check", module->name);
    const char *name = required(strdup(coop__phrase("the PTX of %s", module->name).text));
    /* NOLINTNEXTLINE(*.Malloc): the module keeps its name */
    if (!coop__ptx_parse(&module->ptx, name, module->text, module->bytes)) return cudaSuccess;
    free((void *)name);
    module->ptx = NULL;
    return coop__cannot_run("%s", coop_error());
}

static const ptx_symbol *variable_of(const cuda_entity *entity)
{
    const ptx_symbol *symbol = coop__ptx_find(entity->module->ptx, entity->name);
    return symbol && symbol->kind == VARIABLE && symbol->definition->memory ? symbol->definition : NULL;
}

/* The host also names a managed variable by its memory. */
static void publish_variables(cuda_module *module)
{
    for (const ptx_symbol *symbol = module->ptx->symbols; symbol; symbol = symbol->next) {
        if (symbol->kind != VARIABLE || !symbol->memory) continue;
        coop__cpu_label(symbol->memory, symbol->is_managed ? MANAGED : DEVICE_ONLY,
                        coop__ptx_plain_name(&module->ptx->arena, symbol->name));
    }
    for (cuda_entity *entity = module->entities; entity; entity = entity->next) {
        const ptx_symbol *variable = entity->managed ? variable_of(entity) : NULL;
        if (!variable) continue;
        tdelete(entity, &entities, coop__compare_handles);
        entity->address = *entity->managed = variable->memory;
        required(tsearch(entity, &entities, coop__compare_handles));
    }
    module->is_ready = true;
}

static cuda_error load(cuda_module *module)
{
    if (module->is_ready) return cudaSuccess;
    cuda_error error = cudaSuccess;
    for (cuda_module *m = modules; m && !error; m = m->next)
        if (is_linked(m, module) && !m->is_ready) error = parse(m);
    if (error) return error;
    for (cuda_module *m = modules; m; m = m->next)
        if (is_linked(m, module) && !m->is_ready && m != module && m->ptx->linked == m->ptx)
            coop__ptx_link(module->ptx, m->ptx);
    if (coop__ptx_load(module->ptx)) return coop__cannot_run("%s", coop_error());
    for (cuda_module *m = modules; m; m = m->next)
        if (is_linked(m, module) && !m->is_ready) publish_variables(m);
    return cudaSuccess;
}

/* Host code calls this before it first uses a managed variable. */
EXPORTED(char, __cudaInitModule, cuda_module *module)
{
    coop__begin_call("a managed variable", ANSWERS, false);
    return (char)!coop__end_call(load(module));
}

cuda_error coop__find_kernel(const void *function, cuda_entity **kernel)
{
    cuda_entity *entity = *kernel = find_entity(function);
    if (!entity || !entity->is_kernel)
        return coop__refuse_call(cudaErrorInvalidDeviceFunction, "%p is not a __global__ function", function);
    if (entity->function) return cudaSuccess;
    cuda_error error = load(entity->module);
    if (error) return error;
    const ptx_symbol *symbol = coop__ptx_find(entity->module->ptx, entity->name);
    ptx_function *found = symbol ? symbol->definition->function : NULL;
    if (!found) return coop__cannot_run("the PTX of %s lacks kernel %s", entity->module->name, entity->name);
    if (coop__ptx_prepare(found)) return coop__cannot_run("%s", coop_error());
    entity->function = found;
    coop__describe_kernel(entity);
    return cudaSuccess;
}

cuda_error coop__find_variable(const void *symbol, void **memory, size_t *bytes)
{
    const cuda_entity *entity = find_entity(symbol);
    cuda_error error = entity ? load(entity->module) : cudaSuccess;
    if (error) return error;
    const ptx_symbol *variable = entity ? variable_of(entity) : NULL;
    if (!variable)
        return coop__refuse_call(cudaErrorInvalidSymbol, "the symbol is not a __device__ or __constant__ variable; "
                                                         "pass the variable itself, and not its name or address");
    *memory = variable->memory;
    *bytes = variable->bytes;
    return cudaSuccess;
}

int coop__program_architecture(void)
{
    enum { DEFAULT_ARCHITECTURE = 90 };
    int newest = 0;
    for (const cuda_module *m = modules; m; m = m->next)
        if (m->architecture > newest) newest = m->architecture;
    return newest ? newest : DEFAULT_ARCHITECTURE;
}

void coop__reset_modules(void)
{
    for (const cuda_module *m = modules; m; m = m->next) {
        if (m->is_ready) coop__ptx_reset(m->ptx);
        for (cuda_entity *entity = m->entities; entity; entity = entity->next) entity->function = NULL;
    }
}
