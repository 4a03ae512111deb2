/*
 * Each thread's last failure. The text is on the heap: the CPU back end's fast thread-local variable puts all of the
 * library's in the static TLS block, where everything that a process opens with dlopen shares under 2 KiB.
 */
#include "backend.h"
#include "locks.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 1024 };

static pthread_once_t key_made = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static atomic_bool has_key;
static _Thread_local bool has_failed;

static void make_key(void) { has_key = pthread_key_create(&key, free) == 0; }

/* A process has only about a thousand keys. */
COOP__AT_UNLOAD static void delete_key(void)
{
    if (!atomic_exchange(&has_key, false)) return;
    free(pthread_getspecific(key));
    pthread_key_delete(key);
}

/* The calling thread's, which lasts as long as the thread. Null if it cannot have one. */
static char *message_buffer(void)
{
    pthread_once(&key_made, make_key);
    if (!has_key) return NULL;
    char *message = pthread_getspecific(key);
    if (message) return message;
    message = calloc(1, MESSAGE_BYTES);
    if (pthread_setspecific(key, message) == 0) return message;
    free(message);
    return NULL;
}

coop_status coop__fail(coop_status status, const char *format, ...)
{
    char text[MESSAGE_BYTES]; /* an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    char *message = message_buffer();
    if (message) memcpy(message, text, strlen(text) + 1);
    has_failed = true;
    return status;
}

const char *coop_error(void)
{
    if (!has_failed) return "no call has failed in this thread";
    const char *message = message_buffer();
    return message && *message ? message : "a call failed, and there was no host memory left to say why";
}
