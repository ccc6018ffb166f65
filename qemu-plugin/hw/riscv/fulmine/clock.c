/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "qemu/seqlock.h"
#include "qemu/timer.h"
#include "hw/core/cpu.h"
#include "hw/virtio/virtio-mmio.h"
#include "system/cpu-timers.h"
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

/* Harts that are stopped for a reset also count as idle, but do not wait. */
static bool all_harts_sleep(void)
{
    return all_cpu_threads_idle() && !first_cpu->stopped;
}

static void jump_to_next_timer(void)
{
    int64_t idle_ns = qemu_clock_deadline_ns_all(QEMU_CLOCK_VIRTUAL,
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

/*
 * The ticks are the host's time, which "-icount sleep=on" adds to the guest's.
 * Left running, they would let a busy host make the guest's timers late.
 */
static void set_ticks(const IdleSkipper *s)
{
    if (network_is_up(s)) {
        cpu_enable_ticks();
    } else {
        cpu_disable_ticks();
    }
}

static void on_run_state(void *opaque, bool running, RunState state)
{
    if (running) {
        set_ticks(opaque);
    }
}

/* What "-icount sleep=off" does, which cannot be switched at run time. */
static void on_main_loop(Notifier *notifier, void *data)
{
    IdleSkipper *s = container_of(notifier, IdleSkipper, main_loop);
    const MainLoopPoll *poll = data;

    if (poll->state == MAIN_LOOP_POLL_FILL || !runstate_is_running()) {
        return;
    }
    set_ticks(s);
    if (!network_is_up(s) && all_harts_sleep()) {
        jump_to_next_timer();
    }
}

void fulmine_clock_skip_idle_time(DeviceState *nic)
{
    IdleSkipper *s = g_new0(IdleSkipper, 1);

    s->main_loop.notify = on_main_loop;
    s->nic_bus = &VIRTIO_MMIO(nic)->bus;
    main_loop_poll_add_notifier(&s->main_loop);
    /* Ahead of handlers that take time, such as the core's after a restore. */
    qemu_add_vm_change_state_handler_prio(on_run_state, s, -1);
}
