/* SPDX-License-Identifier: Apache-2.0 */
/* The chip's life, and the path of an access to its device. */
#include <stdlib.h>

#include <fulmine/regs/soc.h>

#include "core.h"

#define X(name, type, base, size, irq, event) {{#name, base, size, irq}, &type##_device, event},
static const struct {
	struct fulmine_window window;
	const struct device_type *type;
	uint32_t event;
} map[] = {FULMINE_DEVICES(X)};
#undef X

/* Calls an optional hook of every device. */
#define TELL_DEVICES(chip, hook)                                                                   \
	FOR_EACH_DEVICE(each, chip) {                                                              \
		if (each->type->hook != NULL) {                                                    \
			each->type->hook(each);                                                    \
		}                                                                                  \
	}

const struct fulmine_window *fulmine_chip_window(uint32_t index)
{
	return index < DEVICE_COUNT ? &map[index].window : NULL;
}

static size_t aligned(size_t size)
{
	return DIV_UP(size, sizeof(max_align_t)) * sizeof(max_align_t);
}

static bool attach_devices(struct fulmine_chip *chip)
{
	size_t offset = aligned(sizeof(struct chip_state));

	chip->state_size = offset;
	for (size_t i = 0; i < DEVICE_COUNT; i++) {
		chip->state_size += aligned(map[i].type->state_size);
	}
	chip->state = calloc(1, chip->state_size);
	if (chip->state == NULL) {
		return file_error(chip, "the chip's state");
	}
	for (size_t i = 0; i < DEVICE_COUNT; i++) {
		struct device *device = &chip->devices[i];

		*device = (struct device){
			.chip = chip,
			.type = map[i].type,
			.window = &map[i].window,
			.event = map[i].event,
			.jobs = map[i].type->engine.depth > 0 ? &chip->state->jobs[i] : NULL,
			.state = (char *)chip->state + offset,
			.input = calloc(1, MAX(map[i].type->input_size, 1)),
		};
		offset += aligned(device->type->state_size);
		if (device->input == NULL) {
			return file_error(chip, device->window->name);
		}
		if (device->type->open != NULL && !device->type->open(device)) {
			return false;
		}
	}
	return true;
}

static void release(struct fulmine_chip *chip)
{
	FOR_EACH_DEVICE(device, chip) {
		if (device->file != NULL) {
			fclose(device->file);
		}
		free(device->input);
	}
	trace_close(chip);
	board_free(&chip->board);
	free(chip->state);
	free(chip);
}

struct fulmine_chip *fulmine_chip_create(const struct fulmine_host *host, const char *board_file)
{
	struct fulmine_chip *chip = calloc(1, sizeof(*chip));

	if (chip == NULL) {
		host->log(host->context, FULMINE_LOG_HOST_ERROR, "out of memory");
		return NULL;
	}
	chip->host = *host;
	chip->armed_ns = FULMINE_NEVER;
	if (!board_read(chip, board_file) || !attach_devices(chip) || !trace_open(chip)) {
		release(chip);
		return NULL;
	}
	ledger_open(chip);
	power_reset(chip);
	return chip;
}

void fulmine_chip_destroy(struct fulmine_chip *chip)
{
	if (chip != NULL) {
		report_write(chip);
		release(chip);
	}
}

void fulmine_chip_power_on(struct fulmine_chip *chip)
{
	rom_fill(chip);
	TELL_DEVICES(chip, power_on);
	chip->state->next_reset_cause = FULMINE_SOC_CAUSE_POWER_ON;
	fulmine_chip_reset(chip);
}

void fulmine_chip_reset(struct fulmine_chip *chip)
{
	chip->hart = 0;
	ledger_reset(chip);
	power_reset(chip);
	events_reset(chip);
	jobs_reset(chip);
	TELL_DEVICES(chip, reset);
	chip->state->next_reset_cause = FULMINE_SOC_CAUSE_EXTERNAL;
	chip_signal(chip, true);
}

void fulmine_chip_resume(struct fulmine_chip *chip)
{
	TELL_DEVICES(chip, resume);
	chip_signal(chip, true);
}

void chip_power_down(struct fulmine_chip *chip)
{
	TELL_DEVICES(chip, power_down);
}

void fulmine_chip_report(struct fulmine_chip *chip)
{
	chip_now_ns(chip);
	ledger_book_sleep(chip);
	report_write(chip);
}

uint64_t chip_now_ns(struct fulmine_chip *chip)
{
	chip->state->now_ns = chip->host.now_ns(chip->host.context);
	return chip->state->now_ns;
}

void chip_exit(struct fulmine_chip *chip, uint32_t status)
{
	chip->exited = true;
	chip->exit_status = status;
	fulmine_chip_report(chip);
	chip->host.request_exit(chip->host.context, status);
}

void chip_request_reset(struct fulmine_chip *chip, uint32_t cause)
{
	chip->state->next_reset_cause = cause;
	chip->host.request_reset(chip->host.context);
}

uint64_t fulmine_chip_next_deadline(const struct fulmine_chip *chip)
{
	uint64_t next = FULMINE_NEVER;

	for (size_t i = 0; i < DEVICE_COUNT && !chip->exited; i++) {
		const struct device *device = &chip->devices[i];
		uint64_t deadline = device->jobs != NULL ? jobs_deadline(device)
				    : device->type->deadline != NULL
					    ? device->type->deadline(device)
					    : FULMINE_NEVER;

		next = MIN(next, deadline);
	}
	return next;
}

void chip_signal(struct fulmine_chip *chip, bool all)
{
	FOR_EACH_DEVICE(device, chip) {
		if (device->window->irq == 0) {
			continue;
		}

		bool level = device->jobs != NULL ? jobs_irq(device) : device->type->irq(device);

		if (all || level != device->irq_level) {
			device->irq_level = level;
			chip->host.set_irq(chip->host.context, device->window->irq, level);
		}
	}
	for (uint32_t hart = 0; hart < HARTS; hart++) {
		bool level = events_wake_line(chip, hart);

		if (all || level != chip->wake_level[hart]) {
			chip->wake_level[hart] = level;
			chip->host.set_wake(chip->host.context, hart, level);
		}
	}

	/* A timer that fires early is harmless, and arming one is dear on Renode. */
	uint64_t deadline = fulmine_chip_next_deadline(chip);

	if (all) {
		chip->armed_ns = FULMINE_NEVER;
	}
	if (deadline < chip->armed_ns) {
		chip->armed_ns = deadline;
		chip->host.arm_timer(chip->host.context, deadline);
	}
}

void fulmine_chip_advance(struct fulmine_chip *chip)
{
	uint64_t now = chip_now_ns(chip);

	FOR_EACH_DEVICE(device, chip) {
		if (chip->exited) {
			return;
		}
		if (device->jobs != NULL) {
			jobs_expire(device, now);
		} else if (device->type->deadline != NULL &&
			   device->type->deadline(device) <= now) {
			device->type->expire(device);
		}
	}
	chip->armed_ns = FULMINE_NEVER;
	chip_signal(chip, false);
}

/* Brings the hart's clock and the engines up to what it does now. False after the run's end. */
static bool catch_up(struct fulmine_chip *chip, uint32_t hart, uint64_t instructions)
{
	if (chip->exited) {
		return false;
	}
	chip->by_debugger = hart >= HARTS;
	chip->hart = chip->by_debugger ? 0 : hart;
	if (!chip->by_debugger) {
		ledger_retire(chip, instructions);
	}
	jobs_settle(chip, ledger_clock(chip));
	return !chip->exited;
}

bool fulmine_chip_execute(struct fulmine_chip *chip, uint32_t hart, uint64_t instructions,
			  uint32_t instruction, uint32_t rs1, uint32_t rs2, uint32_t *result)
{
	bool legal = !catch_up(chip, hart, instructions);

	*result = 0;
	ledger_awake(chip);
	FOR_EACH_DEVICE(device, chip) {
		if (!legal && device->type->execute != NULL) {
			legal = device->type->execute(device, instruction, rs1, rs2, result);
		}
	}
	chip_signal(chip, false);
	return legal;
}

static struct device *begin_access(struct fulmine_chip *chip, uint32_t hart, uint64_t instructions,
				   uint32_t address)
{
	if (!catch_up(chip, hart, instructions)) {
		return NULL;
	}
	FOR_EACH_DEVICE(device, chip) {
		if (address - device->window->base < device->window->size) {
			if (device != &chip->devices[DEVICE_ledger]) {
				ledger_awake(chip);
			}
			return device;
		}
	}
	return NULL;
}

uint32_t fulmine_chip_read(struct fulmine_chip *chip, uint32_t hart, uint64_t instructions,
			   uint32_t address)
{
	struct device *device = begin_access(chip, hart, instructions, address);
	uint32_t value = 0;

	if (device != NULL) {
		uint32_t offset = address - device->window->base;

		if (offset % 4 != 0 || !(jobs_read(device, offset, &value) ||
					 device->type->read(device, offset, &value))) {
			guest_error(device, "no register to read at offset %#x", offset);
		}
	}
	chip_signal(chip, false);
	return value;
}

void fulmine_chip_write(struct fulmine_chip *chip, uint32_t hart, uint64_t instructions,
			uint32_t address, uint32_t value)
{
	struct device *device = begin_access(chip, hart, instructions, address);

	if (device != NULL) {
		uint32_t offset = address - device->window->base;

		if (offset % 4 != 0 || !(jobs_write(device, offset, value) ||
					 (device->type->write != NULL &&
					  device->type->write(device, offset, value)))) {
			guest_error(device, "no register to write at offset %#x", offset);
		}
	}
	chip_signal(chip, false);
}
