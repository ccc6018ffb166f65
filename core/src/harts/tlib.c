/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/tlib.h>

#include "core.h"

#define SP        2
#define PAGE_MASK 0xfffu

#define OPCODE_MASK        0x7f
#define OPCODE_ATOMIC      0x2f
#define FUNCTION_SHIFT     27
#define FUNCTION_LOAD_ONLY 2 /* lr */
#define FENCE_I_MASK       0x707f
#define FENCE_I            0x100f

enum operation {
	IO_READ,
	IO_WRITE,
	READ,
	WRITE,
	INSTRUCTION_FETCH,
};

/* The default model for a library costs a call at each use. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
	struct fulmine_chip *chip;
	struct fulmine_tlib tlib;
} running;

void fulmine_tlib_select(struct fulmine_chip *chip, const struct fulmine_tlib *tlib)
{
	running.chip = chip;
	running.tlib = *tlib;
	fulmine_chip_lend_registers(chip, feed_hart(chip), &tlib->registers[SP], tlib->mie);
}

__attribute__((flatten)) uint32_t fulmine_tlib_block(uint64_t pc, uint32_t count)
{
	return fulmine_chip_enter(running.chip, (uint32_t)pc, count);
}

void fulmine_tlib_translate(uint64_t pc)
{
	fulmine_chip_translate(running.chip, (uint32_t)pc);
}

static bool is_mapped(uint32_t address)
{
	FOR_EACH_DEVICE(device, running.chip) {
		if (address - device->window->base < device->window->size) {
			return true;
		}
	}
	return room_at(address) > 0 || running.tlib.is_mapped(address);
}

/* tlib has made the access, but a load has not yet changed its register. */
static __attribute__((noinline)) void check_access(uint32_t address, uint32_t width, bool stores)
{
	uint32_t last_word = (address + width - 1) & ~3u;
	uint32_t cause = stores ? MCAUSE_STORE_ACCESS : MCAUSE_LOAD_ACCESS;

	/* A fetch from nowhere looks like a load here, and tlib gives up on it afterwards. */
	if (address == *running.tlib.pc) {
		return;
	}
	/* QEMU knows a device by its page. */
	if (address % width != 0 && room_at(address) == 0 && is_mapped(address & ~PAGE_MASK)) {
		running.tlib.raise(running.tlib.cpu,
				   stores ? MCAUSE_STORE_MISALIGNED : MCAUSE_LOAD_MISALIGNED,
				   address);
	} else if (!is_mapped(address)) {
		running.tlib.raise(running.tlib.cpu, cause, address);
	} else if (last_word > address && !is_mapped(last_word)) {
		running.tlib.raise(running.tlib.cpu, cause, last_word);
	}
}

void fulmine_tlib_access(uint64_t pc, uint32_t operation, uint64_t address, uint32_t width,
			 uint64_t value)
{
	(void)value;
	if (operation == INSTRUCTION_FETCH) {
		return;
	}
	running.chip->feed.operands[FULMINE_OPERAND_SLOT(pc)] = (uint32_t)address;
	/* tlib reports every unaligned access as one to memory. */
	if (__builtin_expect(operation <= IO_WRITE || (address & (width - 1)), false)) {
		check_access((uint32_t)address, width, operation == IO_WRITE || operation == WRITE);
	}
}

void fulmine_tlib_watched_access(uint64_t pc, uint32_t operation, uint64_t address, uint32_t width,
				 uint64_t value)
{
	fulmine_tlib_access(pc, operation, address, width, value);
	running.tlib.watch_access(pc, operation, address, width, value);
}

static void check_atomic(uint32_t address, bool stores)
{
	if (address % 4 != 0) {
		running.tlib.raise(running.tlib.cpu,
				   stores ? MCAUSE_STORE_MISALIGNED : MCAUSE_LOAD_MISALIGNED,
				   address);
	}
	check_access(address, 4, stores);
}

void fulmine_tlib_opcode(uint32_t hook, uint64_t pc, uint64_t instruction)
{
	struct fulmine_operand operand;

	if (running.tlib.watch_opcode != NULL) {
		running.tlib.watch_opcode(hook, pc, instruction);
	}
	if ((instruction & FENCE_I_MASK) == FENCE_I) {
		running.tlib.forget_code();
	} else if (fulmine_chip_operand((uint32_t)instruction, &operand)) {
		uint32_t value = running.tlib.registers[operand.source] + (uint32_t)operand.offset;

		running.chip->feed.operands[FULMINE_OPERAND_SLOT(pc)] = value;
		if ((instruction & OPCODE_MASK) == OPCODE_ATOMIC) {
			check_atomic(value,
				     (uint32_t)instruction >> FUNCTION_SHIFT != FUNCTION_LOAD_ONLY);
		}
	}
}

static uint32_t register_at(uint32_t word, uint32_t shift)
{
	return running.tlib.registers[word >> shift & 31];
}

/* Returns whether it has set the pc. */
__attribute__((flatten)) int32_t fulmine_tlib_custom(uint64_t id, uint64_t instruction)
{
	uint32_t word = (uint32_t)instruction;
	int32_t rd = word >> 7 & 31;

	if (!fulmine_chip_is_dsp(word)) {
		return running.tlib.other_custom(id, instruction);
	}
	if (rd != 0) {
		running.tlib.registers[rd] = fulmine_chip_dsp(
			word, register_at(word, 15), register_at(word, 20), register_at(word, 7));
	}
	return 0;
}

void fulmine_tlib_reach(uint32_t address)
{
	running.chip->feed.operands[FULMINE_OPERAND_SLOT(*running.tlib.pc)] = address;
}
