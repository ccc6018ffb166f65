/* SPDX-License-Identifier: Apache-2.0 */

#include <errno.h>
#include <string.h>

#include <fulmine/modes.h>

void fulmine_modes_wipe(void *secret, size_t length)
{
	static void *(*const volatile set)(void *, int, size_t) = memset;

	if (length > 0) {
		set(secret, 0, length);
	}
}

int fulmine_modes_settle_tag(bool encrypt, const struct fulmine_aead *aead, const uint8_t *tag,
			     uint8_t *out, size_t length)
{
	uint8_t difference = 0;

	if (encrypt) {
		memcpy(aead->tag, tag, aead->tag_length);
		return 0;
	}
	for (size_t i = 0; i < aead->tag_length; i++) {
		difference |= aead->tag[i] ^ tag[i];
	}
	if (difference != 0) {
		fulmine_modes_wipe(out, length);
		return -EBADMSG;
	}
	return 0;
}
