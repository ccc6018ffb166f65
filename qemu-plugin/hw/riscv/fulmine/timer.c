/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * QEMU 10.0's ACLINT saves only mtimecmp. A restored one has lost its pending
 * timers and mtime's offset from the last reset, so both are made good here.
 */

#include "qemu/osdep.h"
#include "hw/intc/riscv_aclint.h"
#include "migration/vmstate.h"
#include "timer.h"

static int rearm(void *opaque, int version_id)
{
    RISCVAclintMTimerState *s = opaque;

    for (int i = 0; i < s->num_harts; i++) {
        s->mmio.ops->write(s, s->timecmp_base + 8 * i, s->timecmp[i], 8);
    }
    return 0;
}

/* Registered after the ACLINT and the clocks, so it is also loaded after. */
static const VMStateDescription vmstate_fulmine_timer = {
    .name = "fulmine-timer",
    .version_id = 1,
    .minimum_version_id = 1,
    .post_load = rearm,
    .fields =
        (const VMStateField[]){
            VMSTATE_UINT64(time_delta, RISCVAclintMTimerState),
            VMSTATE_END_OF_LIST(),
        },
};

void fulmine_timer_create(hwaddr clint_base, uint32_t harts, uint32_t hz)
{
    DeviceState *aclint = riscv_aclint_mtimer_create(
        clint_base + RISCV_ACLINT_SWI_SIZE, RISCV_ACLINT_DEFAULT_MTIMER_SIZE, 0,
        harts, RISCV_ACLINT_DEFAULT_MTIMECMP, RISCV_ACLINT_DEFAULT_MTIME, hz,
        true);

    vmstate_register(NULL, 0, &vmstate_fulmine_timer, aclint);
}
