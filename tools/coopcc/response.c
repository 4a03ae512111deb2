#include "response.h"

#include <ctype.h>

enum { MOST_FILES = 1000 };

/* Takes the quotes and backslashes out of the word at `*text`, in place, and moves past it. */
static const char *take_word(char **text)
{
    char *word = *text, *from = word, *to = word;
    for (char quote = 0; *from && (quote || !isspace((unsigned char)*from)); from++) {
        if (*from == '\\' && from[1]) {
            *to++ = *++from;
        } else if (*from == quote) {
            quote = 0;
        } else if (!quote && (*from == '"' || *from == '\'')) {
            quote = *from;
        } else {
            *to++ = *from;
        }
    }
    *text = *from ? from + 1 : from;
    *to = 0;
    return word;
}

static void add_words(list *words, char *text)
{
    while (*text) {
        if (isspace((unsigned char)*text)) {
            text++;
        } else {
            const char *word = take_word(&text);
            ADD(words, word);
        }
    }
}

list expand_response_files(list arguments)
{
    int files = 0;
    for (size_t i = 0; i < arguments.count;) {
        const char *path = after(arguments.items[i], "@");
        if (!path) {
            i++;
            continue;
        }
        if (++files > MOST_FILES) fail("more than %d response files; does %s name itself?", MOST_FILES, path);
        list expanded = {0};
        add_array(&expanded, arguments.items, i);
        add_words(&expanded, read_file(path, NULL));
        add_array(&expanded, arguments.items + i + 1, arguments.count - i - 1);
        arguments = expanded;
    }
    return arguments;
}

void write_response_file(const char *path, list arguments)
{
    FILE *file = create_file(path);
    for (size_t i = 0; i < arguments.count; i++) {
        fputc('"', file);
        for (const char *c = arguments.items[i]; *c; c++) {
            if (*c == '"' || *c == '\\') fputc('\\', file);
            fputc(*c, file);
        }
        fputs("\"\n", file);
    }
    close_file(file, path);
}
