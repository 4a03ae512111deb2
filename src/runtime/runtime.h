/* Which back end this process uses. */
#ifndef COOP__RUNTIME_RUNTIME_H
#define COOP__RUNTIME_RUNTIME_H

#include "backend.h"

/* Chosen at the first call, for good. Null if there is none: the caller then returns COOP_NO_DEVICE. */
const coop__backend *coop__active_backend(void);

/* Refuses a stream that was destroyed. `call` names the public function, or the kernel, in the message. */
coop_status coop__check_stream(const char *call, coop_stream stream);

/* Whether any of the program was built with --check. The library then launches the checked copy of its own kernels. */
bool coop__program_is_checked(void);

#endif
