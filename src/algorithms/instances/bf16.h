/* Rows of coop_bf16. */
#include <coop/coop.h>

#define INSTANCE bf16
#define STORAGE STORED_BF16
