/* SPDX-License-Identifier: Apache-2.0 */

/* GPIO, and I2C and SPI against Renode's stock parts in wiring.repl. */

#include <zephyr/drivers/gpio.h>
#include <zephyr/drivers/i2c.h>
#include <zephyr/drivers/spi.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/ztest.h>

#define SI7021_ADDRESS          0x40
#define SI7021_MEASURE_HUMIDITY 0xe5

ZTEST_SUITE(buses, NULL, NULL, NULL, NULL, NULL);

ZTEST(buses, test_gpio_reads_back_an_output)
{
	const struct device *gpio = DEVICE_DT_GET(DT_NODELABEL(gpio));

	zassert_ok(gpio_pin_configure(gpio, 1, GPIO_INPUT | GPIO_OUTPUT_LOW));
	zassert_ok(gpio_pin_configure(gpio, 2, GPIO_INPUT));
	zassert_ok(gpio_pin_set(gpio, 1, 1));
	zassert_equal(gpio_pin_get(gpio, 1), 1);
	zassert_equal(gpio_pin_get(gpio, 2), 0);
	zassert_ok(gpio_pin_toggle(gpio, 1));
	zassert_equal(gpio_pin_get(gpio, 1), 0);
}

static K_SEM_DEFINE(edges, 0, K_SEM_MAX_LIMIT);

static void count_edge(const struct device *gpio, struct gpio_callback *callback, uint32_t pins)
{
	k_sem_give(&edges);
}

/* The kernel's uptime starts later, with its timer's driver. */
static uint64_t since_power_on_ms(void)
{
	return k_cyc_to_ms_floor64(k_cycle_get_64());
}

/* The run's options raise the pin at 1 s, and let it fall at 1.5 s. */
ZTEST(buses, test_gpio_interrupts_on_edges_from_outside)
{
	const struct device *gpio = DEVICE_DT_GET(DT_NODELABEL(gpio));
	static struct gpio_callback callback;

	gpio_init_callback(&callback, count_edge, BIT(3));
	zassert_ok(gpio_pin_configure(gpio, 3, GPIO_INPUT));
	zassert_ok(gpio_add_callback(gpio, &callback));
	zassert_ok(gpio_pin_interrupt_configure(gpio, 3, GPIO_INT_EDGE_BOTH));
	zassert_ok(k_sem_take(&edges, K_SECONDS(2)));
	zassert_equal(since_power_on_ms(), 1000);
	zassert_equal(gpio_pin_get(gpio, 3), 1);
	zassert_ok(k_sem_take(&edges, K_SECONDS(2)));
	zassert_equal(since_power_on_ms(), 1500);
	zassert_equal(gpio_pin_get(gpio, 3), 0);
	zassert_equal(k_sem_take(&edges, K_MSEC(100)), -EAGAIN);
}

ZTEST(buses, test_i2c)
{
	const struct device *i2c = DEVICE_DT_GET(DT_NODELABEL(i2c));
	uint8_t code[2];

	zassert_ok(
		i2c_burst_read(i2c, SI7021_ADDRESS, SI7021_MEASURE_HUMIDITY, code, sizeof(code)));

	/* The datasheet's formula, in tenths of a percent. */
	zassert_within(1250 * sys_get_be16(code) / 65536 - 60, 500, 1);
}

ZTEST(buses, test_spi)
{
	const struct device *spi = DEVICE_DT_GET(DT_NODELABEL(spi));
	const struct spi_config config = {.frequency = MHZ(1), .operation = SPI_WORD_SET(8)};
	uint8_t code[2];
	const struct spi_buf buffer = {.buf = code, .len = sizeof(code)};
	const struct spi_buf_set buffers = {.buffers = &buffer, .count = 1};

	zassert_ok(spi_read(spi, &config, &buffers));

	/* Sixteenths of a degree, above three status bits. */
	zassert_equal(sys_get_be16(code) >> 3, 25 * 16);
}
