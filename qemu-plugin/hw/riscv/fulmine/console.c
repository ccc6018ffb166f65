/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "fulmine/regs/map.h"
#include "chardev/char-socket.h"
#include "exec/address-spaces.h"
#include "hw/char/serial-mm.h"
#include "system/system.h"
#include "console.h"

#define REGISTER_SHIFT 2
#define BAUD_BASE (FULMINE_UART_HZ / 16)
#define IER_DATA_RECEIVED 0x01
#define FCR_FIFO_ENABLE 0x01
#define LSR_DATA_READY 0x01

typedef struct Console {
    SerialState *uart;
    /* Keys wait here, and behind it in the socket, until firmware takes them.
     */
    Fifo8 typed;
    IOReadHandler *receive;
    Notifier paused;
} Console;

/* The UART's handlers are given the UART alone. */
static Console console;

static int room_for_keys(void *uart)
{
    return fifo8_num_free(&console.typed);
}

static void keep_keys(void *uart, const uint8_t *keys, int count)
{
    fifo8_push_all(&console.typed, keys, count);
}

static void deliver_keys(Notifier *notifier, void *harts)
{
    FulmineHarts *s = harts;
    SerialState *uart = console.uart;
    uint8_t keys[UART_FIFO_LENGTH];
    uint32_t room = uart->fcr & FCR_FIFO_ENABLE ? sizeof(keys) : 1;

    if (fifo8_is_empty(&console.typed) || (uart->lsr & LSR_DATA_READY) ||
        !s->core->takes_keys(s->chip, uart->ier & IER_DATA_RECEIVED)) {
        return;
    }
    /* Above 1, QEMU would tell of the last keys only after a while of host
     * time. */
    uart->recv_fifo_itl = 1;
    room = MIN(room, fifo8_num_used(&console.typed));
    console.receive(uart, keys, fifo8_pop_buf(&console.typed, keys, room));
    qemu_chr_fe_accept_input(&uart->chr);
}

/*
 * The host waits for a slow reader. Otherwise the firmware would, and pay for
 * it in cycles, and its last words would be lost in the UART when it exits.
 */
static void wait_for_the_reader(Chardev *backend)
{
    if (object_dynamic_cast(OBJECT(backend), TYPE_CHARDEV_SOCKET) &&
        SOCKET_CHARDEV(backend)->ioc) {
        qio_channel_set_blocking(SOCKET_CHARDEV(backend)->ioc, true, NULL);
    }
}

void fulmine_console_create(hwaddr base, qemu_irq irq, FulmineHarts *harts)
{
    Console *s = &console;
    SerialMM *port =
        serial_mm_init(get_system_memory(), base, REGISTER_SHIFT, irq,
                       BAUD_BASE, serial_hd(0), DEVICE_LITTLE_ENDIAN);

    s->uart = &port->serial;
    fifo8_create(&s->typed, 4096);
    s->receive = s->uart->chr.chr_read;
    s->uart->chr.chr_can_read = room_for_keys;
    s->uart->chr.chr_read = keep_keys;
    s->paused.notify = deliver_keys;
    notifier_list_add(&harts->paused, &s->paused);
    wait_for_the_reader(serial_hd(0));
}
