/* SPDX-License-Identifier: Apache-2.0 */

/* The cycles that AES takes through PSA Crypto. No call here is Fulmine's own. */

#include <string.h>

#include <psa/crypto.h>
#include <zephyr/kernel.h>

#define LONGEST 4096

static const size_t lengths[] = {16, 64, 256, LONGEST};

static const struct {
	const char *name;
	psa_algorithm_t algorithm;
} modes[] = {
	{"ECB", PSA_ALG_ECB_NO_PADDING},
	{"CBC", PSA_ALG_CBC_NO_PADDING},
	{"CTR", PSA_ALG_CTR},
	{"CCM", PSA_ALG_CCM},
	{"GCM", PSA_ALG_GCM},
};

static uint8_t plain[LONGEST] __aligned(4);
static uint8_t sealed[LONGEST + 16] __aligned(4);
static uint8_t opened[LONGEST] __aligned(4);

/* Encrypts and decrypts, and prints the cycles of each. */
static bool round_trip(psa_key_id_t key, psa_algorithm_t algorithm, size_t length)
{
	bool aead = PSA_ALG_IS_AEAD(algorithm);
	uint8_t nonce[12];
	size_t size = 0;

	if (psa_generate_random(nonce, sizeof(nonce)) != PSA_SUCCESS) {
		return false;
	}

	/* A tick of the timer would be a fifth of the shortest call. */
	unsigned int lock = irq_lock();
	uint32_t start = csr_read(mcycle);
	psa_status_t sealing =
		aead ? psa_aead_encrypt(key, algorithm, nonce, sizeof(nonce), NULL, 0, plain,
					length, sealed, sizeof(sealed), &size)
		     : psa_cipher_encrypt(key, algorithm, plain, length, sealed, sizeof(sealed),
					  &size);
	uint32_t middle = csr_read(mcycle);
	psa_status_t opening =
		aead ? psa_aead_decrypt(key, algorithm, nonce, sizeof(nonce), NULL, 0, sealed, size,
					opened, sizeof(opened), &size)
		     : psa_cipher_decrypt(key, algorithm, sealed, size, opened, sizeof(opened),
					  &size);
	uint32_t end = csr_read(mcycle);

	irq_unlock(lock);
	printk(" %8u/%-8u", middle - start, end - middle);
	return sealing == PSA_SUCCESS && opening == PSA_SUCCESS && size == length &&
	       memcmp(opened, plain, length) == 0;
}

static bool measure(const char *name, psa_algorithm_t algorithm, size_t bits)
{
	psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
	psa_key_id_t key;

	psa_set_key_type(&attributes, PSA_KEY_TYPE_AES);
	psa_set_key_bits(&attributes, bits);
	psa_set_key_algorithm(&attributes, algorithm);
	psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_ENCRYPT | PSA_KEY_USAGE_DECRYPT);

	bool good = psa_generate_key(&attributes, &key) == PSA_SUCCESS;

	printk("%s-%zu", name, bits);
	for (size_t i = 0; i < ARRAY_SIZE(lengths) && good; i++) {
		good = round_trip(key, algorithm, lengths[i]);
	}
	printk("\n");
	psa_destroy_key(key);
	return good;
}

int main(void)
{
	bool good = psa_crypto_init() == PSA_SUCCESS &&
		    psa_generate_random(plain, sizeof(plain)) == PSA_SUCCESS;

	printk("Cycles to encrypt/decrypt 16, 64, 256 and 4096 bytes\n");
	for (size_t bits = 128; bits <= 256; bits += 64) {
		for (size_t i = 0; i < ARRAY_SIZE(modes) && good; i++) {
			good = measure(modes[i].name, modes[i].algorithm, bits);
		}
	}
	printk(good ? "Every message came back\n" : "A message was lost\n");
	return good ? 0 : 1;
}
