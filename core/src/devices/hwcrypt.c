/* SPDX-License-Identifier: Apache-2.0 */
#include <string.h>

#include <fulmine/regs/hwcrypt.h>
#include <fulmine/regs/job.h>
#include <fulmine/regs/power.h>

#include "constants.h"
#include "core.h"

#define DEPTH    4
#define BLOCK    FULMINE_AES_BLOCK
#define TAG_SIZE 16

#define DECRYPT  FULMINE_HWCRYPT_CONFIG_DECRYPT
#define RESUME   FULMINE_HWCRYPT_CONFIG_RESUME
#define LAST     FULMINE_HWCRYPT_CONFIG_LAST
#define AAD      FULMINE_HWCRYPT_CONFIG_AAD
#define OP       FULMINE_HWCRYPT_CONFIG_OP_MASK
#define SETTINGS (FULMINE_HWCRYPT_CONFIG_RATE_MASK | FULMINE_HWCRYPT_CONFIG_ROUNDS_MASK)

enum key_kind {
	KEY_PLAIN,
	KEY_SECRET, /* from a slot that firmware may not read */
	KEY_LOST,   /* wiped, so that a job would run under zeros */
};

/* The registers, and a job, which is a copy of them. */
struct job {
	uint32_t config;
	uint32_t src;
	uint32_t dst;
	uint32_t length;
	uint32_t tag;
	uint8_t key[2 * BLOCK];
	enum key_kind key_kind;
	uint8_t iv[BLOCK];
};

struct hwcrypt {
	struct job registers;
	struct job queue[DEPTH];
	/* The unit or message that a job may resume, as of the last job submitted. */
	struct {
		bool open;
		bool has_text;
		uint32_t config;
	} chain;
	/* Its state, as of the last job finished. */
	struct fulmine_aes_key xts_key;
	uint8_t tweak[BLOCK];
	struct fulmine_sponge sponge;
};

static uint32_t op_of(const struct job *job)
{
	return job->config & OP;
}

static bool is_aes(const struct job *job)
{
	return op_of(job) <= FULMINE_HWCRYPT_OP_ROUND;
}

static bool is_sponge(const struct job *job)
{
	return op_of(job) == FULMINE_HWCRYPT_OP_SPONGE || op_of(job) == FULMINE_HWCRYPT_OP_AEAD;
}

static bool is_chained(const struct job *job)
{
	return op_of(job) == FULMINE_HWCRYPT_OP_XTS || is_sponge(job);
}

/* Whether the job is AEAD with this bit of CONFIG. */
static bool aead_with(const struct job *job, uint32_t bit)
{
	return op_of(job) == FULMINE_HWCRYPT_OP_AEAD && (job->config & bit);
}

static uint32_t rate_bits(const struct job *job)
{
	return 1u << FIELD(job->config, FULMINE_HWCRYPT_CONFIG_RATE);
}

static uint32_t rounds(const struct job *job)
{
	return FIELD(job->config, FULMINE_HWCRYPT_CONFIG_ROUNDS);
}

static bool length_suits(const struct job *job)
{
	switch (op_of(job)) {
	case FULMINE_HWCRYPT_OP_XTS:
		return job->length >= BLOCK;
	case FULMINE_HWCRYPT_OP_PERMUTE:
		return job->length > 0 && job->length % FULMINE_KECCAK_BYTES == 0;
	case FULMINE_HWCRYPT_OP_SPONGE:
		return job->length > 0;
	case FULMINE_HWCRYPT_OP_AEAD:
		return true;
	default:
		return job->length > 0 && job->length % BLOCK == 0;
	}
}

static bool settings_suit(const struct job *job)
{
	if (op_of(job) == FULMINE_HWCRYPT_OP_PERMUTE) {
		return rounds(job) >= 1 && rounds(job) <= FULMINE_KECCAK_ROUNDS;
	}
	return is_aes(job) ||
	       (is_sponge(job) && fulmine_sponge_supports(rate_bits(job), rounds(job)));
}

static bool buffers_suit(const struct fulmine_chip *chip, const struct job *job)
{
	bool has_output = !aead_with(job, AAD);

	return (job->length == 0 ||
		(engines_reach(chip, job->src, job->length) &&
		 (!has_output || engines_reach(chip, job->dst, job->length)))) &&
	       (!aead_with(job, LAST) || engines_reach(chip, job->tag, TAG_SIZE));
}

/* One round of AES, or a few of Keccak, would give a secret key away. */
static bool key_suits(const struct job *job)
{
	if (op_of(job) == FULMINE_HWCRYPT_OP_PERMUTE ||
	    (is_chained(job) && (job->config & RESUME))) {
		return true;
	}

	bool is_weak = op_of(job) == FULMINE_HWCRYPT_OP_ROUND ||
		       (is_sponge(job) && rounds(job) < FULMINE_KECCAK_ROUNDS);

	return job->key_kind == KEY_PLAIN || (job->key_kind == KEY_SECRET && !is_weak);
}

static bool check(struct device *device, struct job *job)
{
	const struct hwcrypt *engine = device->state;
	uint32_t mode = device->chip->state->clock.power.mode;

	if (job->config & RESUME) {
		if (!engine->chain.open ||
		    ((job->config ^ engine->chain.config) & (OP | DECRYPT))) {
			return job_fail(device, FULMINE_JOB_ERROR_SEQUENCE,
					"there is nothing of this kind to resume");
		}
		if (aead_with(job, AAD) && engine->chain.has_text) {
			return job_fail(device, FULMINE_JOB_ERROR_SEQUENCE,
					"associated data must precede the text");
		}
		job->config = (job->config & ~SETTINGS) | (engine->chain.config & SETTINGS);
	}
	if (!settings_suit(job)) {
		return job_fail(device, FULMINE_JOB_ERROR_CONFIG,
				"no such operation or number of rounds");
	}
	if (mode == FULMINE_POWER_MODE_SW ||
	    (is_aes(job) && mode != FULMINE_POWER_MODE_CRY_CNN_SW)) {
		return job_fail(device, FULMINE_JOB_ERROR_MODE,
				"the operating mode does not offer this cipher");
	}
	if (!length_suits(job)) {
		return job_fail(device, FULMINE_JOB_ERROR_LENGTH,
				"the length does not suit the operation");
	}
	if (!buffers_suit(device->chip, job)) {
		return job_fail(device, FULMINE_JOB_ERROR_ADDRESS, OUT_OF_REACH(device->chip, ""));
	}
	if (!key_suits(job)) {
		return job_fail(
			device, FULMINE_JOB_ERROR_KEY,
			"the key was wiped, or is secret and the cipher has too few rounds");
	}
	return true;
}

/* Every byte is read and then written, through the same two ports. */
static uint64_t port_cycles(uint32_t bytes)
{
	return 2 * DIV_UP(bytes, HWCRYPT_PORT_BYTES);
}

static uint64_t aes_cycles(const struct job *job)
{
	bool same_banks = (job->dst / 4 - job->src / 4) % L1_BANKS == 0;
	uint64_t block =
		op_of(job) == FULMINE_HWCRYPT_OP_ROUND ? port_cycles(BLOCK) : AES_BLOCK_CYCLES;
	bool encrypts_tweak = op_of(job) == FULMINE_HWCRYPT_OP_XTS && !(job->config & RESUME);

	return DIV_UP(job->length, BLOCK) * (block + (same_banks ? AES_CONFLICT_CYCLES : 0)) +
	       (encrypts_tweak ? AES_BLOCK_CYCLES : 0);
}

/* The keystream and the MAC have an instance each, so authentication adds only its last step. */
static uint64_t keccak_cycles(const struct job *job)
{
	uint64_t permutation = DIV_UP(rounds(job), KECCAK_ROUNDS_PER_CYCLE);

	if (op_of(job) == FULMINE_HWCRYPT_OP_PERMUTE) {
		return job->length / FULMINE_KECCAK_BYTES *
		       (permutation + port_cycles(FULMINE_KECCAK_BYTES));
	}

	uint64_t calls = DIV_UP(job->length * 8, rate_bits(job)) + !(job->config & RESUME) +
			 (aead_with(job, LAST) ? DIV_UP(TAG_SIZE * 8, rate_bits(job)) : 0);

	return MAX(calls * (permutation + SPONGE_ABSORB_CYCLES), port_cycles(job->length));
}

static void claim(struct device *device, const struct job *job)
{
	races_claim(device, JOB_READS, (struct area){job->src, .length = job->length});
	if (!aead_with(job, AAD)) {
		races_claim(device, JOB_WRITES, (struct area){job->dst, .length = job->length});
	}
	if (aead_with(job, LAST)) {
		races_claim(device, job->config & DECRYPT ? JOB_READS : JOB_WRITES,
			    (struct area){job->tag, .length = TAG_SIZE});
	}
}

static void start(struct device *device)
{
	static const char *const names[] = {"ECB", "XTS", "round", "permutation", "sponge", "AEAD"};
	struct hwcrypt *engine = device->state;
	struct job job = engine->registers;

	if (!check(device, &job)) {
		return;
	}
	if (is_chained(&job)) {
		bool steals = op_of(&job) == FULMINE_HWCRYPT_OP_XTS && job.length % BLOCK != 0;

		engine->chain.open = !steals && !aead_with(&job, LAST);
		engine->chain.has_text = !aead_with(&job, AAD);
		engine->chain.config = job.config;
	}

	uint64_t cycles =
		HWCRYPT_SETUP_CYCLES + (is_aes(&job) ? aes_cycles(&job) : keccak_cycles(&job));
	double cycle_pj =
		(is_aes(&job) ? AES_PJ : KECCAK_PJ) * device->chip->state->clock.power.energy_scale;

	engine->queue[job_slot(device)] = job;
	job_submit(device, &(struct job_cost){
				   .name = names[op_of(&job)],
				   .cycles = cycles,
				   .l1_words = 2 * DIV_UP((uint64_t)job.length, 4),
				   .unit = UNIT_HWCRYPT,
				   .energy_pj = cycle_pj * (double)cycles,
			   });
	claim(device, &job);
}

static void run_aes(struct hwcrypt *engine, const struct job *job, uint8_t *data)
{
	bool decrypt = job->config & DECRYPT;
	struct fulmine_aes_key key;

	if (op_of(job) == FULMINE_HWCRYPT_OP_ROUND) {
		fulmine_aes_round(job->key, decrypt, job->config & LAST, data, data,
				  job->length / BLOCK);
	} else if (op_of(job) == FULMINE_HWCRYPT_OP_ECB) {
		fulmine_aes_expand(&key, job->key);
		fulmine_aes_ecb(&key, decrypt, data, data, job->length / BLOCK);
	} else {
		if (!(job->config & RESUME)) {
			fulmine_aes_expand(&engine->xts_key, job->key);
			fulmine_aes_expand(&key, job->key + BLOCK);
			fulmine_aes_ecb(&key, false, job->iv, engine->tweak, 1);
		}
		fulmine_xts(&engine->xts_key, decrypt, engine->tweak, data, data, job->length);
	}
}

static void run_keccak(struct hwcrypt *engine, const struct job *job, uint8_t *data)
{
	if (op_of(job) == FULMINE_HWCRYPT_OP_PERMUTE) {
		for (uint32_t at = 0; at < job->length; at += FULMINE_KECCAK_BYTES) {
			fulmine_keccak_f400(data + at, rounds(job));
		}
		return;
	}
	if (!(job->config & RESUME)) {
		fulmine_sponge_init(&engine->sponge, job->key, job->iv, rate_bits(job),
				    rounds(job));
	}
	if (aead_with(job, AAD)) {
		fulmine_sponge_absorb(&engine->sponge, data, job->length);
	} else {
		fulmine_sponge_crypt(&engine->sponge, job->config & DECRYPT,
				     op_of(job) == FULMINE_HWCRYPT_OP_AEAD, data, data,
				     job->length);
	}
}

static void hwcrypt_finish(struct device *device, uint32_t slot)
{
	struct fulmine_chip *chip = device->chip;
	struct hwcrypt *engine = device->state;
	const struct job *job = &engine->queue[slot];
	bool checks_tag = aead_with(job, LAST) && (job->config & DECRYPT);
	uint8_t expected[TAG_SIZE];
	uint8_t tag[TAG_SIZE];

	memory_read(chip, job->src, chip->scratch, job->length);
	memory_read(chip, job->tag, expected, checks_tag ? TAG_SIZE : 0);
	if (is_aes(job)) {
		run_aes(engine, job, chip->scratch);
	} else {
		run_keccak(engine, job, chip->scratch);
	}
	if (!aead_with(job, AAD)) {
		memory_write(chip, job->dst, chip->scratch, job->length);
	}
	if (aead_with(job, LAST)) {
		fulmine_sponge_tag(&engine->sponge, tag);
		if (!checks_tag) {
			memory_write(chip, job->tag, tag, TAG_SIZE);
		} else if (memcmp(tag, expected, TAG_SIZE) != 0) {
			job_fail(device, FULMINE_JOB_ERROR_TAG, NULL);
		}
	}
}

static void hwcrypt_reset(struct device *device)
{
	struct hwcrypt *engine = device->state;

	memset(engine, 0, sizeof(*engine));
	engine->registers.config = FULMINE_HWCRYPT_CONFIG_RESET;
}

static void wipe(struct device *device)
{
	hwcrypt_reset(device);
	((struct hwcrypt *)device->state)->registers.key_kind = KEY_LOST;
}

static void write_key(struct job *registers, uint32_t at, uint32_t word)
{
	/* If the rest of a secret key stayed, each of its words could be searched for alone. */
	if (registers->key_kind == KEY_SECRET) {
		memset(registers->key, 0, sizeof(registers->key));
	}
	registers->key_kind = KEY_PLAIN;
	memcpy(&registers->key[at], &word, sizeof(word));
}

static void load_key(struct device *device, uint32_t slot)
{
	struct hwcrypt *engine = device->state;
	const struct key_slot *key = slot < KEY_SLOTS ? &device->chip->keys[slot] : NULL;

	memset(engine->registers.key, 0, sizeof(engine->registers.key));
	engine->registers.key_kind = KEY_LOST;
	if (key == NULL || (key->length != BLOCK && key->length != 2 * BLOCK)) {
		job_fail(device, FULMINE_JOB_ERROR_KEY, "the slot holds no key of 16 or 32 bytes");
	} else {
		memcpy(engine->registers.key, key->bytes, key->length);
		engine->registers.key_kind = key->readable ? KEY_PLAIN : KEY_SECRET;
	}
}

/* The readable register at this offset, if there is one. */
static void *plain_register(struct job *registers, uint32_t offset)
{
	switch (offset) {
	case FULMINE_HWCRYPT_CONFIG:
		return &registers->config;
	case FULMINE_HWCRYPT_SRC:
		return &registers->src;
	case FULMINE_HWCRYPT_DST:
		return &registers->dst;
	case FULMINE_HWCRYPT_LENGTH:
		return &registers->length;
	case FULMINE_HWCRYPT_TAG:
		return &registers->tag;
	default:
		return IN_ARRAY(offset, FULMINE_HWCRYPT_IV)
			       ? &registers->iv[offset - FULMINE_HWCRYPT_IV(0)]
			       : NULL;
	}
}

static bool hwcrypt_read(struct device *device, uint32_t offset, uint32_t *value)
{
	struct hwcrypt *engine = device->state;
	const void *source = plain_register(&engine->registers, offset);

	if (source != NULL) {
		memcpy(value, source, sizeof(*value));
	}
	return source != NULL;
}

static bool hwcrypt_write(struct device *device, uint32_t offset, uint32_t value)
{
	struct job *registers = &((struct hwcrypt *)device->state)->registers;
	void *target = plain_register(registers, offset);

	if (target != NULL) {
		memcpy(target, &value, sizeof(value));
		registers->config &= OP | DECRYPT | RESUME | LAST | AAD | SETTINGS;
	} else if (IN_ARRAY(offset, FULMINE_HWCRYPT_KEY)) {
		write_key(registers, offset - FULMINE_HWCRYPT_KEY(0), value);
	} else if (offset == FULMINE_HWCRYPT_START) {
		start(device);
	} else if (offset == FULMINE_HWCRYPT_KEY_SLOT) {
		load_key(device, value);
	} else if (offset == FULMINE_HWCRYPT_CLEAR) {
		jobs_drop(device);
		wipe(device);
	} else {
		return false;
	}
	return true;
}

const struct device_type hwcrypt_device = {
	.state_size = sizeof(struct hwcrypt),
	.read = hwcrypt_read,
	.write = hwcrypt_write,
	.reset = hwcrypt_reset,
	.power_down = wipe,
	.engine = {.depth = DEPTH, .bus = BUS_ENGINE_PORTS, .finish = hwcrypt_finish},
};
