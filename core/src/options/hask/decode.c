/* SPDX-License-Identifier: Apache-2.0 */
/* From an operation's 40 bits to its operands, buses and energy. */
#include "array.h"

#define BITS(word, high, low) ((uint32_t)((word) >> (low)) & ((2u << ((high) - (low))) - 1))

#define SIMD_BYTES 4

/* Operands after the registers. A bus has two, its low and its high byte. */
enum {
	OWN_LINE = HASK_REGISTERS, /* then the lines of the next three SNPs around the cluster */
	TILE_BUS = OWN_LINE + HASK_CLUSTER_SNPS * HASK_BUS_BYTES,
	MESH = TILE_BUS + HASK_BUS_BYTES,
	OPERANDS = MESH + HASK_BUS_BYTES,
	NO_INDEX = 63,
};

struct decoder {
	struct hask_operation *operation;
	uint64_t word;
	uint32_t snp;
	uint32_t cycle;
	uint32_t reads;
	bool legal;
};

static void require(struct decoder *decoder, bool condition)
{
	decoder->legal &= condition;
}

static uint32_t bus_offset(uint32_t bus, uint32_t cycle_sent)
{
	return offsetof(struct hask_array, buses) +
	       (cycle_sent % HASK_MESH_CYCLES * HASK_BUSES + bus) * HASK_BUS_BYTES;
}

static uint32_t snp_offset(const struct decoder *decoder)
{
	return offsetof(struct hask_array, snps) + decoder->snp * sizeof(struct hask_snp);
}

static uint32_t register_offset(struct decoder *decoder, uint32_t number, uint32_t bytes)
{
	require(decoder, number + bytes <= HASK_REGISTERS);
	return snp_offset(decoder) + offsetof(struct hask_snp, registers) + number;
}

static uint32_t ports(uint32_t bytes)
{
	return (bytes + HASK_PORT_BYTES - 1) / HASK_PORT_BYTES;
}

static uint32_t bus_of(struct decoder *decoder, uint32_t operand, bool driving)
{
	uint32_t snp = decoder->snp;
	uint32_t tile = snp / HASK_TILE_SNPS;

	if (operand < TILE_BUS) {
		uint32_t distance = (operand - OWN_LINE) / HASK_BUS_BYTES;

		require(decoder, driving == (distance == 0));
		return HASK_LINES + snp - snp % HASK_CLUSTER_SNPS +
		       (snp + distance) % HASK_CLUSTER_SNPS;
	}
	/* Only a cluster's first SNP, its gateway, reaches further, and only with a move. */
	require(decoder, operand < OPERANDS && snp % HASK_CLUSTER_SNPS == 0 &&
				 decoder->operation->step.opcode == HASK_MOV);
	if (operand < MESH) {
		return HASK_TILE_BUSES + tile;
	}
	return HASK_MESH_LINKS + (driving ? tile : (tile + 1) % HASK_TILES);
}

static uint32_t source(struct decoder *decoder, uint32_t operand, uint32_t bytes)
{
	if (operand < HASK_REGISTERS) {
		decoder->operation->read_ports += ports(bytes);
		return register_offset(decoder, operand, bytes);
	}

	uint32_t bus = bus_of(decoder, operand, false);
	uint32_t first = operand % HASK_BUS_BYTES;

	require(decoder, first + bytes <= HASK_BUS_BYTES);
	decoder->operation->reads[decoder->reads++] = (struct hask_bus_use){bus, first + bytes};
	return bus_offset(bus, decoder->cycle - hask_bus_cycles(bus)) + first;
}

static void destination(struct decoder *decoder)
{
	struct hask_operation *operation = decoder->operation;
	struct hask_step *step = &operation->step;
	uint32_t operand = BITS(decoder->word, 31, 26);
	bool implicit_move = BITS(decoder->word, 32, 32);

	if (operand >= HASK_REGISTERS) {
		require(decoder, !implicit_move && operand % HASK_BUS_BYTES == 0 &&
					 step->bytes <= HASK_BUS_BYTES);
		operation->drives =
			(struct hask_bus_use){bus_of(decoder, operand, true), step->bytes};
		step->result = bus_offset(operation->drives.bus, decoder->cycle);
		return;
	}
	step->result = register_offset(decoder, operand, step->bytes);
	operation->registers_written = ((1u << step->bytes) - 1) << operand;
	operation->write_ports = ports(step->bytes);
	if (implicit_move) {
		step->line_bytes = step->bytes < HASK_BUS_BYTES ? step->bytes : HASK_BUS_BYTES;
		step->line = bus_offset(HASK_LINES + decoder->snp, decoder->cycle);
		operation->drives =
			(struct hask_bus_use){HASK_LINES + decoder->snp, step->line_bytes};
	}
}

static void second_source(struct decoder *decoder, uint32_t bytes)
{
	struct hask_step *step = &decoder->operation->step;

	if (step->opcode != HASK_LOGIC && BITS(decoder->word, 19, 19)) {
		step->constant = BITS(decoder->word, 15, 0);
	} else {
		step->b = source(decoder, BITS(decoder->word, 13, 8), bytes);
		step->b_mask = UINT32_MAX >> (32 - 8 * bytes);
	}
}

/* Whatever its index, an access must stay in its memory. So data cannot cause a fault. */
static uint32_t address(struct decoder *decoder, uint32_t memory)
{
	struct hask_step *step = &decoder->operation->step;
	uint32_t index = BITS(decoder->word, 25, 20);
	uint32_t offset = BITS(decoder->word, 11, 0);

	if (index != NO_INDEX) {
		step->b = source(decoder, index, 1);
		step->b_mask = UINT8_MAX;
	}
	require(decoder, offset + (step->b_mask + 1) * step->size <= HASK_MEMORY_BYTES);
	return snp_offset(decoder) + offsetof(struct hask_snp, memory) + memory + offset;
}

static uint32_t move_energy_fj(const struct hask_operation *operation)
{
	const struct hask_bus_use *uses[] = {&operation->reads[0], &operation->drives};
	uint32_t energy = HASK_SIMPLE_FJ;

	/* The dearest bus that it touches. An implicit move is charged apart. */
	for (size_t i = 0; i < (operation->step.line_bytes > 0 ? 1u : 2u); i++) {
		uint32_t cost = uses[i]->bus >= HASK_MESH_LINKS   ? HASK_MESH_MOVE_FJ
				: uses[i]->bus >= HASK_TILE_BUSES ? HASK_TILE_MOVE_FJ
								  : HASK_CLUSTER_MOVE_FJ;

		if (uses[i]->bytes > 0 && cost > energy) {
			energy = cost;
		}
	}
	return energy;
}

static uint32_t energy_fj(const struct hask_operation *operation)
{
	const struct hask_step *step = &operation->step;
	uint32_t implicit = operation->drives.bytes > 0 ? HASK_IMPLICIT_MOVE_FJ : 0;

	switch (step->opcode) {
	case HASK_NOP:
		return 0;
	case HASK_HALT:
	case HASK_WAIT:
	case HASK_LOOP:
		return HASK_CONTROL_FJ;
	case HASK_MOV:
		return move_energy_fj(operation) + (step->line_bytes > 0 ? implicit : 0);
	case HASK_LD:
	case HASK_ST:
		return HASK_LOAD_STORE_FJ + implicit;
	case HASK_LUT:
		return implicit + (step->size == 1   ? HASK_LOOKUP_8_FJ
				   : step->size == 2 ? HASK_LOOKUP_16_FJ
						     : HASK_LOOKUP_32_FJ);
	case HASK_LOGIC:
		return HASK_FUSED_FJ + implicit;
	case HASK_SHL:
	case HASK_SHR:
	case HASK_ROL:
	case HASK_SWAP:
		return HASK_SHIFT_FJ + implicit;
	default:
		return HASK_SIMPLE_FJ + implicit;
	}
}

/* The lanes start at the operand and wrap around within its aligned group of registers. */
static uint32_t lanes_source(struct decoder *decoder, uint32_t operand, uint8_t *turn)
{
	require(decoder, operand % decoder->operation->step.size == 0);
	*turn = 8 * (operand % SIMD_BYTES);
	return source(decoder, operand - operand % SIMD_BYTES, SIMD_BYTES);
}

/* Each lane has ports of its own (section 2.2). */
static void decode_simd(struct decoder *decoder)
{
	struct hask_operation *operation = decoder->operation;
	struct hask_step *step = &operation->step;

	require(decoder, step->size < SIMD_BYTES && BITS(decoder->word, 31, 26) % SIMD_BYTES == 0);
	step->bytes = SIMD_BYTES;
	step->a = lanes_source(decoder, BITS(decoder->word, 25, 20), &step->a_turn);
	if (BITS(decoder->word, 19, 19)) {
		step->constant = step->size == 1 ? BITS(decoder->word, 7, 0) * 0x01010101u
						 : BITS(decoder->word, 15, 0) * 0x00010001u;
	} else {
		step->b = lanes_source(decoder, BITS(decoder->word, 13, 8), &step->b_turn);
		step->b_mask = UINT32_MAX;
	}
	destination(decoder);
	operation->read_ports *= SIMD_BYTES / step->size;
	operation->write_ports *= SIMD_BYTES / step->size;
}

static void decode_datapath(struct decoder *decoder)
{
	struct hask_step *step = &decoder->operation->step;
	uint32_t a = BITS(decoder->word, 25, 20);

	switch (step->opcode) {
	case HASK_MOV:
		second_source(decoder, step->size);
		break;
	case HASK_LUT:
		step->a = address(decoder, 0);
		break;
	case HASK_LOGIC:
		step->a = source(decoder, a, step->size);
		second_source(decoder, step->size);
		step->c = source(decoder, BITS(decoder->word, 19, 14), step->size);
		step->constant = BITS(decoder->word, 7, 0);
		break;
	case HASK_SHL:
	case HASK_SHR:
	case HASK_ROL:
		step->a = source(decoder, a, step->size);
		second_source(decoder, 1);
		break;
	case HASK_SWAP:
		step->a = source(decoder, a, step->size);
		break;
	default:
		step->a = source(decoder, a, step->size);
		second_source(decoder, step->size);
	}
	destination(decoder);
}

bool hask_decode(uint64_t word, uint32_t snp, uint32_t cycle, struct hask_operation *operation)
{
	struct decoder decoder = {operation, word, snp, cycle, .legal = true};
	struct hask_step *step = &operation->step;

	*operation = (struct hask_operation){.step.opcode = BITS(word, 39, 35)};
	step->size = step->bytes = 1u << BITS(word, 34, 33);

	switch (step->opcode) {
	case HASK_NOP:
	case HASK_HALT:
		break;
	case HASK_WAIT:
	case HASK_LOOP:
		operation->counter = BITS(word, 34, 33);
		operation->target = BITS(word, 26, 20);
		operation->count = BITS(word, 15, 0);
		require(&decoder, operation->count > 0);
		break;
	case HASK_LD:
		step->a = address(&decoder, HASK_DATA);
		destination(&decoder);
		break;
	case HASK_ST:
		require(&decoder, !BITS(word, 32, 32));
		step->a = source(&decoder, BITS(word, 31, 26), step->size);
		step->result = address(&decoder, HASK_DATA);
		break;
	case HASK_ADDV:
	case HASK_SUBV:
	case HASK_XORV:
		decode_simd(&decoder);
		break;
	default:
		if (step->opcode >= HASK_OPCODES || step->size > sizeof(uint32_t)) {
			return false;
		}
		decode_datapath(&decoder);
	}
	operation->energy_fj = energy_fj(operation);
	return decoder.legal;
}
