/* Strings, lists and files. Whatever fails here ends the program, and memory is kept until then. */
#ifndef COOPCC_SUPPORT_H
#define COOPCC_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

__attribute__((noreturn, format(printf, 1, 2))) void fail(const char *message, ...);
__attribute__((format(printf, 1, 2))) void note(const char *message, ...);

/* Zeroed. */
void *allocate(size_t count, size_t size);
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);

bool equal(const char *a, const char *b);
/* What follows the prefix, or null where the text does not start with it. */
const char *after(const char *text, const char *prefix);
/* `words` ends with a null. A word that ends with * stands for any text that starts so. */
bool is_one_of(const char *text, const char *const *words);

/* Zero is an empty list. Once it has items, a null follows them. */
typedef struct {
    const char **items;
    size_t count, capacity;
} list;

/* Nulls are skipped. */
#define ADD(to, ...) \
    add_array(to, (const char *const[]){__VA_ARGS__}, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))
void add_array(list *to, const char *const *items, size_t count);
void add_list(list *to, list from);

const char *base_name(const char *path);
/* From the last dot of the base name on; empty if it has none. */
const char *suffix_of(const char *path);
char *with_suffix(const char *path, const char *suffix);
/* `name` in the folder of `path`. */
char *beside(const char *path, const char *name);
bool exists(const char *path);

/* The contents, followed by a zero byte. "-" is standard input. `bytes` may be null. */
char *read_file(const char *path, size_t *bytes);
/* "-" is standard output. */
FILE *create_file(const char *path);
void close_file(FILE *file, const char *path);
void write_file(const char *path, const char *text, size_t bytes);

#endif
