/* SPDX-License-Identifier: Apache-2.0 */
#include <math.h>
#include <string.h>

#include <fulmine/regs/job.h>

#include "core.h"

#define IRQ_BITS                                                                                   \
	(FULMINE_JOB_IRQ_STATUS_ONE | FULMINE_JOB_IRQ_STATUS_ALL | FULMINE_JOB_IRQ_STATUS_ERROR)

/* A job that interrupts nobody may be this late in emulator time, so that many share one timer. */
#define QUIET_SLACK_NS 1000000

#define TIMES(jobs, number) ((jobs)->times[(number) % JOB_HISTORY])

static uint32_t pending(const struct jobs *jobs)
{
	return jobs->submitted - jobs->done;
}

static bool is_paced(const struct device *device)
{
	return device->type->engine.paced;
}

static void announce(struct device *device, uint64_t cycle)
{
	struct jobs *jobs = device->jobs;

	jobs->irq_status |=
		FULMINE_JOB_IRQ_STATUS_ONE | (pending(jobs) == 0 ? FULMINE_JOB_IRQ_STATUS_ALL : 0);
	events_raise(device->chip, device->event, (1u << HARTS) - 1, cycle);
}

static void finish_first(struct device *device)
{
	const struct engine_type *engine = &device->type->engine;
	uint32_t number = ++device->jobs->done;

	engine->finish(device, number % engine->depth);
	announce(device, TIMES(device->jobs, number).end);
}

void jobs_settle(struct fulmine_chip *chip, uint64_t cycle)
{
	while (!chip->exited) {
		struct device *first = NULL;
		uint64_t first_end = 0;

		FOR_EACH_DEVICE(each, chip) {
			if (each->jobs == NULL || pending(each->jobs) == 0 || is_paced(each)) {
				continue;
			}

			uint64_t end = TIMES(each->jobs, each->jobs->done + 1).end;

			if (end <= cycle && (first == NULL || end < first_end)) {
				first = each;
				first_end = end;
			}
		}
		if (first == NULL) {
			return;
		}
		finish_first(first);
	}
}

static void stall_until(struct fulmine_chip *chip, uint64_t cycle)
{
	jobs_settle(chip, cycle);
	ledger_stall_until(chip, cycle);
}

static void wait_for(struct device *device, uint32_t number)
{
	struct fulmine_chip *chip = device->chip;
	struct jobs *jobs = device->jobs;
	uint32_t age = jobs->submitted - number;

	if ((int32_t)age < 0) {
		guest_error(device, "job %u has not been submitted", number);
	} else if (age >= JOB_HISTORY) {
		/* It ended before a later job could be submitted. */
	} else if (!is_paced(device)) {
		stall_until(chip, TIMES(jobs, number).end);
	} else if (age >= pending(jobs) && chip->hart == 0) {
		ledger_idle(chip, TIMES(jobs, number).end_s - chip->state->ledger.total.seconds);
	}
}

uint32_t job_slot(struct device *device)
{
	uint32_t depth = device->type->engine.depth;
	uint32_t number = device->jobs->submitted + 1;

	/* Also if that job is done already: emulator time may have run ahead of the hart's clock.
	 */
	if (!is_paced(device)) {
		wait_for(device, number - depth);
	}
	return number % depth;
}

void job_submit(struct device *device, const struct job_cost *cost)
{
	struct fulmine_chip *chip = device->chip;
	uint64_t *bus_free = &chip->state->bus_free[device->type->engine.bus];
	uint64_t clock = ledger_clock(chip);
	uint64_t start = MAX(clock + cost->latency, *bus_free);
	uint64_t end = start + cost->cycles;
	double delay_ns = (double)(end - clock) * 1e9 / chip->state->power.hertz;
	uint32_t number = ++device->jobs->submitted;

	*bus_free = end;
	TIMES(device->jobs, number).end = end;
	TIMES(device->jobs, number).deadline_ns = chip_now_ns(chip) + (uint64_t)ceil(delay_ns);
	ledger_spend(chip, cost->unit, cost->energy_pj);
	trace_job(device, cost->name, start, end);
}

bool jobs_full(const struct device *device)
{
	return pending(device->jobs) >= device->type->engine.depth;
}

void job_submit_paced(struct device *device, double end_s, uint64_t deadline_ns)
{
	uint32_t number = ++device->jobs->submitted;

	TIMES(device->jobs, number).end_s = end_s;
	TIMES(device->jobs, number).deadline_ns = device->chip->board.full_speed ? 0 : deadline_ns;
	jobs_expire(device, chip_now_ns(device->chip));
}

bool job_fail(struct device *device, uint32_t error, const char *reason)
{
	struct jobs *jobs = device->jobs;

	if (jobs->error == FULMINE_JOB_ERROR_NONE) {
		jobs->error = error;
	}
	jobs->irq_status |= FULMINE_JOB_IRQ_STATUS_ERROR;
	if (reason != NULL) {
		guest_error(device, "%s", reason);
	}
	return false;
}

void jobs_drop(struct device *device)
{
	struct jobs *jobs = device->jobs;

	while (pending(jobs) > 0) {
		jobs->done++;
		announce(device, TIMES(jobs, jobs->done).end);
	}
}

void jobs_hurry(struct device *device)
{
	if (pending(device->jobs) > 0 && !is_paced(device)) {
		jobs_settle(device->chip, TIMES(device->jobs, device->jobs->done + 1).end);
	}
}

void jobs_drain_cluster(struct fulmine_chip *chip)
{
	uint64_t end = 0;

	for (size_t bus = 0; bus < BUS_SPI; bus++) {
		end = MAX(end, chip->state->bus_free[bus]);
	}
	stall_until(chip, end);
}

static void rescale(uint64_t *cycle, uint64_t now, double factor)
{
	if (*cycle > now) {
		*cycle = now + (uint64_t)llround((double)(*cycle - now) * factor);
	}
}

void jobs_rescale(struct fulmine_chip *chip, double factor)
{
	uint64_t now = ledger_clock(chip);

	for (size_t bus = BUS_SPI; bus < BUS_COUNT; bus++) {
		rescale(&chip->state->bus_free[bus], now, factor);
	}
	for (size_t device = 0; device < DEVICE_COUNT; device++) {
		for (size_t i = 0; i < JOB_HISTORY; i++) {
			rescale(&chip->state->jobs[device].times[i].end, now, factor);
		}
	}
}

void jobs_reset(struct fulmine_chip *chip)
{
	memset(chip->state->jobs, 0, sizeof(chip->state->jobs));
	memset(chip->state->bus_free, 0, sizeof(chip->state->bus_free));
}

void jobs_observe(struct device *device)
{
	if (!is_paced(device) && !ledger_suspended(device->chip)) {
		stall_until(device->chip, TIMES(device->jobs, device->jobs->done).end);
	}
}

bool jobs_read(struct device *device, uint32_t offset, uint32_t *value)
{
	const struct jobs *jobs = device->jobs;

	if (jobs == NULL) {
		return false;
	}
	switch (offset) {
	case FULMINE_JOB_STATUS:
		jobs_observe(device);
		*value = pending(jobs) | (jobs_full(device) ? FULMINE_JOB_STATUS_FULL : 0);
		return true;
	case FULMINE_JOB_SUBMITTED:
		*value = jobs->submitted;
		return true;
	case FULMINE_JOB_DONE:
		jobs_observe(device);
		*value = jobs->done;
		return true;
	case FULMINE_JOB_IRQ_ENABLE:
		*value = jobs->irq_enable;
		return true;
	case FULMINE_JOB_IRQ_STATUS:
		*value = jobs->irq_status;
		return true;
	case FULMINE_JOB_ERROR:
		*value = jobs->error;
		return true;
	default:
		return false;
	}
}

bool jobs_write(struct device *device, uint32_t offset, uint32_t value)
{
	struct jobs *jobs = device->jobs;

	if (jobs == NULL) {
		return false;
	}
	switch (offset) {
	case FULMINE_JOB_WAIT:
		wait_for(device, value);
		return true;
	case FULMINE_JOB_IRQ_ENABLE:
		jobs->irq_enable = value & IRQ_BITS;
		return true;
	case FULMINE_JOB_IRQ_STATUS:
		jobs->irq_status &= ~value;
		return true;
	case FULMINE_JOB_ERROR:
		jobs->error = FULMINE_JOB_ERROR_NONE;
		return true;
	default:
		return false;
	}
}

bool jobs_irq(const struct device *device)
{
	return (device->jobs->irq_status & device->jobs->irq_enable) != 0;
}

uint64_t jobs_deadline(const struct device *device)
{
	const struct jobs *jobs = device->jobs;
	bool quiet = jobs->irq_enable == 0 && !is_paced(device);

	if (pending(jobs) == 0) {
		return FULMINE_NEVER;
	}
	return TIMES(jobs, jobs->done + 1).deadline_ns + (quiet ? QUIET_SLACK_NS : 0);
}

void jobs_expire(struct device *device, uint64_t now_ns)
{
	const struct jobs *jobs = device->jobs;

	while (pending(jobs) > 0 && TIMES(jobs, jobs->done + 1).deadline_ns <= now_ns &&
	       !device->chip->exited) {
		if (is_paced(device)) {
			finish_first(device);
		} else {
			jobs_hurry(device);
		}
	}
}
