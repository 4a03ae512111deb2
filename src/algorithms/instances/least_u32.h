/* Min and max of every type of 16 or 32 bits. */
#include <coop/coop.h>

#define INSTANCE least_u32
#define VIEW u32
#define BY_KEY 1
#define TAKES_HALVES 1
typedef unsigned element;
typedef element value;
