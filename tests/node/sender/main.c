/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Sends numbered payloads and says which were accepted. Settings: `sizes`, a list of lengths that
 * is gone through `rounds` times; `pause_ms` after each frame; `linger_ms` before the end, and
 * `give_up_ms` for the end.
 */

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <fulmine/port/board.h>
#include <fulmine/settings.h>
#include <fulmine/uplink.h>

#define PATTERN_BYTES 8191

static uint8_t pattern[PATTERN_BYTES];

static void note_heap(void)
{
	static uint32_t connections;

	if (fulmine_uplink_get_counters().connections != connections) {
		connections = fulmine_uplink_get_counters().connections;
		printf("heap used=%zu extent=%zu\n", mallinfo().uordblks, mallinfo().arena);
	}
}

static void pause_for(uint32_t duration_ms)
{
	fulmine_uplink_poll(duration_ms);
	note_heap();
}

/* The number, then the pattern again and again, cut to `length` bytes. */
static int send_numbered(uint32_t number, size_t length)
{
	struct fulmine_piece pieces[2 + FULMINE_UPLINK_MAX_PAYLOAD / PATTERN_BYTES];
	size_t count = 0;

	for (; length > 0; length -= pieces[count++].length) {
		struct fulmine_piece whole = {pattern, sizeof(pattern)};

		pieces[count] =
			count == 0 ? (struct fulmine_piece){&number, sizeof(number)} : whole;
		pieces[count].length =
			length < pieces[count].length ? length : pieces[count].length;
	}
	return fulmine_uplink_sendv(FULMINE_KIND_OPAQUE, pieces, count);
}

int main(void)
{
	const char *sizes = fulmine_settings_text("sizes", "");
	uint32_t rounds = fulmine_settings_number("rounds", 1);
	uint32_t pause_ms = fulmine_settings_number("pause_ms", 0);
	uint32_t give_up_ms = fulmine_settings_number("give_up_ms", FULMINE_UPLINK_FOREVER);
	uint32_t number = 0;

	for (int i = 0; i < PATTERN_BYTES; i++) {
		pattern[i] = (uint8_t)(i * i >> 5);
	}
	if (fulmine_uplink_init(&(struct fulmine_uplink_config){.name = "sender"}) != 0) {
		return 1;
	}
	for (uint32_t round = 0; round < rounds; round++) {
		for (char *next = (char *)sizes; *next != '\0'; number++) {
			size_t length = strtoul(next, &next, 10);

			if (send_numbered(number, length) == 0) {
				printf("accepted %016llx %lu %zu.\n", fulmine_board_stream(),
				       number, length);
			}
			pause_for(pause_ms);
		}
	}
	while (give_up_ms == FULMINE_UPLINK_FOREVER && fulmine_uplink_flush(5) != 0) {
		note_heap();
	}
	pause_for(fulmine_settings_number("linger_ms", 0));
	return fulmine_uplink_close(give_up_ms) == 0 ? 0 : 2;
}
