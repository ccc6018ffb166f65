/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FULMINE_SOC_H_
#define FULMINE_SOC_H_

/* Zephyr's SiFive SPI driver divides this. The model does not time the bus. */
#define SIFIVE_PERIPHERAL_CLOCK_FREQUENCY 50000000

#endif /* FULMINE_SOC_H_ */
