/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/port/queue.h>

#include <string.h>

#include <fulmine/hal/hwcrypt.h>
#include <fulmine/hal/spi_memory.h>

#define SET(name, value) fulmine_hal_write(FULMINE_HWCRYPT_BASE + FULMINE_HWCRYPT_##name, value)

static void wait_for(uintptr_t engine)
{
	fulmine_hal_job_wait(engine, fulmine_hal_job_last(engine));
}

void fulmine_queue_constants(void *l2, const void *from, size_t length)
{
	if (fulmine_hal_within(from, length, FULMINE_FLASH_BASE, FULMINE_FLASH_SIZE)) {
		fulmine_hal_spi_memory_start(FULMINE_FLASH_DMA_BASE, FULMINE_SPI_MEMORY_OP_READ,
					     (uintptr_t)from - FULMINE_FLASH_BASE, l2, length);
	} else {
		memcpy(l2, from, length);
	}
}

void fulmine_queue_fram_read(void *l2, uint32_t offset, size_t length)
{
	fulmine_hal_spi_memory_start(FULMINE_FRAM_DMA_BASE, FULMINE_SPI_MEMORY_OP_READ, offset, l2,
				     length);
}

void fulmine_queue_fram_write(const void *l2, uint32_t offset, size_t length)
{
	fulmine_hal_spi_memory_start(FULMINE_FRAM_DMA_BASE, FULMINE_SPI_MEMORY_OP_WRITE, offset, l2,
				     length);
}

void fulmine_queue_wait_memories(void)
{
	wait_for(FULMINE_FLASH_DMA_BASE);
	wait_for(FULMINE_FRAM_DMA_BASE);
}

/* The registers keep their values, so a further unit needs only its number and address. */
void fulmine_queue_xts(const struct fulmine_units *units)
{
	uintptr_t data = (uintptr_t)units->data;

	SET(KEY_SLOT, units->key_slot);
	SET(CONFIG, FULMINE_HWCRYPT_OP_XTS | (units->decrypt ? FULMINE_HWCRYPT_CONFIG_DECRYPT : 0));
	SET(LENGTH, units->unit_bytes);
	for (size_t word = 0; word < 3; word++) {
		SET(IV(word), units->tweak[word]);
	}
	for (size_t unit = 0; unit < units->count; unit++, data += units->unit_bytes) {
		SET(IV(3), units->tweak[3] + unit);
		SET(SRC, data);
		SET(DST, data);
		SET(START, 1);
	}
}

void fulmine_queue_wait_cipher(void)
{
	wait_for(FULMINE_HWCRYPT_BASE);
}

int fulmine_queue_finish(void)
{
	static const uintptr_t engines[] = {FULMINE_HWCRYPT_BASE, FULMINE_FLASH_DMA_BASE,
					    FULMINE_FRAM_DMA_BASE, FULMINE_DMA_BASE};
	int first = 0;

	for (size_t i = 0; i < sizeof(engines) / sizeof(engines[0]); i++) {
		int error = fulmine_hal_job_finish(engines[i]);

		first = first != 0 ? first : error;
	}
	return first;
}
