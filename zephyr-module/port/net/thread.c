/* SPDX-License-Identifier: Apache-2.0 */

/* The thread that serves the uplink. It sleeps until the socket, a caller or a time-out needs it.
 */

#include <errno.h>

#include <zephyr/kernel.h>
#include <zephyr/zvfs/eventfd.h>

#include <fulmine/port/transport.h>
#include <fulmine/uplink.h>

#include "thread.h"

static K_THREAD_STACK_DEFINE(stack, CONFIG_FULMINE_UPLINK_THREAD_STACK_SIZE);
/* Without CONFIG_THREAD_NAME, a profile calls a thread by its variable. */
static struct k_thread fulmine_uplink;

static K_MUTEX_DEFINE(lock);
static K_CONDVAR_DEFINE(served);

/* The thread holds this in the place of the lock while it sleeps. */
static K_MUTEX_DEFINE(watching);

static int doorbell = -1;
static bool rung;

static void serve(void *unused1, void *unused2, void *unused3)
{
	k_mutex_lock(&lock, K_FOREVER);
	for (;;) {
		struct zsock_pollfd watched[] = {{.fd = doorbell, .events = ZSOCK_POLLIN},
						 {.fd = -1}};
		zvfs_eventfd_t rings;

		rung = false;
		(void)zvfs_eventfd_read(doorbell, &rings);

		int timeout_ms = fulmine_session_watch(&watched[1], fulmine_uplink_serve());

		k_condvar_broadcast(&served);
		k_mutex_lock(&watching, K_FOREVER);
		k_mutex_unlock(&lock);
		k_yield();
		(void)zsock_poll(watched, ARRAY_SIZE(watched), timeout_ms);
		k_mutex_unlock(&watching);
		k_mutex_lock(&lock, K_FOREVER);
	}
}

int fulmine_thread_start(void)
{
	if (doorbell >= 0) {
		return 0;
	}
	doorbell = zvfs_eventfd(0, ZVFS_EFD_NONBLOCK);
	if (doorbell < 0) {
		return -EIO;
	}
	k_thread_create(&fulmine_uplink, stack, K_THREAD_STACK_SIZEOF(stack), serve, NULL, NULL,
			NULL, CONFIG_FULMINE_UPLINK_THREAD_PRIORITY, 0, K_NO_WAIT);
	k_thread_name_set(&fulmine_uplink, "fulmine_uplink");
#ifdef CONFIG_TIMESLICE_PER_THREAD
	/* A thread that cut in would find a part of L1 lent out. A round is short, and then yields.
	 */
	if (CONFIG_FULMINE_UPLINK_THREAD_PRIORITY >= 0) {
		k_thread_time_slice_set(&fulmine_uplink, k_ms_to_ticks_ceil32(MSEC_PER_SEC), NULL,
					NULL);
	}
#endif
	return 0;
}

void fulmine_thread_recall(void)
{
	if (fulmine_transport_is_served_elsewhere()) {
		fulmine_transport_wake();
		k_mutex_lock(&watching, K_FOREVER);
		k_mutex_unlock(&watching);
	}
}

void fulmine_transport_lock(void)
{
	k_mutex_lock(&lock, K_FOREVER);
}

void fulmine_transport_unlock(void)
{
	k_mutex_unlock(&lock);
	/* At full speed the caller may never sleep. */
	if (rung) {
		k_yield();
	}
}

bool fulmine_transport_is_served_elsewhere(void)
{
	return k_current_get() != &fulmine_uplink;
}

void fulmine_transport_wake(void)
{
	if (doorbell >= 0) {
		rung = true;
		(void)zvfs_eventfd_write(doorbell, 1);
	}
}

void fulmine_transport_wait(uint32_t timeout_ms)
{
	(void)k_condvar_wait(&served, &lock,
			     timeout_ms == FULMINE_UPLINK_FOREVER ? K_FOREVER : K_MSEC(timeout_ms));
}
