/* Each thread's last failure. */
#include "backend.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_BYTES = 1024 };

static _Thread_local char message[MESSAGE_BYTES];

coop_status coop__fail(coop_status status, const char *format, ...)
{
    char text[MESSAGE_BYTES]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
    return status;
}

const char *coop_error(void) { return message[0] ? message : "no call has failed in this thread"; }
