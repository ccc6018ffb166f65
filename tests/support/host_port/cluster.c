/* SPDX-License-Identifier: Apache-2.0 */

/* Harts are threads, so that a missing barrier shows under ThreadSanitizer. */

#define _POSIX_C_SOURCE 200809L

#include <fulmine/port/cluster.h>

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <fulmine/l1.h>
#include <fulmine/regs/map.h>

struct worker {
	pthread_t thread;
	fulmine_task task;
	void *argument;
	unsigned int hart;
	unsigned int harts;
};

static pthread_barrier_t barrier;

static void *work(void *argument)
{
	const struct worker *worker = argument;

	worker->task(worker->argument, worker->hart, worker->harts);
	return NULL;
}

void fulmine_cluster_run(fulmine_task task, void *argument, unsigned int harts)
{
	struct worker workers[FULMINE_CLUSTER_HARTS];

	if (harts > FULMINE_CLUSTER_HARTS || pthread_barrier_init(&barrier, NULL, harts) != 0) {
		abort();
	}
	for (unsigned int hart = 1; hart < harts; hart++) {
		workers[hart] = (struct worker){
			.task = task, .argument = argument, .hart = hart, .harts = harts};
		if (pthread_create(&workers[hart].thread, NULL, work, &workers[hart]) != 0) {
			abort();
		}
	}
	task(argument, 0, harts);
	for (unsigned int hart = 1; hart < harts; hart++) {
		pthread_join(workers[hart].thread, NULL);
	}
	pthread_barrier_destroy(&barrier);
}

void fulmine_cluster_barrier(void)
{
	pthread_barrier_wait(&barrier);
}

/* The room is taken as on the chip, but sanitizers need the host's own stack. */
void fulmine_l1_call(void (*function)(void *), void *argument, size_t stack_bytes)
{
	void *stack = fulmine_l1_alloc(FULMINE_L1_CALL_BYTES(stack_bytes));

	function(argument);
	fulmine_l1_free(stack);
}

void *fulmine_cluster_memory(size_t *size)
{
	enum {
		STACKS = (FULMINE_CLUSTER_HARTS - 1) * FULMINE_CLUSTER_STACK
	};
	static _Alignas(16) uint8_t l1[FULMINE_L1_SIZE - STACKS];
	static bool powered;

	/* SRAM does not start as zeros, and no code may count on them. */
	if (!powered) {
		memset(l1, 0x7b, sizeof(l1));
		powered = true;
	}
	*size = sizeof(l1);
	return l1;
}
