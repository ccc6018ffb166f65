/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include "fulmine/regs/map.h"
#include "exec/address-spaces.h"
#include "hw/char/serial-mm.h"
#include "system/runstate.h"
#include "system/system.h"
#include "console.h"

#define REGISTER_SHIFT 2
#define BAUD_BASE (FULMINE_UART_HZ / 16)
#define FCR_FIFO_ENABLE 0x01
#define LSR_HOLDING_EMPTY 0x20

typedef struct Console {
    SerialState *uart;
    Notifier shutdown;
} Console;

static void send_byte(SerialState *uart, uint8_t byte)
{
    qemu_chr_fe_write_all(&uart->chr, &byte, 1);
}

/*
 * Bytes wait in the UART while the reader is slow. A firmware's last words
 * would be lost there when it exits.
 */
static void drain(Notifier *notifier, void *cause)
{
    SerialState *uart = container_of(notifier, Console, shutdown)->uart;

    if (!shutdown_caused_by_guest(*(ShutdownCause *)cause) ||
        !uart->tsr_retry) {
        return;
    }
    send_byte(uart, uart->tsr);
    if (uart->fcr & FCR_FIFO_ENABLE) {
        while (!fifo8_is_empty(&uart->xmit_fifo)) {
            send_byte(uart, fifo8_pop(&uart->xmit_fifo));
        }
    } else if (!(uart->lsr & LSR_HOLDING_EMPTY)) {
        send_byte(uart, uart->thr);
    }
}

void fulmine_console_create(hwaddr base, qemu_irq irq)
{
    Console *s = g_new0(Console, 1);
    SerialMM *port =
        serial_mm_init(get_system_memory(), base, REGISTER_SHIFT, irq,
                       BAUD_BASE, serial_hd(0), DEVICE_LITTLE_ENDIAN);

    s->uart = &port->serial;
    s->shutdown.notify = drain;
    qemu_register_shutdown_notifier(&s->shutdown);
}
