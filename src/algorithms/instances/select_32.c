/* Select for every 32-bit type. The values are counts. */
#include <coop/coop.h>

#define INSTANCE bits32
#define VIEW u32
#define BY_KEY 0
typedef unsigned element;
typedef unsigned long long value;

#include "algorithms/select.h"
