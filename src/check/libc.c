/* The stand-ins of target/cpu/checked.h. Each tells the checker what the C library's function touches, and calls it. */
#include "hooks.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses, clang-analyzer-security.insecureAPI.strcpy) */

#define STAND_IN(type, name, ...) ENTRY(type, coop__checked_##name, __VA_ARGS__)

/* The bytes of a string, its zero included, that a function reads if it stops after `most`. */
static size_t string_bytes(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    return length < most ? length + 1 : most;
}

#define WHOLE ((size_t)PTRDIFF_MAX)
#define NOTE_STRING(text) NOTE_READ(text, strlen(text) + 1)
/* A search reads up to what it finds. */
#define NOTE_SEARCH(start, found, all) \
    NOTE_READ(start, (found) ? (size_t)((const char *)(found) - (const char *)(start)) + 1 : (all))

STAND_IN(void *, memmove, void *to, const void *from, size_t bytes)
{
    NOTE_READ(from, bytes);
    NOTE_WRITE(to, bytes);
    return memmove(to, from, bytes);
}

STAND_IN(void *, move_into, size_t room, void *to, const void *from, size_t bytes)
{
    if (bytes > room) coop__overran_variable(to, room, bytes, CALLER);
    NOTE_READ(from, bytes);
    NOTE_WRITE(to, bytes);
    return memmove(to, from, bytes);
}

STAND_IN(void *, mempcpy, void *to, const void *from, size_t bytes)
{
    NOTE_READ(from, bytes);
    NOTE_WRITE(to, bytes);
    return mempcpy(to, from, bytes);
}

STAND_IN(void *, memset, void *to, int byte, size_t bytes)
{
    NOTE_WRITE(to, bytes);
    return memset(to, byte, bytes);
}

STAND_IN(void *, set_into, size_t room, void *to, int byte, size_t bytes)
{
    if (bytes > room) coop__overran_variable(to, room, bytes, CALLER);
    NOTE_WRITE(to, bytes);
    return memset(to, byte, bytes);
}

STAND_IN(void, bzero, void *to, size_t bytes)
{
    NOTE_WRITE(to, bytes);
    memset(to, 0, bytes);
}

STAND_IN(int, memcmp, const void *left, const void *right, size_t bytes)
{
    NOTE_READ(left, bytes);
    NOTE_READ(right, bytes);
    return memcmp(left, right, bytes);
}

STAND_IN(void *, memchr, const void *start, int byte, size_t bytes)
{
    void *found = memchr(start, byte, bytes);
    NOTE_SEARCH(start, found, bytes);
    return found;
}

ALIAS(coop__checked_memcpy, coop__checked_memmove);
ALIAS(coop__checked_assign, coop__checked_memmove);
ALIAS(__tsan_memcpy, coop__checked_memmove);
ALIAS(__tsan_memmove, coop__checked_memmove);
ALIAS(__tsan_memset, coop__checked_memset);

STAND_IN(size_t, strlen, const char *text)
{
    NOTE_STRING(text);
    return strlen(text);
}

STAND_IN(size_t, strnlen, const char *text, size_t most)
{
    NOTE_READ(text, string_bytes(text, most));
    return strnlen(text, most);
}

/* A comparison reads up to the first difference. */
static int compare_strings(const char *left, const char *right, size_t most, const void *pc)
{
    size_t same = 0;
    while (same < most && left[same] && left[same] == right[same]) same++;
    note_access(left, same + (same < most), 1, false, pc);
    note_access(right, same + (same < most), 1, false, pc);
    return strncmp(left, right, most);
}

STAND_IN(int, strcmp, const char *left, const char *right) { return compare_strings(left, right, WHOLE, CALLER); }

STAND_IN(int, strncmp, const char *left, const char *right, size_t most)
{
    return compare_strings(left, right, most, CALLER);
}

#define STRING_COPY(name)                              \
    STAND_IN(char *, name, char *to, const char *from) \
    {                                                  \
        NOTE_STRING(from);                             \
        NOTE_WRITE(to, strlen(from) + 1);              \
        return name(to, from);                         \
    }

STRING_COPY(strcpy)
STRING_COPY(stpcpy)

STAND_IN(char *, strncpy, char *to, const char *from, size_t bytes)
{
    NOTE_READ(from, string_bytes(from, bytes));
    NOTE_WRITE(to, bytes);
    return strncpy(to, from, bytes);
}

static char *append_string(char *to, const char *from, size_t most, const void *pc)
{
    note_access(to, strlen(to) + 1, 1, false, pc);
    note_access(from, string_bytes(from, most), 1, false, pc);
    note_access(to + strlen(to), strnlen(from, most) + 1, 1, true, pc);
    return strncat(to, from, most);
}

STAND_IN(char *, strcat, char *to, const char *from) { return append_string(to, from, WHOLE, CALLER); }
STAND_IN(char *, strncat, char *to, const char *from, size_t most) { return append_string(to, from, most, CALLER); }

STAND_IN(char *, strchr, const char *text, int wanted)
{
    char *found = strchr(text, wanted);
    NOTE_SEARCH(text, found, strlen(text) + 1);
    return found;
}

STAND_IN(char *, strrchr, const char *text, int wanted)
{
    NOTE_STRING(text);
    return strrchr(text, wanted);
}

STAND_IN(char *, strstr, const char *text, const char *wanted)
{
    char *found = strstr(text, wanted);
    NOTE_STRING(wanted);
    NOTE_READ(text, found ? (size_t)(found - text) + strlen(wanted) : strlen(text) + 1);
    return found;
}

#define SET_SEARCH(type, name, span)                        \
    STAND_IN(type, name, const char *text, const char *set) \
    {                                                       \
        NOTE_STRING(set);                                   \
        NOTE_READ(text, span(text, set) + 1);               \
        return name(text, set);                             \
    }

SET_SEARCH(size_t, strspn, strspn)
SET_SEARCH(size_t, strcspn, strcspn)
SET_SEARCH(char *, strpbrk, strcspn)

/* Skips the argument of one conversion, other than %s. */
static void skip_argument(const char *length, char conversion, va_list *arguments)
{
    /* NOLINTBEGIN(bugprone-branch-clone): the types differ */
    if (strchr("aefgAEFG", conversion) && *length == 'L')
        (void)va_arg(*arguments, long double);
    else if (strchr("aefgAEFG", conversion))
        (void)va_arg(*arguments, double);
    else if (strchr("lzjt", *length) || strchr("pn", conversion))
        (void)va_arg(*arguments, long);
    else
        (void)va_arg(*arguments, int);
    /* NOLINTEND(bugprone-branch-clone) */
}

/* Notes the strings that a format prints, up to the first conversion that standard C does not have. */
static void note_format(const char *format, va_list given, const void *pc)
{
    va_list arguments;
    va_copy(arguments, given);
    note_access(format, strlen(format) + 1, 1, false, pc);
    for (const char *at = strchr(format, '%'); at; at = strchr(at + 1, '%')) {
        at += 1 + strspn(at + 1, "-+ #0123456789");
        if (*at == '*') at++, (void)va_arg(arguments, int);
        long precision = -1;
        if (*at == '.') precision = at[1] == '*' ? va_arg(arguments, int) : strtol(at + 1, NULL, 10);
        const char *length = at + strspn(at, ".*0123456789");
        at = length + strspn(length, "hlLzjt");
        if (!*at || !strchr("%diouxXaefgAEFGcspn", *at)) break;
        const char *text = *length == 's' ? va_arg(arguments, const char *) : NULL;
        if (text) note_access(text, string_bytes(text, precision < 0 ? WHOLE : (size_t)precision), 1, false, pc);
        if (*length != 's' && *at != '%') skip_argument(length, *at, &arguments);
    }
    va_end(arguments);
}

PRINTF_LIKE(1) COOP__EXPORT int coop__checked_printf(const char *format, ...);
int coop__checked_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_format(format, arguments, CALLER);
    int length = vprintf(format, arguments);
    va_end(arguments);
    return length;
}

PRINTF_LIKE(3) COOP__EXPORT int coop__checked_snprintf(char *to, size_t bytes, const char *format, ...);
int coop__checked_snprintf(char *to, size_t bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_format(format, arguments, CALLER);
    int length = vsnprintf(to, bytes, format, arguments);
    va_end(arguments);
    if (length >= 0) NOTE_WRITE(to, (size_t)length < bytes ? (size_t)length + 1 : bytes);
    return length;
}

STAND_IN(int, puts, const char *text)
{
    NOTE_STRING(text);
    return puts(text);
}

STAND_IN(size_t, fread, void *to, size_t size, size_t count, FILE *file)
{
    NOTE_WRITE(to, size * count);
    return fread(to, size, count, file);
}

STAND_IN(size_t, fwrite, const void *from, size_t size, size_t count, FILE *file)
{
    NOTE_READ(from, size * count);
    return fwrite(from, size, count, file);
}

STAND_IN(void, qsort, void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    NOTE_READ(items, size * count);
    NOTE_WRITE(items, size * count);
    qsort(items, count, size, compare);
}

#define NOTE_RESULT(pointer) note_access(pointer, sizeof *(pointer), _Alignof(__typeof__(*(pointer))), true, CALLER)

#define MATH_STAND_INS(type, suffix)                                 \
    STAND_IN(type, frexp##suffix, type x, int *exponent)             \
    {                                                                \
        NOTE_RESULT(exponent);                                       \
        return frexp##suffix(x, exponent);                           \
    }                                                                \
    STAND_IN(type, modf##suffix, type x, type *whole)                \
    {                                                                \
        NOTE_RESULT(whole);                                          \
        return modf##suffix(x, whole);                               \
    }                                                                \
    STAND_IN(type, remquo##suffix, type x, type y, int *quotient)    \
    {                                                                \
        NOTE_RESULT(quotient);                                       \
        return remquo##suffix(x, y, quotient);                       \
    }                                                                \
    STAND_IN(type, lgamma##suffix##_r, type x, int *sign)            \
    {                                                                \
        NOTE_RESULT(sign);                                           \
        return lgamma##suffix##_r(x, sign);                          \
    }                                                                \
    STAND_IN(void, sincos##suffix, type x, type *sine, type *cosine) \
    {                                                                \
        NOTE_RESULT(sine);                                           \
        NOTE_RESULT(cosine);                                         \
        sincos##suffix(x, sine, cosine);                             \
    }

MATH_STAND_INS(float, f)
MATH_STAND_INS(double, )
MATH_STAND_INS(long double, l)

/* NOLINTEND(bugprone-macro-parentheses, clang-analyzer-security.insecureAPI.strcpy) */
