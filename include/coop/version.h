/* coop's version, as major * 10000 + minor * 100 + patch. The build reads it from here. */
#ifndef COOP__VERSION_H
#define COOP__VERSION_H

#define COOP_VERSION 101

#endif
