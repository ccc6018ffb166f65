/* SPDX-License-Identifier: Apache-2.0 */
/* Follows every SNP through its schedule table, cycle by cycle, and keeps watch on the buses. */
#include <string.h>

#include <fulmine/regs/hask.h>

#include "array.h"

#define LOOP_COUNTERS 4
#define HORIZON       (HASK_MESH_CYCLES + 1)

struct sequencer {
	uint32_t entry;
	uint32_t due; /* the cycle of that entry */
	uint16_t counters[LOOP_COUNTERS];
};

struct walk {
	const struct hask_array *array;
	struct hask_plan *plan;
	struct hask_step *next_step;
	uint32_t cycle;
	uint32_t running;
	struct sequencer sequencers[HASK_SNPS];
	uint8_t arriving[HORIZON][HASK_BUSES]; /* bytes, by the cycle of their arrival */
};

static uint64_t fetch(const struct walk *walk, uint32_t snp, uint32_t slot)
{
	const uint8_t *table = walk->array->snps[snp].memory + HASK_SCHEDULE;
	uint64_t word = 0;

	memcpy(&word, table + (walk->sequencers[snp].entry * HASK_SLOTS + slot) * HASK_SLOT_BYTES,
	       HASK_SLOT_BYTES);
	return word;
}

static uint32_t use_buses(struct walk *walk, const struct hask_operation *operation)
{
	const struct hask_bus_use *drives = &operation->drives;

	for (size_t i = 0; i < sizeof(operation->reads) / sizeof(operation->reads[0]); i++) {
		const struct hask_bus_use *read = &operation->reads[i];

		if (read->bytes > walk->arriving[walk->cycle % HORIZON][read->bus]) {
			return FULMINE_HASK_FAULT_UNDRIVEN;
		}
	}
	if (drives->bytes > 0) {
		uint32_t arrival = walk->cycle + hask_bus_cycles(drives->bus);
		uint8_t *bytes = &walk->arriving[arrival % HORIZON][drives->bus];

		if (*bytes > 0) {
			return FULMINE_HASK_FAULT_COLLISION;
		}
		*bytes = drives->bytes;
	}
	return FULMINE_HASK_FAULT_NONE;
}

static uint32_t advance(struct walk *walk, uint32_t snp, const struct hask_operation *control)
{
	struct sequencer *sequencer = &walk->sequencers[snp];
	uint32_t next = sequencer->entry + 1;

	sequencer->due += control->step.opcode == HASK_WAIT ? control->count : 1;
	if (control->step.opcode == HASK_HALT) {
		walk->running &= ~(1u << snp);
		return FULMINE_HASK_FAULT_NONE;
	}
	if (control->step.opcode == HASK_LOOP) {
		uint16_t *left = &sequencer->counters[control->counter];

		*left = (*left == 0 ? control->count : *left) - 1;
		next = *left > 0 ? control->target : next;
	}
	if (next == HASK_ENTRIES) {
		return FULMINE_HASK_FAULT_OVERRUN;
	}
	if (sequencer->due >= HASK_MAX_CYCLES) {
		return FULMINE_HASK_FAULT_ENDLESS;
	}
	sequencer->entry = next;
	return FULMINE_HASK_FAULT_NONE;
}

static uint32_t issue(struct walk *walk, uint32_t snp)
{
	struct hask_operation control = {.step.opcode = HASK_NOP};
	uint32_t written = 0, read_ports = 0, write_ports = 0;

	for (uint32_t slot = 0; slot < HASK_SLOTS; slot++) {
		struct hask_operation operation;

		if (!hask_decode(fetch(walk, snp, slot), snp, walk->cycle, &operation)) {
			return FULMINE_HASK_FAULT_OPERATION;
		}
		walk->plan->energy_fj += operation.energy_fj;
		read_ports += operation.read_ports;
		write_ports += operation.write_ports;
		if ((written & operation.registers_written) != 0 || read_ports > HASK_READ_PORTS ||
		    write_ports > HASK_WRITE_PORTS) {
			return FULMINE_HASK_FAULT_SCHEDULE;
		}
		if (operation.step.opcode >= HASK_MOV) {
			uint32_t fault = use_buses(walk, &operation);

			if (fault != FULMINE_HASK_FAULT_NONE) {
				return fault;
			}
			written |= operation.registers_written;
			*walk->next_step++ = operation.step;
		} else if (operation.step.opcode != HASK_NOP) {
			if (control.step.opcode != HASK_NOP) {
				return FULMINE_HASK_FAULT_SCHEDULE;
			}
			control = operation;
		}
	}
	return advance(walk, snp, &control);
}

struct hask_fault hask_plan(const struct hask_array *array, uint32_t snps, struct hask_plan *plan)
{
	struct walk walk = {array, plan, plan->steps, .running = snps};

	plan->valid = false;
	plan->energy_fj = 0;
	for (; walk.running != 0; walk.cycle++) {
		const struct hask_step *first = walk.next_step;

		for (uint32_t left = walk.running; left != 0; left &= left - 1) {
			uint32_t snp = __builtin_ctz(left);
			uint32_t fault = walk.sequencers[snp].due == walk.cycle
						 ? issue(&walk, snp)
						 : FULMINE_HASK_FAULT_NONE;

			if (fault != FULMINE_HASK_FAULT_NONE) {
				return (struct hask_fault){fault, snp, walk.sequencers[snp].entry};
			}
		}
		plan->steps_in_cycle[walk.cycle] = walk.next_step - first;
		memset(walk.arriving[walk.cycle % HORIZON], 0, HASK_BUSES);
	}
	plan->cycles = walk.cycle;
	plan->valid = true;
	return (struct hask_fault){FULMINE_HASK_FAULT_NONE, 0, 0};
}
