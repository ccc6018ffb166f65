/* SPDX-License-Identifier: Apache-2.0 */

#ifndef PORT_H_
#define PORT_H_

#include <fulmine/nn.h>

/** The one network, so that each transfer can be held to one of its buffers. */
extern struct fulmine_nn network;

#endif /* PORT_H_ */
