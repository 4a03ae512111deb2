/* The first release documented this folder for -isystem. */
#include "../../libc/string.h"
