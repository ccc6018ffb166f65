/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Reads files from stdin, each after its length as a word, and prints a line on each: the
 * word "refused", or the kind, the version and the "DATA" sections in hex.
 */

#include <stdio.h>
#include <stdlib.h>

#include <fulmine/model.h>

static void list(const struct fulmine_model *model)
{
	const uint8_t *data;
	size_t length;

	printf("%u %u", model->kind, model->version);
	for (uint32_t n = 0; (data = fulmine_model_section(model, "DATA", n, &length)); n++) {
		printf(" =");
		for (size_t i = 0; i < length; i++) {
			printf("%02x", data[i]);
		}
	}
	printf("\n");
}

int main(void)
{
	uint32_t size;

	while (fread(&size, sizeof(size), 1, stdin) == 1) {
		/* Exactly as large as the file, so that the sanitizer sees any read past it. */
		uint8_t *file = malloc(size);
		struct fulmine_model model;

		if (fread(file, 1, size, stdin) != size) {
			abort();
		}
		if (fulmine_model_open(&model, file, size) == 0) {
			list(&model);
		} else {
			printf("refused\n");
		}
		free(file);
	}
	return 0;
}
