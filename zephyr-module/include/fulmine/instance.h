/* SPDX-License-Identifier: Apache-2.0 */

/* For drivers: what each instance of DT_DRV_COMPAT repeats. */

#ifndef FULMINE_INSTANCE_H_
#define FULMINE_INSTANCE_H_

#include <zephyr/device.h>
#include <zephyr/irq.h>

/* The function that connects and enables an instance's interrupt. Its handler gets the device. */
#define FULMINE_IRQ_CONNECTOR(inst) connect_irq_##inst

#define FULMINE_IRQ_CONNECTOR_DEFINE(inst, isr)                                                    \
	static void FULMINE_IRQ_CONNECTOR(inst)(void)                                              \
	{                                                                                          \
		IRQ_CONNECT(DT_INST_IRQN(inst), DT_INST_IRQ(inst, priority), isr,                  \
			    DEVICE_DT_INST_GET(inst), 0);                                          \
		irq_enable(DT_INST_IRQN(inst));                                                    \
	}

#endif /* FULMINE_INSTANCE_H_ */
