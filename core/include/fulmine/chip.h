/* SPDX-License-Identifier: Apache-2.0 */
/*
 * The chip as an emulator sees it. The emulator executes instructions, and owns the memories, the
 * interrupt controller, the UART and the network. Everything else is behind this interface, and so
 * is time: <fulmine/feed.h> says how the harts are run.
 *
 * A chip is not thread-safe, and a callback must not call back into it.
 */
#ifndef FULMINE_CHIP_H
#define FULMINE_CHIP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** In place of a hart: a monitor, debugger or test. It acts as hart 0. */
#define FULMINE_NO_HART UINT32_MAX

/** The end of time. */
#define FULMINE_NEVER UINT64_MAX

enum fulmine_log_level {
	FULMINE_LOG_GUEST_ERROR, /* the firmware misused a device */
	FULMINE_LOG_NOTICE,     /* something that a user should hear of, such as a watchdog reset */
	FULMINE_LOG_HOST_ERROR, /* a file could not be read or written */
};

/** A hart's own interrupt lines, by their bits in mip. */
enum fulmine_line {
	FULMINE_LINE_WAKE = 3,
	FULMINE_LINE_TIMER = 7,
};

/** What the emulator gives the chip. Every member is required. */
struct fulmine_host {
	void *context;
	/** The range always lies within one of L1, L2, the crypto SRAM, the ROM and the flash. */
	void (*read)(void *context, uint32_t address, void *data, uint32_t length);
	/** As read. It must reach the ROM and the flash, and discard translated code. */
	void (*write)(void *context, uint32_t address, const void *data, uint32_t length);
	/** A source of the interrupt controller changed its level. */
	void (*set_irq)(void *context, uint32_t source, bool level);
	void (*set_line)(void *context, uint32_t hart, enum fulmine_line line, bool level);
	/** Whether mip and mie have a bit in common, which ends the hart's wfi. */
	bool (*is_interrupted)(void *context, uint32_t hart);
	void (*log)(void *context, enum fulmine_log_level level, const char *message);
	/** Reset the machine soon, and the chip with it. Memories keep their contents. */
	void (*request_reset)(void *context);
	/** End the run. The status is the firmware's, 0 to 255; the report is already written. */
	void (*request_exit)(void *context, uint32_t status);
	/** Something outside drives this GPIO pin from now on, also through a reset. */
	void (*set_pin)(void *context, uint32_t pin, bool level);
};

/** A range of 32-bit registers that the emulator forwards to the chip. */
struct fulmine_window {
	const char *name;
	uint32_t base;
	uint32_t size;
	uint32_t irq; /* its source at the interrupt controller, or 0 */
};

struct fulmine_chip;

/** The window with this index, from 0, or NULL after the last. */
const struct fulmine_window *fulmine_chip_window(uint32_t index);

/**
 * Make a chip from a board file (docs/reference/architecture.md), or a blank one from NULL. Of the
 * host, only log is called, which gives the reason when NULL is returned.
 */
struct fulmine_chip *fulmine_chip_create(const struct fulmine_host *host, const char *board_file);

/** Fill the ROM and the flash window, and reset. Call it once, unless a snapshot is loaded. */
void fulmine_chip_power_on(struct fulmine_chip *chip);

/** Reset the devices and draw a new stream. Flash, FRAM, the ledger and sensor inputs carry on. */
void fulmine_chip_reset(struct fulmine_chip *chip);

/** Write the report and free the chip. Of the host, only log is called. */
void fulmine_chip_destroy(struct fulmine_chip *chip);

/** The ledger as JSON. Like snprintf(), it returns the length that the whole text needs. */
size_t fulmine_chip_ledger(struct fulmine_chip *chip, char *text, size_t size);

/** A word access. In a hart's turn, the address must be among its operands by now. */
uint32_t fulmine_chip_read(struct fulmine_chip *chip, uint32_t hart, uint32_t address);
void fulmine_chip_write(struct fulmine_chip *chip, uint32_t hart, uint32_t address, uint32_t value);

/**
 * A hart ends its block with a custom instruction that is not for DSP, given the values of the
 * registers that its fields rs1 and rs2 name. Returns false if it is illegal. Otherwise `result`
 * is for rd, if the instruction has bit 14 set, which is RoCC's xd.
 */
bool fulmine_chip_execute(struct fulmine_chip *chip, uint32_t hart, uint32_t instruction,
			  uint32_t rs1, uint32_t rs2, uint32_t *result);

/** The numbers of the CSRs that the chip keeps, from index 0, or 0 after the last. */
uint32_t fulmine_chip_counter(uint32_t index);

/** A hart ends its block with an access to one of those, or a debugger looks at it. */
uint32_t fulmine_chip_read_counter(struct fulmine_chip *chip, uint32_t hart, uint32_t csr);
void fulmine_chip_write_counter(struct fulmine_chip *chip, uint32_t hart, uint32_t csr,
				uint32_t value);

/** The size of a snapshot, which is taken between turns. It includes the FRAM. */
size_t fulmine_chip_state_size(const struct fulmine_chip *chip);
void fulmine_chip_save(const struct fulmine_chip *chip, void *state);

/**
 * Restore a snapshot, or return false if it is damaged or from another build of the core.
 * Draws a new stream and new entropy. Of the host, only log is called.
 */
bool fulmine_chip_load(struct fulmine_chip *chip, const void *state, size_t size);

/**
 * After fulmine_chip_load(), once the emulator's memories are back: drive every line, and
 * rewrite the flash and FRAM files to match the snapshot.
 */
void fulmine_chip_resume(struct fulmine_chip *chip);

#endif /* FULMINE_CHIP_H */
