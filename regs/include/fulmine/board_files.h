/* SPDX-License-Identifier: Apache-2.0 */
/* The files that the launcher gives the board. Each is little-endian, and has version 1. */
#ifndef FULMINE_BOARD_FILES_H
#define FULMINE_BOARD_FILES_H

#include <stdint.h>

#define FULMINE_ADC_FILE_MAX_DESCRIPTOR 2048

/* "FADC". The descriptor follows, then frames of int32 samples, and then any gaps. */
struct __attribute__((packed)) fulmine_adc_file {
	char magic[4];
	uint16_t version;
	uint16_t channels;
	uint32_t rate_millihertz;
	uint32_t descriptor_length;
	uint64_t frames;
};

/* "FCAM". Frames of red, green and blue bytes follow. */
struct __attribute__((packed)) fulmine_camera_file {
	char magic[4];
	uint16_t version;
	uint16_t width;
	uint16_t height;
	uint16_t reserved;
	uint32_t rate_millihertz;
	uint32_t frames;
};

#define FULMINE_KEY_FILE_READABLE 1

/* "FKEY" */
struct fulmine_key_file {
	char magic[4];
	uint16_t version;
	uint16_t reserved;
	struct fulmine_key_file_slot {
		uint16_t flags;
		uint16_t length;
		uint8_t bytes[252];
	} slots[16];
};

#endif /* FULMINE_BOARD_FILES_H */
