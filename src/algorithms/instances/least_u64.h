/* Min and max of every 64-bit type. */
#include <coop/coop.h>

#define INSTANCE least_u64
#define VIEW u64
#define BY_KEY 1
#define TAKES_HALVES 0
typedef unsigned long long element;
typedef element value;
