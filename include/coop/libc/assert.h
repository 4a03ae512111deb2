/* <assert.h> for C on a GPU. Like the standard's, it looks at NDEBUG each time it is included. */
#ifndef COOP__LIBC_ASSERT_H
#define COOP__LIBC_ASSERT_H

/* The driver's. It prints the place, the thread and the text, and fails the launch. */
extern void coop__assert_failed(const char *text, const char *file, unsigned line, const char *function,
                                __SIZE_TYPE__ character_bytes) __asm__("__assertfail");

#define static_assert _Static_assert

#endif

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : coop__assert_failed(#condition, __FILE__, __LINE__, __func__, 1))
#endif
