/* SPDX-License-Identifier: Apache-2.0 */

/* Reads the ADC's first two channels, and sends them to the gateway in blocks. */

#include <zephyr/drivers/adc.h>
#include <zephyr/kernel.h>

#include <fulmine/uplink.h>

#define BLOCK_FRAMES 4

static const struct device *const adc = DEVICE_DT_GET(DT_NODELABEL(adc));

int main(void)
{
	int16_t samples[BLOCK_FRAMES][2];
	const struct adc_sequence_options options = {.extra_samplings = BLOCK_FRAMES - 1};
	const struct adc_sequence sequence = {
		.options = &options,
		.channels = BIT(0) | BIT(1),
		.buffer = samples,
		.buffer_size = sizeof(samples),
		.resolution = 16,
	};
	int error = fulmine_uplink_init(NULL);

	while (error == 0 && (error = adc_read(adc, &sequence)) == 0) {
		error = fulmine_uplink_send(FULMINE_KIND_OPAQUE, samples, sizeof(samples));
	}
	if (error != -ENODATA) {
		printk("Stopped with error %d\n", error);
		return 1;
	}
	return fulmine_uplink_close(FULMINE_UPLINK_FOREVER) == 0 ? 0 : 1;
}
