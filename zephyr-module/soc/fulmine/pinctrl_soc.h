/* SPDX-License-Identifier: Apache-2.0 */

#ifndef FULMINE_PINCTRL_SOC_H_
#define FULMINE_PINCTRL_SOC_H_

#include <stdint.h>

/* No pin is multiplexed, but Zephyr's SiFive SPI driver includes the pin control API. */
typedef uint8_t pinctrl_soc_pin_t;

#endif /* FULMINE_PINCTRL_SOC_H_ */
