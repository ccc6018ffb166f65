/* SPDX-License-Identifier: Apache-2.0 */

/* Usage: puppet FRAM FLASH. Every field is an allocation of its exact size, for ASan's sake. */

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fulmine/digest.h>
#include <fulmine/regs/map.h>
#include <fulmine/settings.h>
#include <fulmine/update.h>

#include "mqtt.h"
#include "puppet.h"

#define MAX_FIELDS 64

struct call {
	size_t count;
	struct fulmine_piece fields[MAX_FIELDS];
};

static FILE *to_python;

static void read_exactly(void *data, size_t length)
{
	if (fread(data, 1, length, stdin) != length) {
		_exit(0);
	}
}

static uint32_t read_length(void)
{
	uint32_t length;

	read_exactly(&length, sizeof(length));
	return length;
}

static void write_field(const void *data, size_t length)
{
	fwrite(&(uint32_t){(uint32_t)length}, sizeof(uint32_t), 1, to_python);
	fwrite(length > 0 ? data : "", 1, length, to_python);
}

static void tell(const char *name, uint64_t number, const void *data, size_t length)
{
	fwrite(&(uint32_t){3}, sizeof(uint32_t), 1, to_python);
	write_field(name, strlen(name));
	write_field(&number, sizeof(number));
	write_field(data, length);
	fflush(to_python);
}

static bool is(const struct call *call, const char *name)
{
	return strcmp(call->fields[0].data, name) == 0;
}

static uint64_t number(const struct call *call, size_t index)
{
	return *(const uint64_t *)call->fields[index].data;
}

static void on_command(uint8_t kind, const uint8_t *body, size_t length, void *context)
{
	assert(context == &board);
	call_python("command", kind, body, length);
}

static int refuse_version(const struct fulmine_model *model, void *version)
{
	return model->version == *(const uint64_t *)version ? -EBADMSG : 0;
}

static void set_board(const struct call *call)
{
	const struct fulmine_piece *value = &call->fields[1];

	if (is(call, "keys")) {
		memcpy(&board.key_store, value->data, value->length);
	} else if (is(call, "settings")) {
		memset(board.settings, 0xff, FULMINE_PARTITION_SETTINGS_SIZE);
		memcpy(board.settings, value->data, value->length);
	} else if (is(call, "stream")) {
		board.stream = number(call, 1);
	} else if (is(call, "full_speed")) {
		board.full_speed = number(call, 1);
	} else if (is(call, "cut_power_in_flash_after")) {
		board.flash_budget = number(call, 1);
	} else {
		assert(is(call, "cut_power_after"));
		board.fram_budget = number(call, 1);
	}
}

/* Feeds each field to a new reader, and calls Python with each packet. */
static int parse_mqtt(const struct call *call)
{
	struct mqtt_reader *reader = calloc(1, sizeof(*reader));
	enum mqtt_result result = MQTT_COMPLETE;

	for (size_t i = 1; i < call->count; i++) {
		const uint8_t *bytes = call->fields[i].data;

		for (size_t left = call->fields[i].length, room;
		     left > 0 && result != MQTT_MALFORMED; left -= room, bytes += room) {
			struct mqtt_packet packet;
			uint8_t *space = mqtt_reader_space(reader, &room);

			assert(room > 0);
			room = room < left ? room : left;
			memcpy(space, bytes, room);
			result = mqtt_reader_advance(reader, room, &packet);
			if (result == MQTT_COMPLETE) {
				call_python("packet",
					    packet.type | packet.refused << 4 | packet.id << 8,
					    packet.message, packet.length);
			}
		}
	}
	free(reader);
	return result;
}

static void digest(const struct call *call)
{
	struct fulmine_hmac mac;
	uint8_t result[FULMINE_SHA256_BYTES];
	uint32_t crc = 0;

	fulmine_hmac_start(&mac, call->fields[1].data);
	for (size_t i = 2; i < call->count; i++) {
		fulmine_hmac_update(&mac, call->fields[i].data, call->fields[i].length);
		crc = fulmine_crc32(crc, call->fields[i].data, call->fields[i].length);
	}
	fulmine_hmac_finish(&mac, result);
	tell("return", crc, result, sizeof(result));
}

static int64_t run(const struct call *call)
{
	const struct fulmine_piece *first = &call->fields[1];

	if (is(call, "init")) {
		return fulmine_uplink_init(&(struct fulmine_uplink_config){
			.name = strdup(call->fields[2].data),
			.version = strdup(call->fields[3].data),
			.outbox_bytes = (uint32_t)number(call, 1),
			.on_command = on_command,
			.context = &board,
		});
	} else if (is(call, "send")) {
		return fulmine_uplink_sendv((uint8_t)number(call, 1), call->fields + 2,
					    call->count - 2);
	} else if (is(call, "poll")) {
		fulmine_uplink_poll((uint32_t)number(call, 1));
	} else if (is(call, "serve")) {
		return fulmine_uplink_serve();
	} else if (is(call, "flush")) {
		return fulmine_uplink_flush((uint32_t)number(call, 1));
	} else if (is(call, "close")) {
		return fulmine_uplink_close((uint32_t)number(call, 1));
	} else if (is(call, "use_model_unless")) {
		return fulmine_update_use_model(refuse_version, (void *)first->data);
	} else if (is(call, "provisioned")) {
		return fulmine_uplink_provisioned();
	} else if (is(call, "now_us")) {
		return (int64_t)board.now_us;
	} else if (is(call, "connected")) {
		board.transport->connected();
	} else if (is(call, "next")) {
		return (int64_t)board.transport->next();
	} else if (is(call, "received")) {
		board.transport->received((uint8_t *)first->data, first->length);
	} else if (is(call, "setting_number")) {
		return fulmine_settings_number(first->data, (uint32_t)number(call, 2));
	} else if (is(call, "mqtt")) {
		return parse_mqtt(call);
	} else {
		set_board(call);
	}
	return 0;
}

static void answer(const struct call *call)
{
	if (is(call, "read")) {
		uint8_t *piece = malloc(number(call, 2));

		board.transport->read(number(call, 1), piece, number(call, 2));
		tell("return", 0, piece, number(call, 2));
		free(piece);
	} else if (is(call, "counters")) {
		struct fulmine_uplink_counters counters = fulmine_uplink_get_counters();

		tell("return", 0, &counters, sizeof(counters));
	} else if (is(call, "setting")) {
		size_t length;
		const uint8_t *value = fulmine_settings_bytes(call->fields[1].data, &length);

		assert(value == NULL || value[length] == 0);
		tell("return", value != NULL, value, length);
	} else if (is(call, "digest")) {
		digest(call);
	} else {
		tell("return", (uint64_t)run(call), NULL, 0);
	}
}

static void serve(void)
{
	for (bool returned = false; !returned;) {
		struct call call = {.count = read_length()};

		assert(call.count <= MAX_FIELDS);
		for (size_t i = 0; i < call.count; i++) {
			size_t length = read_length();
			void *data = malloc(length);

			read_exactly(data, length);
			call.fields[i] = (struct fulmine_piece){data, length};
		}
		returned = is(&call, "return");
		if (!returned) {
			answer(&call);
		}
		for (size_t i = 0; i < call.count; i++) {
			free((void *)call.fields[i].data);
		}
	}
}

void call_python(const char *name, uint64_t value, const void *data, size_t length)
{
	tell(name, value, data, length);
	serve();
}

int main(int argc, char **argv)
{
	assert(argc == 3);

	int fram = open(argv[1], O_RDWR);

	board.fram_size = (uint32_t)lseek(fram, 0, SEEK_END);
	board.fram = mmap(NULL, board.fram_size, PROT_READ | PROT_WRITE, MAP_SHARED, fram, 0);
	board.flash = mmap(NULL, FULMINE_FLASH_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
			   open(argv[2], O_RDWR), 0);
	board.settings = calloc(1, FULMINE_PARTITION_SETTINGS_SIZE);

	/* The firmware's console joins the sanitizers' reports. */
	to_python = fdopen(dup(STDOUT_FILENO), "wb");
	dup2(STDERR_FILENO, STDOUT_FILENO);
	setvbuf(stdout, NULL, _IONBF, 0);
	serve();
}
