/* SPDX-License-Identifier: Apache-2.0 */
/* Decoded blocks, in a table of fixed size. */
#include <stdlib.h>
#include <string.h>

#include "core.h"

/* How far an atomic is looked for, from the start of a block and whatever its length. */
#define LOOK_AHEAD_BYTES 256

bool blocks_open(struct fulmine_chip *chip)
{
	chip->feed.blocks = calloc(BLOCK_SLOTS, sizeof(struct block));
	return chip->feed.blocks != NULL || file_error(chip, "the table of blocks");
}

void blocks_close(struct fulmine_chip *chip)
{
	for (size_t i = 0; chip->feed.blocks != NULL && i < BLOCK_SLOTS; i++) {
		free(chip->feed.blocks[i].instructions);
	}
	free(chip->feed.blocks);
}

/* tlib also says so whenever its own small table misses, which is often among DSP instructions. */
void fulmine_chip_translate(struct fulmine_chip *chip, uint32_t pc)
{
	struct block *block = block_slot(&chip->feed, pc);
	uint8_t code[LOOK_AHEAD_BYTES];

	if (block->key != block_key(pc, block->count) || block->code == NULL) {
		block->key = 0;
		return;
	}
	memory_read(chip, pc, code, sizeof(code));
	if (memcmp(code, block->code, sizeof(code)) != 0) {
		block->key = 0;
	}
}

static struct instruction decode_at(const uint8_t *code)
{
	struct fulmine_operand operand;
	uint32_t word;

	memcpy(&word, code, sizeof(word));
	return decode_instruction(word, &operand);
}

static void add(struct block *block, const struct instruction *instruction)
{
	enum kind kind = instruction->kind;

	block->instructions[block->count++] = *instruction;
	block->cycles += pipeline_issue(&block->hazards, instruction);
	if (instruction->width > 0) {
		block->accesses[block->access_count++] = (struct access){
			FULMINE_OPERAND_SLOT(instruction->address), instruction->width,
			kind == KIND_LOAD ? GRANULE_WRITER_SHIFT : 0};
	}
	block->atomic |= kind == KIND_ATOMIC;
	block->divides |= kind == KIND_DIVIDE || kind == KIND_DIVIDE_SIGNED;
}

static uint32_t descent_of(const struct block *block)
{
	int32_t offset = 0, lowest = 0;

	for (uint32_t i = 0; i < block->count && block->instructions[i].sp_write <= SP_STEPPED;
	     i++) {
		offset += block->instructions[i].sp_step;
		lowest = MIN(lowest, offset);
	}
	return (uint32_t)-lowest;
}

static void finish(struct block *block)
{
	const struct instruction *last = &block->instructions[block->count - 1];
	bool jumps = last->kind > KIND_BRANCH;

	block->chains = last->kind != KIND_WFI && !block->divides && !block->atomic;
	block->branches = last->kind >= KIND_BRANCH;
	block->jumps_first = block->instructions->kind > KIND_BRANCH;
	block->descent = descent_of(block);
	block->falls_to = jumps ? 1 : last->address + last->size;
	block->leave_cycles = jumps ? JUMP_CYCLES : BRANCH_CYCLES;
	block->land_cycles = (uint16_t)pipeline_land(block->instructions);
}

static void find_crossing(struct fulmine_chip *chip, struct block *block, const uint8_t *code)
{
	const struct symbol_table *functions = &chip->symbols.functions;
	const struct instruction *last = &block->instructions[block->count - 1];
	uint32_t word, target;

	block->end = last->address + last->size;
	if (!block->branches) {
		return;
	}
	memcpy(&word, code + (last->address - block->instructions->address), sizeof(word));
	block->crossing = decode_crossing(word, last->address, &target);
	if (block->crossing == CROSSING_JUMP &&
	    symbol_at(functions, target) == symbol_at(functions, last->address)) {
		block->crossing = CROSSING_NONE;
	}
	block->chains &= block->crossing == CROSSING_NONE;
}

static bool leads_to_atomic(struct fulmine_chip *chip, uint32_t pc)
{
	uint8_t code[LOOK_AHEAD_BYTES + sizeof(uint32_t)] = {0};
	struct instruction instruction = {.kind = KIND_PLAIN};

	memory_read(chip, pc, code, MIN(LOOK_AHEAD_BYTES, room_at(pc)));
	for (uint32_t at = 0; at < LOOK_AHEAD_BYTES && instruction.kind < KIND_WFI;
	     at += instruction.size) {
		instruction = decode_at(code + at);
		if (instruction.kind == KIND_ATOMIC) {
			return true;
		}
	}
	return false;
}

struct block *block_at(struct fulmine_chip *chip, uint32_t pc, uint32_t count)
{
	struct block *block = block_slot(&chip->feed, pc);

	if (block->key == block_key(pc, count)) {
		return block;
	}

	uint8_t code[4 * FULMINE_OPERAND_SLOTS];
	uint32_t most = MIN(count, FULMINE_OPERAND_SLOTS);
	uint32_t length = MIN(4 * most, room_at(pc));
	struct instruction *room =
		length == 0 ? NULL
			    : realloc(block->instructions,
				      most * (sizeof(struct instruction) + sizeof(struct access)) +
					      LOOK_AHEAD_BYTES);

	if (room == NULL) {
		return NULL;
	}
	memset(code + length, 0, 4 * most - length);
	memory_read(chip, pc, code, length);
	*block = (struct block){
		.key = block_key(pc, count),
		.instructions = room,
		.accesses = (struct access *)(room + most),
	};
	if (4 * most <= LOOK_AHEAD_BYTES && room_at(pc) >= LOOK_AHEAD_BYTES) {
		block->code = (uint8_t *)(block->accesses + most);
		memory_read(chip, pc, block->code, LOOK_AHEAD_BYTES);
	}
	for (uint32_t at = 0; block->count < most;) {
		struct instruction instruction = decode_at(code + at);

		instruction.address = pc + at;
		at += instruction.size;
		add(block, &instruction);
	}
	block->contends = (block->atomic || block->instructions[most - 1].kind < KIND_WFI) &&
			  leads_to_atomic(chip, pc);
	block->atomic |= block->contends;
	finish(block);
	find_crossing(chip, block, code);
	return block;
}
