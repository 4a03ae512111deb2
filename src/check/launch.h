/* The top layer, which gives the back end the checker's functions. */
#ifndef COOP__CHECK_LAUNCH_H
#define COOP__CHECK_LAUNCH_H

void coop__install_checker(void);

#endif
