/* The host lays out the data that a kernel reads, so each GPU pass must take the host's types, or be refused. */
#ifndef COOPCC_TYPES_H
#define COOPCC_TYPES_H

#include "options.h"

/* Each adds the flags that give its compiler the host's types. It ends coopcc if there are no such flags. */
void give_clang_host_types(const options *o, list *command);
void give_nvcc_host_types(const options *o, list *command, list *preprocessor);

#endif
