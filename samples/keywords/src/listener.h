/* SPDX-License-Identifier: Apache-2.0 */

/* Keeps the ADC's last second, and finds the seconds that hold an utterance. */

#ifndef LISTENER_H_
#define LISTENER_H_

#include <stdbool.h>

#include <fulmine/mfcc.h>

#define LISTENER_BLOCKS 10
#define LISTENER_BLOCK  (FULMINE_MFCC_SAMPLES / LISTENER_BLOCKS)

/* It starts as zeros. */
struct listener {
	__attribute__((aligned(4))) int16_t ring[FULMINE_MFCC_SAMPLES];
	uint32_t oldest;                  /* where the second starts in the ring */
	uint64_t end;                     /* the index of the sample after it */
	uint32_t powers[LISTENER_BLOCKS]; /* of its blocks, the oldest first */
	uint32_t filled;                  /* blocks so far, up to one more than the ring holds */
	bool heard;                       /* this second has been handed out */
	bool ended;
};

/* Returns 0 once the ring holds the next utterance, or else -ENODATA or the sensor's error. */
int listener_wait(struct listener *listener);

#endif /* LISTENER_H_ */
