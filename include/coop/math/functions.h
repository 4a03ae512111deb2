/* Another name of this header, for the programs that include it. */
#include "../libc/math/functions.h"
