/*
 * The checker cannot see into the C library, so a checked file calls stand-ins for the functions that read or write
 * through pointers. coopcc includes this ahead of every such file, so it includes nothing itself.
 */
#if defined(COOP__CHECKED) && !defined(COOP__TARGET_CPU_CHECKED_H)
#define COOP__TARGET_CPU_CHECKED_H

#ifdef __cplusplus
extern "C" {
#endif

void *coop__checked_memcpy(void *to, const void *from, __SIZE_TYPE__ bytes);
void *coop__checked_memmove(void *to, const void *from, __SIZE_TYPE__ bytes);
void *coop__checked_memset(void *to, int byte, __SIZE_TYPE__ bytes);
int coop__checked_memcmp(const void *left, const void *right, __SIZE_TYPE__ bytes);
char *coop__checked_strcpy(char *to, const char *from);
char *coop__checked_strncpy(char *to, const char *from, __SIZE_TYPE__ bytes);
int coop__checked_strcmp(const char *left, const char *right);
int coop__checked_strncmp(const char *left, const char *right, __SIZE_TYPE__ bytes);

/* These also know the `room` that the compiler sees at `to`, which may be an array of the thread's own. */
void *coop__checked_move_into(__SIZE_TYPE__ room, void *to, const void *from, __SIZE_TYPE__ bytes);
void *coop__checked_set_into(__SIZE_TYPE__ room, void *to, int byte, __SIZE_TYPE__ bytes);

/* Comes before a load or a store of a coop_vector. */
void coop__checked_vector(const void *address, int loads);
/* One chunk of a group's copy. A byte counts as written at `to` if it was written at `from`. */
void coop__checked_chunk(void *to, const void *from, __SIZE_TYPE__ bytes);
/* Comes before the chunks, in one member: a copy must find something written. */
void coop__checked_source(const void *from, __SIZE_TYPE__ bytes);
/* Tells of an array that COOP_CARVE has put at `start`, and returns where it is to be used. */
void *coop__checked_carve(void *start, __SIZE_TYPE__ bytes, const char *file, int line);

#ifdef __cplusplus
}
#endif

/* The assembler renames the function. So it does not matter how a call is spelled, or whether the compiler made it. */
#define COOP__STAND_IN(name) ".set " #name ", coop__checked_" #name "\n"
#define COOP__MATH_STAND_INS(name) COOP__STAND_IN(name) COOP__STAND_IN(name##f) COOP__STAND_IN(name##l)

/* clang-format off */
__asm__(
    COOP__STAND_IN(memcpy) COOP__STAND_IN(memmove) COOP__STAND_IN(memset) COOP__STAND_IN(memcmp) COOP__STAND_IN(memchr)
    COOP__STAND_IN(strlen) COOP__STAND_IN(strcmp) COOP__STAND_IN(strncmp)
    COOP__STAND_IN(strcpy) COOP__STAND_IN(strncpy) COOP__STAND_IN(strcat) COOP__STAND_IN(strncat)
    COOP__STAND_IN(strchr) COOP__STAND_IN(strrchr) COOP__STAND_IN(strstr)
    COOP__STAND_IN(strspn) COOP__STAND_IN(strcspn) COOP__STAND_IN(strpbrk)
    COOP__STAND_IN(printf) COOP__STAND_IN(snprintf) COOP__STAND_IN(puts)
    COOP__STAND_IN(fread) COOP__STAND_IN(fwrite) COOP__STAND_IN(qsort)
    COOP__MATH_STAND_INS(frexp) COOP__MATH_STAND_INS(modf) COOP__MATH_STAND_INS(remquo)
);
/* clang-format on */

/* gcc expands these in place, after it has instrumented the code. It does trace a copy of one scalar. */
#ifndef __clang__
#define COOP__IS_SCALAR_SIZE(bytes) (__builtin_constant_p(bytes) && (bytes) <= 8 && ((bytes) & ((bytes) - 1)) == 0)
#define __builtin_memcpy(to, from, bytes) \
    (COOP__IS_SCALAR_SIZE(bytes) ? __builtin_memcpy(to, from, bytes) : coop__checked_memcpy(to, from, bytes))
#define __builtin_memmove(...) coop__checked_memmove(__VA_ARGS__)
#define __builtin_memset(...) coop__checked_memset(__VA_ARGS__)
#define __builtin_bzero(to, bytes) ((void)coop__checked_memset(to, 0, bytes))
#define __builtin_strcpy(...) coop__checked_strcpy(__VA_ARGS__)
#define __builtin_strncpy(...) coop__checked_strncpy(__VA_ARGS__)
#ifndef __cplusplus /* whose library needs them in constant expressions */
#define __builtin_memcmp(...) coop__checked_memcmp(__VA_ARGS__)
#define __builtin_strcmp(...) coop__checked_strcmp(__VA_ARGS__)
#define __builtin_strncmp(...) coop__checked_strncmp(__VA_ARGS__)
#endif
#endif

#endif
