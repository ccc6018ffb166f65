/* SPDX-License-Identifier: Apache-2.0 */
/* The chip object, and what its devices share. Nothing here is visible outside the library. */
#ifndef CORE_CORE_H
#define CORE_CORE_H

#include <stdio.h>
#include <string.h>

#include <fulmine/feed.h>
#include <fulmine/kernels.h>
#include <fulmine/regs/devices.h>
#include <fulmine/regs/map.h>

#pragma GCC visibility push(hidden)

#define HARTS     4
#define FRAM_SIZE (2u << 20)

#define ARRAY_SIZE(array)   (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b)           ((a) < (b) ? (a) : (b))
#define MAX(a, b)           ((a) > (b) ? (a) : (b))
#define DIV_UP(a, b)        (((a) + (b)-1) / (b))
#define FIELD(word, name)   (((word)&name##_MASK) >> name##_SHIFT)
#define PRINTF_LIKE(format) __attribute__((__format__(printf, format, format + 1)))

/* Whether `offset` is in the register array `name`, and its index there. */
#define IN_ARRAY(offset, name)    ((offset)-name(0) < 4 * name##_COUNT)
#define ARRAY_INDEX(offset, name) (((offset)-name(0)) / 4)

#define X(name, ...) DEVICE_##name,
enum device_index {
	FULMINE_DEVICES(X) DEVICE_COUNT
};
#undef X

/* The layers, from the bottom. Each calls only those before it; devices stand beside the harts. */
/* clang-format off */
#include "board_file.h"
#include "time/clock.h"
#include "time/payers.h"
#include "time/history.h"
#include "time/trace.h"
#include "time/ledger.h"
#include "profile/symbols.h"
#include "profile/profile.h"
#include "jobs/events.h"
#include "jobs/jobs.h"
#include "jobs/banks.h"
#include "harts/harts.h"
#include "faults/faults.h"
#include "chip/chip.h"
/* clang-format on */

struct device;

/* A kind of device. Only `read` is required. */
struct device_type {
	/* The state is plain data, which snapshots copy. It starts zeroed. */
	size_t state_size;
	/* Room for what the device read from its file, which is no part of a snapshot. */
	size_t input_size;
	/* These return false if there is no such register. */
	bool (*read)(struct device *device, uint32_t offset, uint32_t *value);
	bool (*write)(struct device *device, uint32_t offset, uint32_t value);
	/* For a coprocessor. Returns false if the custom instruction is not one of its own. */
	bool (*execute)(struct device *device, uint32_t instruction, uint32_t rs1, uint32_t rs2,
			uint32_t *result);
	/* Reads the device's files, when the chip is made; false after logging why not. */
	bool (*open)(struct device *device);
	void (*power_on)(struct device *device);
	void (*reset)(struct device *device);
	/* The cluster has lost its supply. */
	void (*power_down)(struct device *device);
	/* A snapshot was loaded, and the emulator's memories are back. */
	void (*resume)(struct device *device);
	/* For a device with a timer of its own: when it expires in nanoseconds, and what then. */
	uint64_t (*deadline)(const struct device *device);
	void (*expire)(struct device *device, uint64_t now_ns);
	/* The level of the interrupt, for a device without jobs. */
	bool (*irq)(const struct device *device);
	struct engine_type engine;
};

struct device {
	struct fulmine_chip *chip;
	const struct device_type *type;
	const struct fulmine_window *window;
	uint32_t event;
	bool irq_level;
	struct jobs *jobs; /* if it is an engine */
	void *state;
	void *input;
	FILE *file; /* closed with the chip */
};

#define X(name, type, ...) extern const struct device_type type##_device;
FULMINE_DEVICES(X)
#undef X

#define KEY_SLOTS 16

struct key_slot {
	bool readable;
	uint8_t length;
	uint8_t bytes[252];
};

/* The state that is no one device's. The devices' states follow it in the same allocation. */
struct chip_state {
	struct clock clock;
	struct ledger ledger;
	struct profile profile;
	struct events events;
	struct jobs jobs[DEVICE_COUNT];
	uint64_t bus_free[BUS_COUNT];
	struct banks banks;
	struct hart harts[HARTS];
	struct turn turn;
	struct faults faults;
	struct console console;
	uint32_t next_reset_cause;
	uint8_t fram[FRAM_SIZE];
};

/* Nothing happens on a chip that does not go on, until it is reset. */
enum run {
	RUN_GOES_ON,
	RUN_AWAITS_RESET,
	RUN_EXITED,
};

struct fulmine_chip {
	struct feed feed;
	struct fulmine_host host;
	struct pace pace;
	struct pins pins;
	struct board board;
	struct trace trace;
	struct symbols symbols;
	struct key_slot keys[KEY_SLOTS];
	struct device devices[DEVICE_COUNT];
	struct chip_state *state;
	size_t state_size;
	uint32_t hart;         /* the one whose turn it is, or whose access is being served */
	bool by_debugger;      /* no hart made that access, and `hart` is 0 */
	uint32_t lines[HARTS]; /* their levels, as in mip */
	struct registers_lent registers[HARTS];
	enum run run;
	bool end_announced;
	uint32_t exit_status;
	/* The board file's key of the file whose failure ended the run, and its errno. */
	struct {
		const char *file;
		int error;
	} failure;
	uint64_t flash_operations;
	/* What the firmware has said of its frames in this run, if `told`. */
	struct {
		bool told;
		uint64_t sent, lost, waiting;
	} outbox;
	uint32_t guest_errors;
	/* Set if the chip only houses one engine, as a part of another platform: chip/part.c. */
	struct {
		struct device *engine;
		bool (*is_memory)(void *context, uint32_t address, uint32_t length);
	} part;
	/* Room for what the uDMA moves, and for the ten buffers of a part's job and a margin. */
	uint8_t scratch[MAX(FULMINE_L2_SIZE, 11 * FULMINE_L1_SIZE)];
};

#define FOR_EACH_DEVICE(each, chip)                                                                \
	for (struct device *each = (chip)->devices; each < (chip)->devices + DEVICE_COUNT; each++)

/* log.c */
PRINTF_LIKE(3)
void chip_log(struct fulmine_chip *chip, enum fulmine_log_level level, const char *format, ...);
PRINTF_LIKE(2) void guest_error(struct device *device, const char *format, ...);
/* Logs errno for the file, and returns false. */
bool file_error(struct fulmine_chip *chip, const char *path);
/* Ends the run, whose firmware would otherwise go on without data that it trusts in. */
void file_failure(struct fulmine_chip *chip, const char *key, const char *path);

/* text.c */
/* Puts a question mark for each byte that is no part of a printable character in UTF-8. */
void text_clean(char *text);
/* Prints clean text as a JSON string. */
void text_print(FILE *out, const char *text);

/* What must differ after a snapshot is loaded: devices/soc.c and devices/entropy.c */
void soc_draw_stream(struct device *device);
void entropy_reseed(struct device *device);
/* Random bytes from the host, up to 256. */
void host_random(void *data, size_t length);

/* A device asks for these, and the chip tells the host when the device has returned. */
static inline void request_exit(struct fulmine_chip *chip, uint32_t status)
{
	chip->run = RUN_EXITED;
	chip->exit_status = status;
}

static inline void request_reset(struct fulmine_chip *chip, uint32_t cause)
{
	chip->run = RUN_AWAITS_RESET;
	chip->state->next_reset_cause = cause;
}

/* Calls an optional hook of every device. */
#define TELL_DEVICES(chip, hook)                                                                   \
	FOR_EACH_DEVICE(each, chip) {                                                              \
		if (each->type->hook != NULL) {                                                    \
			each->type->hook(each);                                                    \
		}                                                                                  \
	}

static inline bool within(uint32_t address, uint64_t length, uint32_t base, uint32_t size)
{
	return address - base < size && length <= size - (address - base);
}

static inline bool in_l1(uint32_t address, uint64_t length)
{
	return within(address, length, FULMINE_L1_BASE, FULMINE_L1_SIZE);
}

static inline bool in_l2(uint32_t address, uint64_t length)
{
	return within(address, length, FULMINE_L2_BASE, FULMINE_L2_SIZE);
}

/* Whether HWCRYPT and HWCE can work on this buffer. */
static inline bool engines_reach(const struct fulmine_chip *chip, uint32_t address, uint64_t length)
{
	if (chip->part.engine == NULL) {
		return in_l1(address, length);
	}
	return length <= FULMINE_L1_SIZE && address + length - 1 <= UINT32_MAX &&
	       chip->part.is_memory(chip->host.context, address, (uint32_t)length);
}

/* The reason for FULMINE_JOB_ERROR_ADDRESS, which ends with the literal `rest`. */
#define OUT_OF_REACH(chip, rest)                                                                   \
	((chip)->part.engine == NULL ? "buffers must lie in L1" rest                               \
				     : "buffers must have 64 kB at most, and lie in memory" rest)

/* The bytes from this address to the end of its memory, or 0 where there is none. */
static inline uint32_t room_at(uint32_t address)
{
	static const uint32_t memories[][2] = {
		{FULMINE_FLASH_BASE, FULMINE_FLASH_SIZE},
		{FULMINE_L2_BASE, FULMINE_L2_SIZE},
		{FULMINE_L1_BASE, FULMINE_L1_SIZE},
		{FULMINE_ROM_BASE, FULMINE_ROM_SIZE},
		{FULMINE_CRYPTO_SRAM_BASE, FULMINE_CRYPTO_SRAM_SIZE},
	};

	for (size_t i = 0; i < ARRAY_SIZE(memories); i++) {
		if (address - memories[i][0] < memories[i][1]) {
			return memories[i][0] + memories[i][1] - address;
		}
	}
	return 0;
}

/* The caller has checked the range. */
static inline void memory_read(struct fulmine_chip *chip, uint32_t address, void *data,
			       uint32_t length)
{
	if (length > 0) {
		chip->host.read(chip->host.context, address, data, length);
	}
}

static inline void memory_write(struct fulmine_chip *chip, uint32_t address, const void *data,
				uint32_t length)
{
	if (length > 0) {
		chip->host.write(chip->host.context, address, data, length);
	}
}

/* Guest memory and the board's files are copied to and from integers as they are. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host must be little-endian");

#pragma GCC visibility pop

#endif /* CORE_CORE_H */
