/* <assert.h> for C on a GPU. Like the standard's, it looks at NDEBUG each time it is included. */
#ifndef COOP__LIBC_ASSERT_H
#define COOP__LIBC_ASSERT_H

#include "../target/ptx/libc.h"

#define static_assert _Static_assert

#endif

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : coop__assert_failed(#condition, __FILE__, __LINE__, __func__, 1))
#endif
