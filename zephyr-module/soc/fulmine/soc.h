/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FULMINE_SOC_H_
#define FULMINE_SOC_H_

/* Zephyr's SiFive SPI and I2C drivers divide this. The models do not time their buses. */
#define SIFIVE_PERIPHERAL_CLOCK_FREQUENCY 50000000

#endif /* FULMINE_SOC_H_ */
