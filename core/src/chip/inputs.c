/* SPDX-License-Identifier: Apache-2.0 */
/* When what comes from outside reaches the board: levels on its pins, and keys on its console. */
#include <unistd.h>

#include "core.h"

/* Firmware that takes keys by interrupt and never idles gets them after this long. */
#define LONGEST_BUSY_NS 1000000000

bool pins_open(struct fulmine_chip *chip)
{
	const char *path = chip->board.pins;

	chip->pins.file = path != NULL ? fopen(path, "rbe") : NULL;
	return path == NULL || chip->pins.file != NULL || file_error(chip, path);
}

void pins_close(struct fulmine_chip *chip)
{
	if (chip->pins.file != NULL) {
		fclose(chip->pins.file);
	}
}

void pins_look(struct fulmine_chip *chip)
{
	struct pins *pins = &chip->pins;

	if (pins->file != NULL && !pins->has_next) {
		pins->has_next =
			pread(fileno(pins->file), &pins->next, sizeof(pins->next),
			      (off_t)(pins->taken * sizeof(pins->next))) == sizeof(pins->next);
		if (pins->has_next) {
			feed_end_turn_by(chip, clock_cycle_at(chip, pins->next.at_ns));
		}
	}
}

uint64_t pins_deadline_ns(const struct fulmine_chip *chip)
{
	return chip->pins.has_next ? chip->pins.next.at_ns : FULMINE_NEVER;
}

void pins_expire(struct fulmine_chip *chip, uint64_t now_ns)
{
	struct pins *pins = &chip->pins;

	if (pins_deadline_ns(chip) <= now_ns) {
		chip->host.set_pin(chip->host.context, pins->next.pin % FULMINE_GPIO_PINS,
				   pins->next.level != 0);
		pins->taken++;
		pins->has_next = false;
		pins_look(chip);
	}
}

bool fulmine_chip_takes_keys(const struct fulmine_chip *chip, bool by_interrupt)
{
	const struct chip_state *state = chip->state;
	uint64_t now_ns = fulmine_chip_now_ns(chip);

	if (!by_interrupt) {
		return state->console.polled;
	}
	/* Its handler may put keys into a small buffer, which is surely empty once it idles. */
	return (turns_all_asleep(chip) && state->clock.now >= jobs_busy_until(chip)) ||
	       now_ns - MIN(now_ns, state->console.idled_at_ns) >= LONGEST_BUSY_NS;
}
