/* The first release documented this folder for -isystem. */
#include "../../libc/stdint.h"
