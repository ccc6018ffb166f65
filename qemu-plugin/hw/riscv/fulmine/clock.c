/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "hw/virtio/virtio-mmio.h"
#include "system/cpu-timers-internal.h"
#include "system/cpus.h"
#include "system/runstate.h"
#include "clock.h"

/* Shorter sleeps cost the host more than they take. */
#define MIN_SLEEP_NS SCALE_MS

/* Time lost to a busy host is made up to this much, and the rest forgiven. */
#define MAX_CATCH_UP_NS NANOSECONDS_PER_SECOND

/* Firmware disarms its timer by setting it to the end of time. */
#define MAX_SKIP_NS (366 * 24 * 3600 * NANOSECONDS_PER_SECOND)

/*
 * QEMU's own "-icount align=on" does this too, but it prints to standard output
 * whenever the host is late, and then runs unpaced until it has caught up.
 */
void fulmine_clock_wait_for_host(void)
{
    /* The lead that counts as none. A restored snapshot brings its own. */
    static int64_t origin = INT64_MAX;
    int64_t lead = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) -
                   qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL_RT);

    origin = origin == INT64_MAX ? lead : MIN(origin, lead + MAX_CATCH_UP_NS);
    if (lead - origin >= MIN_SLEEP_NS) {
        g_usleep((lead - origin) / SCALE_US);
    }
}

typedef struct IdleSkipper {
    Notifier main_loop;
    VirtioBusState *nic_bus;
} IdleSkipper;

static bool network_is_up(const IdleSkipper *s)
{
    VirtIODevice *nic = virtio_bus_get_device(s->nic_bus);

    return nic && (nic->status & VIRTIO_CONFIG_S_DRIVER_OK);
}

/* What "-icount sleep=off" does, which cannot be switched at run time. */
static void skip_idle_time(Notifier *notifier, void *data)
{
    IdleSkipper *s = container_of(notifier, IdleSkipper, main_loop);
    const MainLoopPoll *poll = data;
    int64_t idle_ns;

    if (poll->state != MAIN_LOOP_POLL_OK || !runstate_is_running() ||
        !all_cpu_threads_idle() || network_is_up(s)) {
        return;
    }
    idle_ns = qemu_clock_deadline_ns_all(QEMU_CLOCK_VIRTUAL,
                                         ~QEMU_TIMER_ATTR_EXTERNAL);
    if (idle_ns <= 0 || idle_ns > MAX_SKIP_NS) {
        return;
    }
    seqlock_write_lock(&timers_state.vm_clock_seqlock,
                       &timers_state.vm_clock_lock);
    qatomic_set_i64(&timers_state.qemu_icount_bias,
                    timers_state.qemu_icount_bias + idle_ns);
    seqlock_write_unlock(&timers_state.vm_clock_seqlock,
                         &timers_state.vm_clock_lock);
    qemu_clock_notify(QEMU_CLOCK_VIRTUAL);
}

void fulmine_clock_skip_idle_time(DeviceState *nic)
{
    IdleSkipper *s = g_new0(IdleSkipper, 1);

    s->main_loop.notify = skip_idle_time;
    s->nic_bus = &VIRTIO_MMIO(nic)->bus;
    main_loop_poll_add_notifier(&s->main_loop);
}
