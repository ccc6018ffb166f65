/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/iov.h"
#include "qemu/timer.h"
#include "qom/object_interfaces.h"
#include "net/filter.h"
#include "net/net.h"
#include "traffic.h"

#define TYPE_FULMINE_TRAFFIC "fulmine-traffic"
OBJECT_DECLARE_SIMPLE_TYPE(FulmineTraffic, FULMINE_TRAFFIC)

typedef struct Frame {
    int64_t host_ns;
    bool leaves;
    size_t length;
    uint8_t bytes[];
} Frame;

struct FulmineTraffic {
    NetFilterState parent_obj;

    /* A hart may be running when a frame passes, so it waits here. */
    GQueue frames;
    Notifier paused;
};

static ssize_t observe(NetFilterState *nf, NetClientState *sender,
                       unsigned flags, const struct iovec *iov, int iovcnt,
                       NetPacketSent *sent_cb)
{
    size_t length = iov_size(iov, iovcnt);
    Frame *frame = g_malloc(sizeof(*frame) + length);

    frame->host_ns = qemu_clock_get_ns(QEMU_CLOCK_REALTIME);
    frame->leaves = sender != nf->netdev;
    frame->length = iov_to_buf(iov, iovcnt, 0, frame->bytes, length);
    g_queue_push_tail(&FULMINE_TRAFFIC(nf)->frames, frame);
    return 0;
}

static void tell_core(Notifier *notifier, void *harts)
{
    FulmineTraffic *traffic = container_of(notifier, FulmineTraffic, paused);
    FulmineHarts *s = harts;

    while (!g_queue_is_empty(&traffic->frames)) {
        g_autofree Frame *frame = g_queue_pop_head(&traffic->frames);

        s->core->traffic(s->chip, frame->host_ns, frame->leaves, frame->bytes,
                         frame->length);
    }
}

void fulmine_traffic_watch(FulmineHarts *harts)
{
    NetClientState *back_end;

    QTAILQ_FOREACH(back_end, &net_clients, next)
    {
        if (back_end->is_netdev) {
            Object *filter = object_new_with_props(
                TYPE_FULMINE_TRAFFIC, OBJECT(harts), back_end->name,
                &error_fatal, "netdev", back_end->name, NULL);
            Notifier *paused = &FULMINE_TRAFFIC(filter)->paused;

            paused->notify = tell_core;
            notifier_list_add(&harts->paused, paused);
        }
    }
}

static void traffic_class_init(ObjectClass *klass, void *data)
{
    NETFILTER_CLASS(klass)->receive_iov = observe;
}

static const TypeInfo traffic_types[] = {
    {
        .name = TYPE_FULMINE_TRAFFIC,
        .parent = TYPE_NETFILTER,
        .instance_size = sizeof(FulmineTraffic),
        .class_init = traffic_class_init,
    },
};

DEFINE_TYPES(traffic_types)
