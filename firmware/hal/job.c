/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/hal/job.h>

#include <errno.h>

int fulmine_hal_job_error(uintptr_t engine)
{
	uint32_t code = fulmine_hal_read(engine + FULMINE_JOB_ERROR);

	if (code == FULMINE_JOB_ERROR_NONE) {
		return 0;
	}
	fulmine_hal_write(engine + FULMINE_JOB_ERROR, 0);

	switch (code) {
	case FULMINE_JOB_ERROR_ADDRESS:
		return -EFAULT;
	case FULMINE_JOB_ERROR_KEY:
		return -ENOENT;
	case FULMINE_JOB_ERROR_TAG:
		return -EBADMSG;
	case FULMINE_JOB_ERROR_MODE:
		return -EPERM;
	case FULMINE_JOB_ERROR_FULL:
		return -EBUSY;
	default:
		return -EINVAL;
	}
}

int fulmine_hal_job_finish(uintptr_t engine)
{
	fulmine_hal_job_wait(engine, fulmine_hal_job_last(engine));
	return fulmine_hal_job_error(engine);
}
