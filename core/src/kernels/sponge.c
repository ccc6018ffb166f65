/* SPDX-License-Identifier: Apache-2.0 */
/* The sponge engine: a keystream and a prefix MAC, as docs/reference/hwcrypt.md defines them. */
#include <fulmine/kernels.h>

#include <string.h>

#define KEY_BYTES     16
#define IV_BYTES      16
#define TAG_BYTES     16
#define MAX_RATE_BITS 128

/* Places in the state, all beyond the largest rate, so no input can reach them. */
enum {
	DOMAIN_BYTE = KEY_BYTES + IV_BYTES,
	RATE_BYTE,
	ROUNDS_BYTE,
	FRAME_BYTE = FULMINE_KECCAK_BYTES - 1
};

enum domain {
	DOMAIN_KEYSTREAM = 1,
	DOMAIN_MAC = 2
};

/* What closes a segment of the MAC's input. */
enum frame {
	FRAME_AAD = 1,
	FRAME_CIPHERTEXT = 2,
	FRAME_LAST = 4
};

bool fulmine_sponge_supports(unsigned rate_bits, unsigned rounds)
{
	const bool power_of_two = rate_bits != 0 && (rate_bits & (rate_bits - 1)) == 0;
	const bool in_threes = rounds != 0 && rounds % 3 == 0 && rounds < FULMINE_KECCAK_ROUNDS;

	return power_of_two && rate_bits <= MAX_RATE_BITS &&
	       (in_threes || rounds == FULMINE_KECCAK_ROUNDS);
}

static void next_block(const struct fulmine_sponge *sponge,
		       struct fulmine_sponge_instance *instance)
{
	fulmine_keccak_f400(instance->state, sponge->rounds);
	instance->used_bits = 0;
}

/* XORs `in` into the next 8 bits of the rate, lowest first, and returns what they held. */
static uint8_t duplex_byte(const struct fulmine_sponge *sponge,
			   struct fulmine_sponge_instance *instance, uint8_t in)
{
	const unsigned step = sponge->rate_bits < 8 ? sponge->rate_bits : 8;
	const unsigned mask = (1u << step) - 1;
	unsigned out = 0;

	for (unsigned bit = 0; bit < 8; bit += step) {
		uint8_t *rate = &instance->state[instance->used_bits / 8];

		out |= (*rate & mask) << bit;
		*rate ^= (in >> bit) & mask;
		instance->used_bits += step;
		if (instance->used_bits >= sponge->rate_bits) {
			next_block(sponge, instance);
		}
	}
	return (uint8_t)out;
}

static void start(const struct fulmine_sponge *sponge, struct fulmine_sponge_instance *instance,
		  const uint8_t key[16], const uint8_t iv[16], enum domain domain)
{
	memset(instance->state, 0, sizeof(instance->state));
	memcpy(instance->state, key, KEY_BYTES);
	memcpy(instance->state + KEY_BYTES, iv, IV_BYTES);
	instance->state[DOMAIN_BYTE] = domain;
	instance->state[RATE_BYTE] = sponge->rate_bits;
	instance->state[ROUNDS_BYTE] = sponge->rounds;
	next_block(sponge, instance);
}

static void close_segment(struct fulmine_sponge *sponge, uint8_t frame)
{
	struct fulmine_sponge_instance *mac = &sponge->mac;

	/* The padding's one bit. A block is partly used only at rates of whole bytes. */
	mac->state[mac->used_bits / 8] ^= 1;
	mac->state[FRAME_BYTE] ^= frame;
	next_block(sponge, mac);
}

static void authenticate_bytes(struct fulmine_sponge *sponge, enum frame segment,
			       const uint8_t *bytes, size_t length)
{
	if (length > 0 && sponge->segment != segment) {
		close_segment(sponge, sponge->segment);
		sponge->segment = segment;
	}
	for (size_t i = 0; i < length; i++) {
		duplex_byte(sponge, &sponge->mac, bytes[i]);
	}
}

void fulmine_sponge_init(struct fulmine_sponge *sponge, const uint8_t key[16], const uint8_t iv[16],
			 unsigned rate_bits, unsigned rounds)
{
	sponge->rate_bits = (uint8_t)rate_bits;
	sponge->rounds = (uint8_t)rounds;
	sponge->segment = FRAME_AAD;
	start(sponge, &sponge->keystream, key, iv, DOMAIN_KEYSTREAM);
	start(sponge, &sponge->mac, key, iv, DOMAIN_MAC);
}

void fulmine_sponge_absorb(struct fulmine_sponge *sponge, const uint8_t *aad, size_t length)
{
	authenticate_bytes(sponge, FRAME_AAD, aad, length);
}

void fulmine_sponge_crypt(struct fulmine_sponge *sponge, bool decrypt, bool authenticate,
			  const uint8_t *in, uint8_t *out, size_t length)
{
	if (authenticate && decrypt) {
		authenticate_bytes(sponge, FRAME_CIPHERTEXT, in, length);
	}
	for (size_t i = 0; i < length; i++) {
		out[i] = in[i] ^ duplex_byte(sponge, &sponge->keystream, 0);
	}
	if (authenticate && !decrypt) {
		authenticate_bytes(sponge, FRAME_CIPHERTEXT, out, length);
	}
}

void fulmine_sponge_tag(const struct fulmine_sponge *sponge, uint8_t tag[16])
{
	struct fulmine_sponge copy = *sponge;

	close_segment(&copy, copy.segment | FRAME_LAST);
	for (unsigned i = 0; i < TAG_BYTES; i++) {
		tag[i] = duplex_byte(&copy, &copy.mac, 0);
	}
}
