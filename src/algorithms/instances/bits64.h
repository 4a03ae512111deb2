/* Moving and ordering every 64-bit type. The values are counts. */
#include <coop/coop.h>

#define INSTANCE bits64
#define VIEW u64
#define BY_KEY 0
#define TAKES_HALVES 0
typedef unsigned long long element;
typedef unsigned long long value;
