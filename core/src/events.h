/* SPDX-License-Identifier: Apache-2.0 */
/* The event unit's state, which its shared registers, the per-hart ones and the engines all use. */
#ifndef CORE_EVENTS_H
#define CORE_EVENTS_H

#include <fulmine/regs/event_unit.h>

#define EVENTS 32

struct hart_events {
	uint32_t mask;
	uint32_t buffer;
	uint32_t irq_mask;
	uint32_t irq_buffer;
	uint32_t awaited; /* the events that the hart sleeps on */
	bool awaits_boot;
	uint64_t raised_at[EVENTS];
};

struct barrier {
	uint32_t setup;
	uint32_t arrivals;
	uint64_t last_arrival;
};

struct events {
	struct hart_events harts[HARTS];
	struct barrier barriers[FULMINE_EVENT_UNIT_BARRIER_SETUP_COUNT];
	uint32_t worker_boot;
	uint64_t worker_boot_at;
};

void events_reset(struct fulmine_chip *chip);
void events_raise(struct fulmine_chip *chip, uint32_t event, uint32_t harts, uint64_t cycle);
bool events_wake_line(const struct fulmine_chip *chip, uint32_t hart);

#endif /* CORE_EVENTS_H */
