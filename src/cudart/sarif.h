/* COOP_REPORT: the reports as a SARIF 2.1.0 log. The caller holds the lock of stderr. */
#ifndef COOP__CUDART_SARIF_H
#define COOP__CUDART_SARIF_H

#include <coop/host.h>

/* With a null or empty path, the other functions do nothing. */
coop_status coop__sarif_open(const char *path);
void coop__sarif_result(bool is_error, const char *place, const char *kind, const char *message);
/* Adds a line to the last result. */
void coop__sarif_note(const char *text);
/* False, with coop_error() set, if some of the log could not be written. */
bool coop__sarif_close(void);
/* For the child of a fork, which must leave its parent's file alone. */
void coop__sarif_abandon(void);

#endif
