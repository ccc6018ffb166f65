/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Register access. No HAL function locks: its caller owns the device.
 *
 * A function that ends in _at takes the device's base address, as a driver has it from devicetree.
 * Its namesake without that ending serves the chip's own device, at its FULMINE_*_BASE.
 */
#ifndef FULMINE_HAL_MMIO_H
#define FULMINE_HAL_MMIO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fulmine/regs/map.h>

/* The memory clobber keeps buffers on the right side of the access that starts or awaits a job. */
#ifdef __riscv
static inline uint32_t fulmine_hal_read(uintptr_t address)
{
	uint32_t value;

	__asm__ volatile("lw %0, %1" : "=r"(value) : "m"(*(volatile uint32_t *)address) : "memory");
	return value;
}

static inline void fulmine_hal_write(uintptr_t address, uint32_t value)
{
	__asm__ volatile("sw %z1, %0"
			 : "=m"(*(volatile uint32_t *)address)
			 : "rJ"(value)
			 : "memory");
}
#else
/* HWCRYPT and HWCE also serve as parts beside other processors. */
static inline uint32_t fulmine_hal_read(uintptr_t address)
{
	uint32_t value = *(volatile uint32_t *)address;

	__asm__ volatile("" : : : "memory");
	return value;
}

static inline void fulmine_hal_write(uintptr_t address, uint32_t value)
{
	__asm__ volatile("" : : : "memory");
	*(volatile uint32_t *)address = value;
	__asm__ volatile("" : : : "memory");
}
#endif

/* Wraps CSR instructions, since compilers disagree on whether -march must name Zicsr. */
#define FULMINE_HAL_CSR(text) ".option push\n.option arch, +zicsr\n" text "\n.option pop"

/** mstatus.MIE */
#define FULMINE_HAL_INTERRUPTS_ON 8u

/** Masks this hart's interrupts, and returns what fulmine_hal_unmask() needs. */
static inline uint32_t fulmine_hal_mask(void)
{
	uint32_t status;

	__asm__ volatile(FULMINE_HAL_CSR("csrrci %0, mstatus, 8") : "=r"(status) : : "memory");
	return status;
}

static inline void fulmine_hal_unmask(uint32_t status)
{
	__asm__ volatile(FULMINE_HAL_CSR("csrw mstatus, %0") : : "r"(status) : "memory");
}

/** Reads a pair of registers, low word first. */
static inline uint64_t fulmine_hal_read64(uintptr_t address)
{
	uint32_t low = fulmine_hal_read(address);

	return (uint64_t)fulmine_hal_read(address + 4) << 32 | low;
}

static inline bool fulmine_hal_within(const void *data, size_t length, uintptr_t base, size_t size)
{
	return (uintptr_t)data - base < size && length <= size - ((uintptr_t)data - base);
}

static inline bool fulmine_hal_in_l1(const void *data, size_t length)
{
	return fulmine_hal_within(data, length, FULMINE_L1_BASE, FULMINE_L1_SIZE);
}

static inline bool fulmine_hal_in_l2(const void *data, size_t length)
{
	return fulmine_hal_within(data, length, FULMINE_L2_BASE, FULMINE_L2_SIZE);
}

#endif /* FULMINE_HAL_MMIO_H */
