#include "dependencies.h"
#include "process.h"

#include <ctype.h>
#include <string.h>

const char *quote_for_make(const char *path)
{
    char *quoted = allocate(2 * strlen(path) + 1, 1), *to = quoted;
    for (; *path; path++) {
        if (*path == '$') *to++ = '$';
        if (strchr(" \t#", *path)) *to++ = '\\';
        *to++ = *path;
    }
    return quoted;
}

void request_dependencies(const options *o, list *command, list *files)
{
    if (!o->dependencies.flag) return;
    const char *path = temporary("pass.d");
    ADD(command, o->dependencies.flag, "-MF", path, "-MT", "pass");
    ADD(files, path);
}

static void add_once(list *paths, const char *path)
{
    while (after(path, "./")) path += 2;
    for (size_t i = 0; i < paths->count; i++) {
        if (equal(paths->items[i], path)) return;
    }
    if (!is_temporary(path)) ADD(paths, path);
}

/* Paths stay in make's syntax, where a backslash keeps a space in a word or joins two lines. */
static void add_prerequisites(list *paths, const char *rule)
{
    const char *text = rule + strcspn(rule, " \n");
    while (*text) {
        const char *end = text;
        while (*end && !isspace((unsigned char)*end))
            end += end[0] == '\\' && (end[1] == ' ' || end[1] == '\t') ? 2 : 1;
        if (end > text && !after(text, "\\\n")) add_once(paths, format("%.*s", (int)(end - text), text));
        text = *end ? end + 1 : end;
    }
}

void write_dependencies(const options *o, const source_file *source, list files)
{
    list paths = {0};
    for (size_t i = files.count; i-- > 0;) {
        /* A source that is not preprocessed leaves no file. */
        if (exists(files.items[i])) add_prerequisites(&paths, read_file(files.items[i], NULL));
    }
    if (!paths.count) return;

    const dependency_options *wanted = &o->dependencies;
    const char *product = o->output;
    if (!product) product = with_suffix(base_name(source->name), o->last_stage == PTX ? ".ptx" : ".o");
    const char *path = wanted->path ? wanted->path : with_suffix(product, ".d");

    FILE *file = create_file(path);
    if (!wanted->targets.count) fputs(quote_for_make(product), file);
    for (size_t i = 0; i < wanted->targets.count; i++) fprintf(file, "%s%s", i ? " " : "", wanted->targets.items[i]);
    fputc(':', file);
    for (size_t i = 0; i < paths.count; i++) fprintf(file, " \\\n %s", paths.items[i]);
    fputc('\n', file);
    size_t first_header = source->is_copy ? 0 : 1;
    for (size_t i = first_header; wanted->phony && i < paths.count; i++) fprintf(file, "%s:\n", paths.items[i]);
    close_file(file, path);
}
