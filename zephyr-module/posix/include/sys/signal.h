/* SPDX-License-Identifier: Apache-2.0 */

/* Debian's picolibc 1.8 has a struct sigevent without the members that Zephyr's timers use. */

#ifndef FULMINE_POSIX_SYS_SIGNAL_H_
#define FULMINE_POSIX_SYS_SIGNAL_H_

#define sigevent picolibc_sigevent
#include_next <sys/signal.h>
#undef sigevent

#ifdef SIGEV_THREAD
struct sigevent {
	int sigev_notify;
	int sigev_signo;
	union sigval sigev_value;
	void (*sigev_notify_function)(union sigval value);
	struct pthread_attr *sigev_notify_attributes;
};
#endif

#endif /* FULMINE_POSIX_SYS_SIGNAL_H_ */
