/* The first release documented this folder for -isystem. */
#include "../../libc/stdio.h"
