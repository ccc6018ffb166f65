/* SPDX-License-Identifier: Apache-2.0 */
/* A chip that houses one engine for another platform. No hart runs; hart 0's clock keeps the time.
 */
#include <fulmine/part.h>

#include "core.h"

/* The platform finds the engine's interrupt in the status, and has no use for the other lines. */
static void ignore_irq(void *context, uint32_t source, bool level)
{
	(void)context;
	(void)source;
	(void)level;
}

static void ignore_line(void *context, uint32_t hart, enum fulmine_line line, bool level)
{
	(void)line;
	ignore_irq(context, hart, level);
}

struct fulmine_chip *fulmine_part_create(const struct fulmine_part_host *host, const char *name)
{
	bool is_hwcrypt = strcmp(name, "hwcrypt") == 0;

	if (!is_hwcrypt && strcmp(name, "hwce") != 0) {
		host->log(host->context, FULMINE_LOG_HOST_ERROR, "only hwcrypt and hwce are parts");
		return NULL;
	}

	const struct fulmine_host housing = {
		.context = host->context,
		.read = host->read,
		.write = host->write,
		.log = host->log,
		.set_irq = ignore_irq,
		.set_line = ignore_line,
	};
	struct fulmine_chip *chip = fulmine_chip_create(&housing, NULL);

	if (chip != NULL) {
		chip->part.engine = &chip->devices[is_hwcrypt ? DEVICE_hwcrypt : DEVICE_hwce];
		chip->part.is_memory = host->is_memory;
		/* The detector needs to see the processor's loads and stores. */
		chip->board.allow_races = true;
		fulmine_chip_reset(chip);
	}
	return chip;
}

/* A wait that the platform has not charged leaves the part ahead, until the platform catches up. */
static uint64_t catch_up(struct fulmine_chip *chip, uint64_t now_ns)
{
	struct clock *clock = &chip->state->clock;

	clock->now = MAX(clock->now, clock_cycle_at(chip, now_ns));
	turns_bring_up(chip, 0, clock->now);
	jobs_settle(chip, clock_cycle(chip));
	return clock_ns(chip);
}

static void tell(struct fulmine_chip *chip, uint64_t began_ns, struct fulmine_part_status *status)
{
	*status = (struct fulmine_part_status){
		.stall_ns = clock_ns(chip) - began_ns,
		.deadline_ns = clock_ns_at(chip, jobs_deadline(chip)),
		.irq = jobs_irq(chip->part.engine),
	};
}

/* The chip's other devices lie beyond the window, and are not the platform's to use. */
static bool in_window(struct device *engine, uint32_t offset)
{
	if (offset >= engine->window->size) {
		guest_error(engine, "no register at offset %#x", offset);
		return false;
	}
	return true;
}

void fulmine_part_advance(struct fulmine_chip *part, uint64_t now_ns,
			  struct fulmine_part_status *status)
{
	tell(part, catch_up(part, now_ns), status);
}

uint32_t fulmine_part_read(struct fulmine_chip *part, uint64_t now_ns, uint32_t offset,
			   struct fulmine_part_status *status)
{
	struct device *engine = part->part.engine;
	uint64_t began_ns = catch_up(part, now_ns);
	uint32_t value = 0;

	if (in_window(engine, offset)) {
		value = fulmine_chip_read(part, FULMINE_NO_HART, engine->window->base + offset);
	}
	tell(part, began_ns, status);
	return value;
}

void fulmine_part_write(struct fulmine_chip *part, uint64_t now_ns, uint32_t offset, uint32_t value,
			struct fulmine_part_status *status)
{
	struct device *engine = part->part.engine;
	uint64_t began_ns = catch_up(part, now_ns);

	if (in_window(engine, offset)) {
		fulmine_chip_write(part, FULMINE_NO_HART, engine->window->base + offset, value);
	}
	tell(part, began_ns, status);
}
