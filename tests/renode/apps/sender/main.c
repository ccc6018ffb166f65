/* SPDX-License-Identifier: Apache-2.0 */
/* Sends the ADC's first two frames of two channels, then a word, and exits with 3. */
#include <fulmine/port/sensor.h>
#include <fulmine/uplink.h>

int main(void)
{
	struct fulmine_sensor sensor;
	int16_t samples[4];

	if (fulmine_uplink_init(NULL) || fulmine_sensor_open(&sensor) ||
	    fulmine_sensor_read(samples, 2, NULL) != 2) {
		return 1;
	}
	fulmine_uplink_send(FULMINE_KIND_OPAQUE, samples, sizeof(samples));
	fulmine_uplink_send(FULMINE_KIND_OPAQUE, "done", 4);
	fulmine_uplink_close(FULMINE_UPLINK_FOREVER);
	return 3;
}
