/* Each pass must find the types that the host compiler has. types.sh writes those into host_types.h. */
#include <coop/coop.h>

#include <inttypes.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { ONLY } small_enum;
typedef struct {
    char first;
    long bits : 3;
    uint_fast16_t fast;
    small_enum choice;
    wchar_t wide;
} record;

#define FACTS(X)                                     \
    X(char_is_signed, (char)-1 < 0)                  \
    X(wchar_bytes, sizeof(wchar_t))                  \
    X(wchar_is_signed, (wchar_t) - 1 < 0)            \
    X(fast_8_bytes, sizeof(int_fast8_t))             \
    X(fast_16_bytes, sizeof(int_fast16_t))           \
    X(fast_32_bytes, sizeof(uint_fast32_t))          \
    X(fast_32_is_wide, UINT_FAST32_MAX > UINT32_MAX) \
    X(fast_32_format, sizeof PRIuFAST32)             \
    X(greatest_bytes, sizeof(intmax_t))              \
    X(enum_bytes, sizeof(small_enum))                \
    X(record_bytes, sizeof(record))                  \
    X(offset_in_record, offsetof(record, wide))

#ifndef COMPARE_FACTS
#define PRINT(name, value) __asm__("#define host_" #name " %c0" : : "i"((int)(value)));
void print_facts(void){FACTS(PRINT)}
#else
#include "host_types.h"
#define COMPARE(name, value) COOP__STATIC_ASSERT((value) == host_##name, #name " is not the host's");
FACTS(COMPARE)

typedef COOP_SHAPE(block(1), grid(1)) single;

/* The assignment needs int64_t to be the host's long, and not merely as wide. */
COOP_KERNEL(same_types, single, (long *, out))
{
    int64_t *same = out;
    *same = sizeof(record);
}
#endif
