/* SPDX-License-Identifier: Apache-2.0 */
/* Makes the register writes in cases.h, and prints what became of each job. */
#include <stdio.h>

#include <fulmine/hal/job.h>

struct attempt {
	uintptr_t engine;
	size_t count;
	struct {
		uint32_t offset;
		uint32_t value;
	} writes[8];
};

static const struct attempt attempts[] = {
#include "cases.h"
};

int main(void)
{
	for (size_t i = 0; i < sizeof(attempts) / sizeof(*attempts); i++) {
		const struct attempt *attempt = &attempts[i];
		uintptr_t engine = attempt->engine;
		uint32_t before = fulmine_hal_job_last(engine);

		for (size_t w = 0; w < attempt->count; w++) {
			fulmine_hal_write(engine + attempt->writes[w].offset,
					  attempt->writes[w].value);
		}
		fulmine_hal_job_wait(engine, fulmine_hal_job_last(engine));
		printf("error %u, accepted %u\n",
		       (unsigned int)fulmine_hal_read(engine + FULMINE_JOB_ERROR),
		       (unsigned int)(fulmine_hal_job_last(engine) - before));
		fulmine_hal_write(engine + FULMINE_JOB_ERROR, 0);
	}
	return 0;
}
