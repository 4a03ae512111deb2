/* Moving and ordering every type of 16 or 32 bits. The values are counts. */
#include <coop/coop.h>

#define INSTANCE bits32
#define VIEW u32
#define BY_KEY 0
#define TAKES_HALVES 1
typedef unsigned element;
typedef unsigned long long value;
