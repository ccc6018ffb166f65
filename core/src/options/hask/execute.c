/* SPDX-License-Identifier: Apache-2.0 */
/* The datapath. In each cycle every operation reads, and only then does any write. */
#include <string.h>

#include "array.h"

struct outcome {
	uint64_t value;
	uint32_t offset;
};

/* Bytes beyond an operand's size come along, and never reach the result's. */
static inline uint32_t word_at(const uint8_t *place)
{
	uint32_t word;

	memcpy(&word, place, sizeof(word));
	return word;
}

static inline void put(uint8_t *place, uint64_t value, uint32_t bytes)
{
	if (bytes == 4) {
		memcpy(place, &value, 4);
	} else if (bytes == 2) {
		memcpy(place, &value, 2);
	} else if (bytes == 1) {
		memcpy(place, &value, 1);
	} else if (bytes == 8) {
		memcpy(place, &value, 8);
	}
}

/* Bit i of the coefficients takes the product of the inputs in i: a is 1, b is 2 and c is 4. */
static inline uint32_t reed_muller(uint32_t coefficients, uint32_t a, uint32_t b, uint32_t c)
{
#define TERM(i, product) (-(coefficients >> (i)&1) & (product))
	return TERM(0, ~0u) ^ TERM(1, a) ^ TERM(2, b) ^ TERM(3, a & b) ^ TERM(4, c) ^
	       TERM(5, a & c) ^ TERM(6, b & c) ^ TERM(7, a & b & c);
#undef TERM
}

static inline uint32_t rotate_right(uint32_t word, uint32_t bits)
{
	return word >> bits | word << (-bits & 31);
}

/* With each lane's top bit taken apart, no carry or borrow leaves the lane. */
static inline uint32_t lanes(const struct hask_step *step, uint32_t a, uint32_t b)
{
	uint32_t tops = step->size == 1 ? 0x80808080 : 0x80008000;

	a = rotate_right(a, step->a_turn);
	b = rotate_right(b, step->b_turn);
	if (step->opcode == HASK_XORV) {
		return a ^ b;
	}
	if (step->opcode == HASK_ADDV) {
		return ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops);
	}
	return ((a | tops) - (b & ~tops)) ^ (~(a ^ b) & tops);
}

static inline uint64_t shift(const struct hask_step *step, uint32_t a, uint32_t amount)
{
	uint32_t bits = 8 * step->size;
	uint64_t value = a & UINT32_MAX >> (32 - bits);

	amount &= bits - 1;
	if (step->opcode == HASK_SHR) {
		return value >> amount;
	}
	value <<= amount;
	return step->opcode == HASK_ROL ? value | value >> bits : value;
}

static inline struct outcome compute(const uint8_t *array, const struct hask_step *step)
{
	uint32_t a = word_at(array + step->a);
	uint32_t b = word_at(array + step->b) & step->b_mask;
	uint32_t operand = b | step->constant;
	struct outcome outcome = {.offset = step->result};

	switch (step->opcode) {
	case HASK_LD:
	case HASK_LUT:
		memcpy(&outcome.value, array + step->a + b * step->size, sizeof(outcome.value));
		break;
	case HASK_ST:
		memcpy(&outcome.value, array + step->a, sizeof(outcome.value));
		outcome.offset += b * step->size;
		break;
	case HASK_MOV:
		outcome.value = operand;
		break;
	case HASK_ADD:
		outcome.value = a + operand;
		break;
	case HASK_SUB:
		outcome.value = a - operand;
		break;
	case HASK_ADDV:
	case HASK_SUBV:
	case HASK_XORV:
		outcome.value = lanes(step, a, operand);
		break;
	case HASK_AND:
		outcome.value = a & operand;
		break;
	case HASK_OR:
		outcome.value = a | operand;
		break;
	case HASK_XOR:
		outcome.value = a ^ operand;
		break;
	case HASK_LOGIC:
		outcome.value = reed_muller(step->constant, a, b, word_at(array + step->c));
		break;
	case HASK_SWAP:
		outcome.value = __builtin_bswap32(a) >> (32 - 8 * step->size);
		break;
	default:
		outcome.value = shift(step, a, operand);
	}
	return outcome;
}

void hask_execute(struct hask_array *array, const struct hask_plan *plan)
{
	uint8_t *bytes = (uint8_t *)array;
	const struct hask_step *steps = plan->steps;
	struct outcome outcomes[HASK_SNPS * HASK_SLOTS];

	for (uint32_t cycle = 0; cycle < plan->cycles; cycle++) {
		uint32_t count = plan->steps_in_cycle[cycle];

		for (uint32_t i = 0; i < count; i++) {
			outcomes[i] = compute(bytes, &steps[i]);
		}
		for (uint32_t i = 0; i < count; i++) {
			put(bytes + outcomes[i].offset, outcomes[i].value, steps[i].bytes);
			if (steps[i].line_bytes > 0) {
				put(bytes + steps[i].line, outcomes[i].value, steps[i].line_bytes);
			}
		}
		steps += count;
	}
}
