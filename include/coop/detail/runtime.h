/*
 * What libcoop's whole-array and MPI calls need of its runtime. No program includes this. These are exported so that,
 * where several shared objects each hold a static libcoop, they reach the same copy as coop_malloc does.
 */
#ifndef COOP__DETAIL_RUNTIME_H
#define COOP__DETAIL_RUNTIME_H

#include "../host.h"

COOP__BEGIN_C

/* Sets the calling thread's coop_error() to a sentence, and returns `status`. */
COOP__EXPORT __attribute__((format(printf, 2, 3))) coop_status coop__fail(coop_status status, const char *format, ...);

/* Whether any of the program was built with --check. The library then launches the checked copy of its own kernels. */
COOP__EXPORT bool coop__program_is_checked(void);

/*
 * These refuse a destroyed stream, a pointer that the host cannot use, and one that a kernel on the stream cannot use.
 * The first also refuses the default stream while another records a graph.
 * In the message, `call` names the public function or the kernel, and `role` the argument.
 */
COOP__EXPORT coop_status coop__check_stream(const char *call, coop_stream stream);
COOP__EXPORT coop_status coop__check_on_host(const char *call, const char *role, const void *pointer);
COOP__EXPORT coop_status coop__check_on_device(const char *call, const char *role, const void *pointer,
                                               coop_stream stream);

/* Scratch memory, as src/runtime/scratch.h describes it. */
typedef struct coop__loan coop__loan;

/* `purpose` is the address of any static object. The memory is aligned to 256 bytes. */
COOP__EXPORT coop_status coop__scratch_borrow(coop__loan **scratch, const void *purpose, size_t bytes,
                                              coop_stream stream);
COOP__EXPORT void *coop__scratch_memory(const coop__loan *scratch);
/* `outcome` is the status of the launches that used it. */
COOP__EXPORT void coop__scratch_return(coop__loan *scratch, coop_status outcome);

COOP__END_C

#endif
