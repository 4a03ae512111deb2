/*
 * The log is whole after every line of a report, since a program often aborts at its first CUDA error. Each addition
 * ends with the text that closes what is open, and the next one overwrites that. A pipe gets that text only at the end.
 */
#include "sarif.h"

#include "cpu/report.h"
#include "runtime/backend.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *file;
static char *file_name;
static bool can_rewrite, has_result;

/* The length of the well-formed UTF-8 character at `c`, or 0. */
static size_t character_bytes(const unsigned char *c)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (*c < 0x80) return 1;
    size_t count = (size_t)__builtin_clz(~((uint32_t)*c << 24));
    if (count < 2 || count > 4) return 0;
    uint32_t code = *c & 0x7fU >> count;
    for (size_t i = 1; i < count; i++) {
        if ((c[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (c[i] & 0x3fU);
    }
    return code >= least[count] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? count : 0;
}

/* Within a JSON string. A path need not be UTF-8, but JSON must. */
static void put_text(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        size_t bytes = character_bytes(c);
        if (!bytes || *c < ' ')
            fprintf(file, "\\u%04x", bytes ? *c : 0xfffdU);
        else
            fprintf(file, "%s%.*s", *c == '"' || *c == '\\' ? "\\" : "", (int)bytes, c);
        c += bytes ? bytes : 1;
    }
}

/* A place is "file:line". One with no line, such as the program's name, has no location. */
static void put_locations(const char *property, const char *place)
{
    const char *colon = strrchr(place, ':');
    long line = colon ? strtol(colon + 1, NULL, 10) : 0;
    if (line < 1) return;
    fprintf(file, "\"%s\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": \"%s", property,
            *place == '/' ? "file://" : "");
    for (const unsigned char *c = (const unsigned char *)place; c < (const unsigned char *)colon; c++) {
        if ((*c < 0x80 && isalnum(*c)) || strchr("/-._~", *c))
            fputc(*c, file);
        else
            fprintf(file, "%%%02X", *c);
    }
    fprintf(file, "\"}, \"region\": {\"startLine\": %ld}}}],\n     ", line);
}

static void put_ending(void) { fprintf(file, "%s\n  ]}]\n}\n", has_result ? "\"}}" : ""); }

static void save(void)
{
    if (!can_rewrite) return;
    long end = ftell(file);
    put_ending();
    fseek(file, end, SEEK_SET);
}

coop_status coop__sarif_open(const char *path)
{
    if (!path || !*path) return COOP_OK;
    const char *mark = strstr(path, "%p");
    int length = mark ? asprintf(&file_name, "%.*s%ld%s", (int)(mark - path), path, (long)getpid(), mark + 2)
                      : asprintf(&file_name, "%s", path);
    file = length < 0 ? NULL : fopen(file_name, "we");
    if (!file)
        return coop__fail(COOP_INVALID, "COOP_REPORT names %s, which cannot be written: %s", path, strerror(errno));
    struct stat status;
    can_rewrite = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    fputs("{\n  \"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\",\n  \"version\": \"2.1.0\",\n"
          "  \"runs\": [{\"tool\": {\"driver\": {\"name\": \"coop\", \"version\": \"" VERSION_TEXT
          "\"}}, \"results\": [",
          file);
    save();
    fflush(file);
    return COOP_OK;
}

void coop__sarif_result(bool is_error, const char *place, const char *kind, const char *message)
{
    if (!file) return;
    fprintf(file, "%s\n    {\"ruleId\": \"%s\", \"level\": \"%s\",\n     ", has_result ? "\"}}," : "", kind,
            is_error ? "error" : "warning");
    has_result = true;
    put_locations("locations", place);
    const char *other = coop__other_place(message);
    if (other) put_locations("relatedLocations", other);
    fputs("\"message\": {\"text\": \"", file);
    put_text(message);
    save();
    fflush(file);
}

void coop__sarif_note(const char *text)
{
    if (!file || !has_result) return;
    put_text("\n");
    put_text(text);
    save();
    fflush(file);
}

bool coop__sarif_close(void)
{
    if (!file) return true;
    put_ending();
    bool failed = ferror(file);
    failed |= fclose(file) != 0;
    file = NULL;
    if (failed) coop__fail(COOP_FAILED, "COOP_REPORT names %s, which could not be written in full", file_name);
    return !failed;
}

/* Nothing is buffered, so there is nothing that the child could write. */
void coop__sarif_abandon(void) { file = NULL; }
