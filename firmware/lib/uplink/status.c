/* SPDX-License-Identifier: Apache-2.0 */

#include "status.h"

#include <stdio.h>

#include <fulmine/port/board.h>
#include <fulmine/port/transport.h>

#include "../update/target.h"

#define VERSION 1

/* The longest entry of a region, and the two braces that follow the last. */
#define REGION_BYTES (31 + sizeof(",\"\":18446744073709.551}}"))

/* The longest text of the totals, which are read after the regions so that they cover them. */
#define TOTALS_BYTES 112u

/* Statuses that follow each other closely would show the power of their own sending. */
#define SHORTEST_MEAN_US 10000000u

static void put_versions(struct fulmine_json *json)
{
	struct fulmine_image_version image;
	char text[sizeof("255.255.65535+4294967295")] = "";

	if (fulmine_update_image_version(&image)) {
		snprintf(text, sizeof(text), "%u.%u.%u+%u", image.major, image.minor,
			 image.revision, (unsigned int)image.build);
	}
	fulmine_json_text(json, "image_version", text);
	fulmine_json_number(json, "model_version", fulmine_update_model_state().running_version);
}

static void put_regions(struct fulmine_json *json)
{
	struct fulmine_board_region region;

	fulmine_json_nest(json, "regions_uj");
	for (uint32_t i = 0; json->length + REGION_BYTES + TOTALS_BYTES <= sizeof(json->bytes) &&
			     fulmine_board_region(i, &region);
	     i++) {
		fulmine_json_decimal(json, region.name, region.energy_pj / 1000);
	}
	fulmine_json_end(json);
}

static void put_totals(struct fulmine_json *json)
{
	static struct fulmine_board_cost since;
	static uint64_t power_uw = UINT64_MAX;
	struct fulmine_board_cost now = fulmine_board_cost();

	if (since.elapsed_us == 0) {
		since = now;
	} else if (now.elapsed_us - since.elapsed_us >= SHORTEST_MEAN_US) {
		uint64_t span_us = now.elapsed_us - since.elapsed_us;

		power_uw = (now.energy_pj - since.energy_pj + span_us / 2) / span_us;
		since = now;
	}
	fulmine_json_decimal(json, "modelled_s", now.elapsed_us / 1000);
	fulmine_json_decimal(json, "energy_uj", now.energy_pj / 1000);
	if (power_uw != UINT64_MAX) {
		fulmine_json_decimal(json, "power_mw", power_uw);
	}
}

void fulmine_status_format(struct fulmine_json *json, const struct fulmine_uplink_config *config,
			   const struct fulmine_outbox_state *previous)
{
	const struct fulmine_outbox_state *outbox = fulmine_outbox_state();

	fulmine_json_begin(json, VERSION);
	fulmine_json_text(json, "os", fulmine_transport_os());
	fulmine_json_text(json, "emulator", fulmine_board_emulator());
	fulmine_json_text(json, "name", config->name);
	fulmine_json_text(json, "version", config->version);
	put_versions(json);
	fulmine_json_literal(json, "full_speed", fulmine_board_full_speed() ? "true" : "false");
	if (previous->stream_frames > 0) {
		fulmine_json_id(json, "previous_stream", previous->stream);
	} else {
		fulmine_json_literal(json, "previous_stream", "null");
	}
	fulmine_json_number(json, "previous_frames", previous->stream_frames);
	fulmine_json_number(json, "previous_us", previous->stream_us);
	fulmine_json_number(json, "lost", outbox->lost);
	fulmine_json_number(json, "pending", outbox->frames);
	fulmine_json_number(json, "command_counter", outbox->command_counter);
	fulmine_json_number(json, "max_downlink", FULMINE_DOWNLINK_MAX_PAYLOAD);
	fulmine_json_literal(json, "takes_commands", config->on_command != NULL ? "true" : "false");
	put_regions(json);
	put_totals(json);
	fulmine_json_end(json);
}
