/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/aes_engine.h>

#include <string.h>

/* On Zephyr the board's options are devices instead. */
#ifdef __ZEPHYR__
#define OPTIONS
#else
#define OPTIONS &fulmine_aes_facv, &fulmine_aes_recryptor, &fulmine_aes_hask
#endif

static const struct fulmine_aes_engine *const engines[] = {&fulmine_aes_software,
							   &fulmine_aes_cluster, OPTIONS};

const struct fulmine_aes_engine *fulmine_aes_engine(const char *name)
{
	for (size_t i = 0; i < sizeof(engines) / sizeof(engines[0]); i++) {
		if (strcmp(name, engines[i]->name) == 0) {
			return engines[i];
		}
	}
	return NULL;
}
