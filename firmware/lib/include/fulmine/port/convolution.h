/* SPDX-License-Identifier: Apache-2.0 */
/* The convolution engine, for layers that lie wholly in L1. One thread may use it at a time. */
#ifndef FULMINE_PORT_CONVOLUTION_H
#define FULMINE_PORT_CONVOLUTION_H

#include <fulmine/convolution.h>

/** Queues a layer of any width, after those before it. Returns 0 or -EINVAL. */
int fulmine_convolution_start(const struct fulmine_convolution *layer);

/** Waits for every queued layer. Returns 0, -EFAULT if one was not in L1, or -EPERM in mode SW. */
int fulmine_convolution_wait(void);

#endif /* FULMINE_PORT_CONVOLUTION_H */
