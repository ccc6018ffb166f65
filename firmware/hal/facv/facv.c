/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/facv.h>

#include <errno.h>
#include <string.h>

#include <fulmine/hal/facv_rocc.h>
#include <fulmine/hal/job.h>

#define REG(name) (FULMINE_HAL_FACV_BASE + FULMINE_FACV_##name)
#define WORDS     FULMINE_HAL_FACV_BLOCK_WORDS
#define BLOCK     FULMINE_MODES_BLOCK

#define POWER(field, value) ((value) << FULMINE_FACV_POWER_##field##_SHIFT)
#define DESIGN(coupling, datapath)                                                                 \
	{                                                                                          \
		coupling, FULMINE_FACV_POWER_ON | POWER(COUPLING, coupling) |                      \
				  POWER(DATAPATH, datapath)                                        \
	}

static struct design {
	unsigned int coupling;
	uint32_t power; /* all of that register but the key's size */
} design = DESIGN(FULMINE_FACV_COUPLING_ROCC_MEM, FULMINE_FACV_DATAPATH_ROLLED);

int fulmine_hal_facv_select(unsigned int coupling, unsigned int datapath)
{
	if (coupling > FULMINE_FACV_COUPLING_MMIO ||
	    datapath > FULMINE_FACV_DATAPATH_FULLY_UNROLLED) {
		return -EINVAL;
	}
	fulmine_hal_facv_off();
	design = (struct design)DESIGN(coupling, datapath);
	return 0;
}

void fulmine_hal_facv_off(void)
{
	fulmine_hal_write(REG(POWER), 0);
}

static inline bool is_key_length(size_t length)
{
	return length % 8 == 0 && length >= 16 && length <= 32;
}

static inline void send_key_pair(bool mapped, const uint32_t *key, size_t i)
{
	if (mapped) {
		fulmine_hal_write(REG(KEY(i)), key[i]);
		fulmine_hal_write(REG(KEY(i + 1)), key[i + 1]);
	} else {
		FULMINE_FACV_RS1_RS2(SEND_KEY, key[i], key[i + 1]);
	}
}

static inline void send_key(bool mapped, const uint32_t *key, size_t length)
{
	send_key_pair(mapped, key, 0);
	send_key_pair(mapped, key, 2);
	if (length > 16) {
		send_key_pair(mapped, key, 4);
	}
	if (length > 24) {
		send_key_pair(mapped, key, 6);
	}
}

int fulmine_hal_facv_init(const uint32_t *key, size_t length)
{
	if (!is_key_length(length)) {
		return -ENOTSUP;
	}
	fulmine_hal_write(REG(POWER), design.power | POWER(KEY, (length - 16) / 8));
	send_key(design.coupling == FULMINE_FACV_COUPLING_MMIO, key, length);
	return 0;
}

static inline void await_ready(void)
{
	while (!(fulmine_hal_read(REG(STATUS)) & FULMINE_FACV_STATUS_READY)) {
	}
}

static void through_registers(bool encrypt, const uint32_t *in, uint32_t *out)
{
	await_ready();
#pragma GCC unroll 4
	for (size_t i = 0; i < WORDS; i++) {
		fulmine_hal_write(REG(MESSAGE(i)), in[i]);
	}
	fulmine_hal_write(REG(CIPHER_SEL), encrypt ? FULMINE_FACV_CIPHER_SEL_ENCRYPT : 0);
	await_ready();
#pragma GCC unroll 4
	for (size_t i = 0; i < WORDS; i++) {
		out[i] = fulmine_hal_read(REG(MESSAGE(i)));
	}
}

static void through_instructions(bool encrypt, const uint32_t *in, uint32_t *out)
{
	FULMINE_FACV_RS1(SEND_SIZE, BLOCK);
	FULMINE_FACV_RS1_RS2(SEND_MESSAGE, in[0], in[1]);
	FULMINE_FACV_RS1_RS2(SEND_MESSAGE, in[2], in[3]);
	if (encrypt) {
		FULMINE_FACV_RS1(START_ENCRYPTION, 1);
	} else {
		FULMINE_FACV_RS2(START_DECRYPTION, 1);
	}
#pragma GCC unroll 4
	for (size_t i = 0; i < WORDS; i++) {
		FULMINE_FACV_RD(READ_RESULT, out[i]);
	}
}

static inline void through_memory(bool encrypt, const void *in, void *out, size_t length)
{
	FULMINE_FACV_RS1(SEND_SIZE, length);
	if (encrypt) {
		FULMINE_FACV_RS1_RS2(SEND_ADDRESSES_EN, in, out);
	} else {
		FULMINE_FACV_RS1_RS2(SEND_ADDRESSES_DE, in, out);
	}
}

static void block_through_memory(bool encrypt, const uint32_t *in, uint32_t *out)
{
	through_memory(encrypt, in, out, BLOCK);
}

static fulmine_hal_facv_block through_hart(void)
{
	return design.coupling == FULMINE_FACV_COUPLING_MMIO ? through_registers
							     : through_instructions;
}

fulmine_hal_facv_block fulmine_hal_facv_blocks(void)
{
	return design.coupling == FULMINE_FACV_COUPLING_ROCC_MEM ? block_through_memory
								 : through_hart();
}

int fulmine_hal_facv_finish(void)
{
	uint32_t code;

	/* In the other couplings a block is done when its call returns. */
	if (design.coupling == FULMINE_FACV_COUPLING_ROCC_MEM) {
		FULMINE_FACV_RD(FINISH, code);
	}
	return fulmine_hal_job_error(FULMINE_HAL_FACV_BASE);
}

static int load(const uint8_t *key, size_t length)
{
	uint32_t words[FULMINE_FACV_KEY_COUNT];

	if (!is_key_length(length)) {
		return -ENOTSUP;
	}
	if ((uintptr_t)key % sizeof(uint32_t) == 0) {
		return fulmine_hal_facv_init((const uint32_t *)key, length);
	}

	int error = fulmine_hal_facv_init(memcpy(words, key, length), length);

	fulmine_modes_wipe(words, sizeof(words));
	return error;
}

/* The engine's own loads and stores reach less than the hart's. */
static bool in_reach(const void *in, const void *out, size_t length)
{
	bool loads = fulmine_hal_in_l2(in, length) || fulmine_hal_in_l1(in, length) ||
		     fulmine_hal_within(in, length, FULMINE_FLASH_BASE, FULMINE_FLASH_SIZE);

	return loads && (fulmine_hal_in_l2(out, length) || fulmine_hal_in_l1(out, length));
}

static void copy_through_hart(bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	fulmine_hal_facv_block run = through_hart();
	uint32_t block[WORDS];

	for (size_t at = 0; at < length; at += BLOCK) {
		run(encrypt, memcpy(block, in + at, BLOCK), block);
		memcpy(out + at, block, BLOCK);
	}
	fulmine_modes_wipe(block, sizeof(block));
}

static int ecb(void *unused, bool encrypt, const uint8_t *in, uint8_t *out, size_t length)
{
	(void)unused;
	if (length % BLOCK != 0) {
		return -EINVAL;
	}
	/* Deep sleep turns the engine off, after which its instructions would trap. */
	if (!(fulmine_hal_read(REG(POWER)) & FULMINE_FACV_POWER_ON)) {
		return -ENOENT;
	}
	if (((uintptr_t)in | (uintptr_t)out) % sizeof(uint32_t) != 0) {
		copy_through_hart(encrypt, in, out, length);
	} else if (design.coupling == FULMINE_FACV_COUPLING_ROCC_MEM && in_reach(in, out, length)) {
		for (size_t at = 0, piece = FULMINE_FACV_LIMIT_RESET; at < length; at += piece) {
			through_memory(encrypt, in + at, out + at,
				       length - at < piece ? length - at : piece);
		}
	} else {
		fulmine_hal_facv_block run = through_hart();

		for (size_t at = 0; at < length; at += BLOCK) {
			run(encrypt, (const uint32_t *)(in + at), (uint32_t *)(out + at));
		}
	}
	return fulmine_hal_facv_finish();
}

const struct fulmine_aes_engine fulmine_aes_facv = {"fac-v", load, ecb, fulmine_hal_facv_off};
