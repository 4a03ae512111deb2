/* The first release documented this folder for -isystem. */
#include "../../libc/inttypes.h"
