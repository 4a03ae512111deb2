/* The user's lines and names, for reports. */
#include "kernel.h"

#include "check/cuda.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static const char *path_of(const ptx_module *module, const ptx_location *location)
{
    return location->line ? coop__table_find(&module->files, &location->file, sizeof location->file) : NULL;
}

bool coop__ptx_is_users_line(const ptx_module *module, const ptx_location *location)
{
    const char *path = location ? path_of(module, location) : NULL;
    return path && !coop__is_library_file(path);
}

/* Under -G nvcc does not say where it has inlined a line, but keeps the code in order. */
static const ptx_location *caller_of(const ptx_step *step, const ptx_location *location)
{
    return location->inlined_at ? location->inlined_at : step->users_line;
}

void coop__ptx_locate(ptx_step *step, ptx_arena *arena, ptx_table *sites)
{
    const char *call = step->form ? step->form->call : NULL;
    coop__source source = {.file = step->module->name,
                           .line = step->statement->line,
                           .orders = true,
                           .call = call ? call : "the statement"};
    bool has_line = false;
    step->in_toolkit = true;
    for (const ptx_location *at = step->statement->location; at && step->in_toolkit; at = caller_of(step, at)) {
        const char *path = path_of(step->module, at);
        if (!path) continue;
        step->in_toolkit = coop__is_library_file(path);
        step->in_cub |= step->in_toolkit && (strstr(path, "/cub/") || strstr(path, "/thrust/system/cuda/"));
        if (has_line && step->in_toolkit) continue;
        source.file = path;
        source.line = (int)at->line;
        has_line = true;
    }

    uintptr_t key[] = {(uintptr_t)source.file, (uintptr_t)source.line, call ? (uintptr_t)step->statement : 0};
    ptx_entry *entry = coop__table_enter(sites, arena, key, sizeof key);
    step->sites = entry->value;
    if (step->sites) return;
    entry->value = step->sites = coop__arena_take(arena, MANNERS * sizeof(cuda_site));
    for (access_manner manner = ORDINARY; manner < MANNERS; manner++)
        step->sites[manner] = (cuda_site){.source = source, .manner = manner, .in_toolkit = step->in_toolkit};
}

/* The bracket that opens the one at `close`. */
static char *opening_of(const char *text, char *close, char open_bracket, char close_bracket)
{
    for (int depth = 0; close > text; close--) {
        depth += (*close == close_bracket) - (*close == open_bracket);
        if (!depth) break;
    }
    return close;
}

/* "void ns::f<int>(int *)" becomes "ns::f<int>", and the static variable "f(int *)::tile" becomes "tile". */
static char *trim(char *name)
{
    char *last = name + strlen(name) - 1, *scope = strrchr(name, ')');
    if (scope && scope != last && scope[1] == ':' && *last != '>') return strrchr(name, ':') + 1;
    if (*last != ')') return name;
    last = opening_of(name, last, '(', ')');
    *last = '\0';
    bool is_template = last > name && last[-1] == '>'; /* only such a name has its return type */
    return is_template && strncmp(name, "void ", strlen("void ")) == 0 ? name + strlen("void ") : name;
}

const char *coop__ptx_plain_name(ptx_arena *arena, const char *name)
{
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    void *library = strncmp(name, "_Z", 2) == 0 ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    void *symbol = library ? dlsym(library, "__cxa_demangle") : NULL;
    memcpy((void *)&demangle, (const void *)&symbol, sizeof symbol);
    char *demangled = demangle ? demangle(name, NULL, NULL, NULL) : NULL;
    if (!demangled) return name;
    char *copy = coop__arena_text(arena, demangled, strlen(demangled));
    free(demangled);
    return trim(copy);
}
