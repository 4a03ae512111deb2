/*
 * Three things that clang emits would mislead the checker, and no option changes them. So the IR of the user's
 * functions is edited, a line at a time, before it is optimized:
 *
 * - A copy of a struct may be split into pieces, of which one may be padding. It becomes a call, which stays whole.
 * - A struct that is passed `byval` is copied after the instrumentation. It gets a traced read.
 * - Setting a bit-field first loads its neighbours, which nothing need have written. That load is not traced.
 */
#include "instrument.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#define COPY "@llvm.memcpy."

typedef struct {
    FILE *output;
    bool in_users_function;
    void *own;           /* a tree of the function's values that point into its own variables */
    const char *pointer; /* the type of a pointer to bytes, once a new call has needed it */
} ir_editor;

static int by_text(const void *a, const void *b) { return strcmp(a, b); }

static void keep(void *name) { (void)name; }

static char *name_at(const char *text) { return format("%.*s", (int)strcspn(text, " ,)"), text); }

static void add_own(ir_editor *editor, const char *text)
{
    if (!tsearch(name_at(text), &editor->own, by_text)) fail("there is no memory left");
}

/* The end of an operand, or of a list of them: the first of `stops` outside all brackets. */
static const char *skip_to(const char *text, const char *stops)
{
    for (int depth = 0; *text && (depth || !strchr(stops, *text)); text++) {
        if (*text == '"' && strchr(text + 1, '"')) text = strchr(text + 1, '"');
        depth += (strchr("([{<", *text) != NULL) - (strchr(")]}>", *text) != NULL);
    }
    return text;
}

static const char *next_operand(const char *operand)
{
    const char *end = skip_to(operand, ",)");
    return *end == ',' ? end + 1 : end;
}

/* An operand ends with its value. Null where that is a global or a constant. */
static const char *value_of(const char *operand)
{
    const char *value = skip_to(operand, ",)");
    while (value > operand && value[-1] != ' ') value--;
    return *value == '%' ? value : NULL;
}

/* Whether the operand may point to shared or device memory. */
static bool is_foreign(const ir_editor *editor, const char *operand)
{
    const char *value = value_of(operand);
    return value && !tfind(name_at(value), &editor->own, by_text);
}

/* coop's functions copy groups and values of the thread's own, and are much faster where those are split. */
static void begin_function(ir_editor *editor, const char *line)
{
    const char *name = strchr(line, '@') + 1;
    if (after(name, "_ZL")) name += strspn(name + 3, "0123456789") + 3;
    editor->in_users_function = !after(name, "coop_") || after(name, "coop__body__");
    tdestroy(editor->own, keep);
    editor->own = NULL;
    for (const char *at = line; (at = strstr(at, " byval(")); at++)
        if (value_of(at)) add_own(editor, value_of(at));
}

static void note_own_pointer(ir_editor *editor, const char *line)
{
    const char *name = line + strspn(line, " "), *operation = *name == '%' ? strstr(name, " = ") : NULL;
    if (!operation) return;
    const char *cast = after(operation, " = bitcast ");
    if (after(operation, " = alloca ")
        || (after(operation, " = getelementptr ") && !is_foreign(editor, next_operand(operation)))
        || (cast && !is_foreign(editor, format("%.*s", (int)(strstr(cast, " to ") - cast), cast))))
        add_own(editor, name);
}

static void trace_byval_arguments(ir_editor *editor, const char *line)
{
    const char *debug = strstr(line, ", !dbg !");
    for (const char *at = line; (at = strstr(at, " byval(")); at++) {
        const char *start = at + strlen(" byval(");
        char *type = format("%.*s", (int)(skip_to(start, ")") - start), start);
        if (!is_foreign(editor, at)) continue;
        /* Before version 15, a pointer's type tells what it points to, and the callee's type must be cast to match. */
        bool is_typed = strstr(line, format("%s* ", type));
        const char *pointer = is_typed ? format("%s*", type) : "ptr";
        editor->pointer = is_typed ? "i8*" : "ptr";
        fprintf(editor->output,
                "  call void %s(%s %s, i64 ptrtoint (%s getelementptr (%s, %s null, i32 1) to i64))%s\n",
                is_typed ? format("bitcast (void (i8*, i64)* @coop__checked_read to void (%s, i64)*)", pointer)
                         : "@coop__checked_read",
                pointer, name_at(value_of(at)), pointer, type, pointer,
                debug ? format(", !dbg %s", name_at(debug + strlen(", !dbg "))) : "");
    }
}

/* False, with nothing written, for a line that is no copy from memory that the checker traces. */
static bool keep_copy_whole(ir_editor *editor, const char *line)
{
    const char *callee = after(line, "  call void " COPY) ? strstr(line, COPY) : NULL;
    const char *arguments = callee ? strchr(callee, '(') : NULL;
    if (!arguments || !after(arguments - 4, ".i64") || !is_foreign(editor, next_operand(arguments + 1))) return false;
    const char *last = next_operand(next_operand(next_operand(arguments + 1))), *debug = strstr(line, ", !dbg !");
    if (!after(last, " i1 false)")) return false; /* it is volatile */
    editor->pointer = after(arguments, "(ptr ") ? "ptr" : "i8*";
    fprintf(editor->output, "  call void @coop__checked_assign%.*s)%s\n", (int)(last - 1 - arguments), arguments,
            debug ? format(", !dbg %s", name_at(debug + strlen(", !dbg "))) : "");
    return true;
}

/* `rest` is the text after the load. The steps of one access to a bit-field have names that start with "bf.". */
static bool sets_bit_field(const char *line, const char *rest)
{
    if (!after(line, "  %bf.load")) return false;
    while (rest && after(rest, "  %bf.") && !after(rest, "  %bf.set") && !after(rest, "  %bf.load")) {
        rest = strchr(rest, '\n');
        if (rest) rest++;
    }
    return rest && after(rest, "  %bf.set");
}

void prepare_clang_ir(const char *from, const char *to)
{
    ir_editor editor = {.output = create_file(to)};
    for (char *rest = read_file(from, NULL); rest;) {
        const char *line = strsep(&rest, "\n");
        if (after(line, "define ") && strchr(line, '@')) {
            begin_function(&editor, line);
        } else if (equal(line, "}")) {
            editor.in_users_function = false;
        } else if (editor.in_users_function) {
            note_own_pointer(&editor, line);
            trace_byval_arguments(&editor, line);
            if (keep_copy_whole(&editor, line)) continue;
        }
        fprintf(editor.output, "%s%s\n", line, sets_bit_field(line, rest) ? ", !nosanitize !{}" : "");
    }
    if (editor.pointer) {
        fprintf(editor.output, "declare void @coop__checked_read(%s, i64)\n", editor.pointer);
        fprintf(editor.output, "declare void @coop__checked_assign(%s, %s, i64)\n", editor.pointer, editor.pointer);
    }
    tdestroy(editor.own, keep);
    close_file(editor.output, to);
}
