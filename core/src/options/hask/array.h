/* SPDX-License-Identifier: Apache-2.0 */
/*
 * HASK's array of nano-processors (SNPs). No operation branches on data, so what each SNP does in
 * each cycle follows from the schedule tables alone. hask_plan() works that out once, with every
 * fault and the cost, and hask_execute() then does it for each block.
 * docs/reference/hask-assembly.md describes the instruction set, which is this project's own.
 */
#ifndef HASK_ARRAY_H
#define HASK_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "options/hask/constants.h"

#pragma GCC visibility push(hidden)

#define HASK_SNPS (HASK_TILES * HASK_TILE_SNPS)

/* An SNP's addresses */
#define HASK_DATA     HASK_MEMORY_BYTES
#define HASK_SCHEDULE (2 * HASK_MEMORY_BYTES)
#define HASK_END      (HASK_SCHEDULE + HASK_ENTRIES * HASK_SLOTS * HASK_SLOT_BYTES)

/* Each SNP drives a line of its cluster's bus. A tile has a bus, and drives one way of the mesh. */
enum {
	HASK_LINES = 0,
	HASK_TILE_BUSES = HASK_LINES + HASK_SNPS,
	HASK_MESH_LINKS = HASK_TILE_BUSES + HASK_TILES,
	HASK_BUSES = HASK_MESH_LINKS + HASK_TILES,
};

struct hask_array {
	/* A value lies in the place of the cycle in which it was sent, until it has arrived. */
	uint8_t buses[HASK_MESH_CYCLES][HASK_BUSES][HASK_BUS_BYTES];
	struct hask_snp {
		uint8_t registers[HASK_REGISTERS];
		uint8_t memory[HASK_END];
	} snps[HASK_SNPS];
};

enum hask_opcode {
	HASK_NOP,
	HASK_HALT,
	HASK_WAIT,
	HASK_LOOP,
	HASK_MOV,
	HASK_LD,
	HASK_ST,
	HASK_LUT,
	HASK_ADD,
	HASK_SUB,
	HASK_ADDV,
	HASK_SUBV,
	HASK_AND,
	HASK_OR,
	HASK_XOR,
	HASK_LOGIC,
	HASK_SHL,
	HASK_SHR,
	HASK_ROL,
	HASK_SWAP,
	HASK_XORV,
	HASK_OPCODES
};

/* An operation in one cycle. Its operands are offsets into struct hask_array. */
struct hask_step {
	uint32_t a, b, c, result;
	uint32_t b_mask;   /* 0 for an immediate, or for an address without an index */
	uint32_t constant; /* the immediate, or the Reed-Muller coefficients */
	uint16_t line;     /* of an implicit move */
	uint8_t line_bytes;
	uint8_t opcode;
	uint8_t size;           /* in bytes, of a lane if SIMD */
	uint8_t bytes;          /* of the result */
	uint8_t a_turn, b_turn; /* of SIMD: the bit of the operand at which its first lane starts */
};

/* Bytes of a bus that an operation reads or drives. */
struct hask_bus_use {
	uint8_t bus;
	uint8_t bytes; /* from the bus's first; 0 if there is no such use */
};

/* An operation, and what it needs of the schedule. */
struct hask_operation {
	struct hask_step step;
	struct hask_bus_use reads[3], drives;
	uint32_t registers_written; /* a bit for each */
	uint32_t read_ports, write_ports;
	uint32_t energy_fj;
	uint16_t count;          /* of wait and loop */
	uint8_t target, counter; /* of loop */
};

struct hask_fault {
	uint32_t code; /* FULMINE_HASK_FAULT_* */
	uint32_t snp;
	uint32_t entry;
};

struct hask_plan {
	bool valid;
	uint32_t cycles;
	uint32_t energy_fj;
	uint8_t steps_in_cycle[HASK_MAX_CYCLES];
	struct hask_step steps[HASK_MAX_CYCLES * HASK_SNPS * HASK_SLOTS];
};

static inline uint32_t hask_bus_cycles(uint32_t bus)
{
	return bus >= HASK_MESH_LINKS ? HASK_MESH_CYCLES : 1;
}

/* Returns false if this SNP has no such operation. */
bool hask_decode(uint64_t word, uint32_t snp, uint32_t cycle, struct hask_operation *operation);

/* `snps` has a bit for each that runs. The plan is valid unless there is a fault. */
struct hask_fault hask_plan(const struct hask_array *array, uint32_t snps, struct hask_plan *plan);

void hask_execute(struct hask_array *array, const struct hask_plan *plan);

#pragma GCC visibility pop

#endif /* HASK_ARRAY_H */
