/* SPDX-License-Identifier: Apache-2.0 */

#define DT_DRV_COMPAT fulmine_xts_disk

#include <errno.h>
#include <string.h>

#include <zephyr/drivers/disk.h>
#include <zephyr/kernel.h>
#include <zephyr/logging/log.h>
#include <zephyr/storage/disk_access.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/sys/crc.h>

#include <fulmine/drivers/crypto.h>
#include <fulmine/drivers/disk.h>
#include <fulmine/modes.h>

LOG_MODULE_REGISTER(disk_fulmine_xts, CONFIG_DISK_LOG_LEVEL);

#define KEY_SIZE      32
#define NO_SLOT       (-1)
#define LABEL_MAGIC   "FXTS"
#define LABEL_VERSION 1

/* The start of the backing disk's last sector. Numbers are little-endian. */
struct label {
	char magic[4];
	uint32_t version;
	/* Zeros, encrypted as that sector. */
	uint8_t proof[FULMINE_MODES_BLOCK];
	uint32_t crc;
};

struct xts_disk_config {
	const char *backing;
	const struct device *crypto;
	int key_slot;
	uint32_t sector_size;
	/* Room for one sector, as a caller's plaintext must stay as it is. */
	uint8_t *sector;
};

struct xts_disk_data {
	struct disk_info info;
	struct k_mutex lock;
	/* 0 until the disk is initialized. */
	uint32_t sectors;
	uint8_t key[2 * KEY_SIZE];
	uint8_t key_length;
};

/* A session for each call leaves no key in the engine, and the pool free for others. */
static int transform(const struct device *dev, enum cipher_op op, uint32_t sector,
		     const uint8_t *in, uint8_t *out, size_t length)
{
	const struct xts_disk_config *config = dev->config;
	struct xts_disk_data *data = dev->data;
	struct cipher_ctx ctx = {.flags = CAP_SEPARATE_IO_BUFS | CAP_SYNC_OPS};
	struct cipher_pkt pkt = {
		.in_buf = (uint8_t *)in, .in_len = length, .out_buf = out, .out_buf_max = length};
	uint8_t tweak[FULMINE_XTS_TWEAK_SIZE] = {0};

	if (data->key_length > 0) {
		ctx.flags |= CAP_RAW_KEY;
		ctx.key.bit_stream = data->key;
		ctx.keylen = data->key_length;
	} else if (config->key_slot != NO_SLOT) {
		ctx.flags |= CAP_OPAQUE_KEY_HNDL;
		ctx.key.handle = FULMINE_KEY_SLOT(config->key_slot);
		ctx.keylen = KEY_SIZE;
	} else {
		return -ENOENT;
	}
	sys_put_le32(sector, tweak);

	int error = fulmine_xts_begin_session(config->crypto, &ctx, op);

	if (error == 0) {
		error = fulmine_xts_op(&ctx, &pkt, tweak);
		cipher_free_session(config->crypto, &ctx);
	}
	return error;
}

static uint32_t crc_of(const struct label *label)
{
	return sys_cpu_to_le32(crc32_ieee((const uint8_t *)label, offsetof(struct label, crc)));
}

/* Under a wrong key a file system would find noise, and by default format the disk. */
static int check_key(const struct device *dev, uint32_t last)
{
	const struct xts_disk_config *config = dev->config;
	struct label *stored = (struct label *)config->sector;
	struct label ours = {.version = sys_cpu_to_le32(LABEL_VERSION)};
	int error = transform(dev, CRYPTO_CIPHER_OP_ENCRYPT, last, ours.proof, ours.proof,
			      sizeof(ours.proof));

	memcpy(ours.magic, LABEL_MAGIC, sizeof(ours.magic));
	ours.crc = crc_of(&ours);
	if (error == 0) {
		error = disk_access_read(config->backing, config->sector, last, 1);
	}
	if (error != 0) {
		return error;
	}
	if (memcmp(stored->magic, ours.magic, sizeof(ours.magic)) == 0 &&
	    stored->crc == crc_of(stored)) {
		return stored->version != ours.version            ? -ENOTSUP
		       : memcmp(stored, &ours, sizeof(ours)) != 0 ? -EACCES
								  : 0;
	}

	/* The disk is new, or a power cut has torn the label. */
	memset(config->sector, 0, config->sector_size);
	*stored = ours;
	error = disk_access_write(config->backing, config->sector, last, 1);
	return error != 0 ? error : disk_access_ioctl(config->backing, DISK_IOCTL_CTRL_SYNC, NULL);
}

static int open_backing(const struct device *dev)
{
	const struct xts_disk_config *config = dev->config;
	struct xts_disk_data *data = dev->data;
	uint32_t size = 0;
	uint32_t count = 0;
	int error = disk_access_ioctl(config->backing, DISK_IOCTL_CTRL_INIT, NULL);

	if (error != 0) {
		return error;
	}
	disk_access_ioctl(config->backing, DISK_IOCTL_GET_SECTOR_SIZE, &size);
	disk_access_ioctl(config->backing, DISK_IOCTL_GET_SECTOR_COUNT, &count);
	error = size == config->sector_size && count > 1 ? check_key(dev, count - 1) : -EINVAL;
	if (error == 0) {
		data->sectors = count - 1;
	} else {
		disk_access_ioctl(config->backing, DISK_IOCTL_CTRL_DEINIT, NULL);
	}
	return error;
}

static struct xts_disk_data *data_of(struct disk_info *disk)
{
	return CONTAINER_OF(disk, struct xts_disk_data, info);
}

static int xts_disk_open(struct disk_info *disk)
{
	struct xts_disk_data *data = data_of(disk);

	k_mutex_lock(&data->lock, K_FOREVER);

	int error = data->sectors > 0 ? 0 : open_backing(disk->dev);

	k_mutex_unlock(&data->lock);
	if (error == -EACCES) {
		LOG_ERR("%s was written under another key, or cannot use this one", disk->name);
	} else if (error != 0) {
		LOG_ERR("%s cannot be opened (%d)", disk->name, error);
	}
	return error;
}

static int xts_disk_close(struct disk_info *disk)
{
	const struct xts_disk_config *config = disk->dev->config;
	struct xts_disk_data *data = data_of(disk);
	int error = 0;

	k_mutex_lock(&data->lock, K_FOREVER);
	if (data->sectors > 0) {
		error = disk_access_ioctl(config->backing, DISK_IOCTL_CTRL_DEINIT, NULL);
	}
	if (error == 0) {
		data->sectors = 0;
	}
	k_mutex_unlock(&data->lock);
	return error;
}

static int xts_disk_status(struct disk_info *disk)
{
	const struct xts_disk_config *config = disk->dev->config;

	return data_of(disk)->sectors > 0 ? disk_access_status(config->backing)
					  : DISK_STATUS_UNINIT;
}

static int check_range(const struct xts_disk_data *data, uint32_t first, uint32_t count)
{
	if (data->sectors == 0) {
		return -EIO;
	}
	return first <= data->sectors && count <= data->sectors - first ? 0 : -EINVAL;
}

static int xts_disk_read(struct disk_info *disk, uint8_t *buffer, uint32_t first, uint32_t count)
{
	const struct xts_disk_config *config = disk->dev->config;
	struct xts_disk_data *data = data_of(disk);

	k_mutex_lock(&data->lock, K_FOREVER);

	int error = check_range(data, first, count);

	if (error == 0) {
		error = disk_access_read(config->backing, buffer, first, count);
	}
	for (uint32_t i = 0; i < count && error == 0; i++, buffer += config->sector_size) {
		error = transform(disk->dev, CRYPTO_CIPHER_OP_DECRYPT, first + i, buffer, buffer,
				  config->sector_size);
	}
	k_mutex_unlock(&data->lock);
	return error;
}

static int xts_disk_write(struct disk_info *disk, const uint8_t *buffer, uint32_t first,
			  uint32_t count)
{
	const struct xts_disk_config *config = disk->dev->config;
	struct xts_disk_data *data = data_of(disk);

	k_mutex_lock(&data->lock, K_FOREVER);

	int error = check_range(data, first, count);

	for (uint32_t i = 0; i < count && error == 0; i++, buffer += config->sector_size) {
		error = transform(disk->dev, CRYPTO_CIPHER_OP_ENCRYPT, first + i, buffer,
				  config->sector, config->sector_size);
		if (error == 0) {
			error = disk_access_write(config->backing, config->sector, first + i, 1);
		}
	}
	k_mutex_unlock(&data->lock);
	return error;
}

static int xts_disk_ioctl(struct disk_info *disk, uint8_t command, void *result)
{
	const struct xts_disk_config *config = disk->dev->config;
	uint32_t sectors = data_of(disk)->sectors;

	switch (command) {
	case DISK_IOCTL_CTRL_INIT:
		return xts_disk_open(disk);
	case DISK_IOCTL_CTRL_DEINIT:
		return xts_disk_close(disk);
	case DISK_IOCTL_GET_SECTOR_COUNT:
		*(uint32_t *)result = sectors;
		return sectors > 0 ? 0 : -EIO;
	default:
		return disk_access_ioctl(config->backing, command, result);
	}
}

int fulmine_xts_disk_set_key(const struct device *dev, const uint8_t *key, size_t length)
{
	struct xts_disk_data *data = dev->data;

	if (key != NULL && length != KEY_SIZE && length != 2 * KEY_SIZE) {
		return -EINVAL;
	}
	k_mutex_lock(&data->lock, K_FOREVER);

	int error = data->sectors > 0 ? -EBUSY : 0;

	if (error == 0) {
		fulmine_modes_wipe(data->key, sizeof(data->key));
		data->key_length = key != NULL ? length : 0;
		if (key != NULL) {
			memcpy(data->key, key, length);
		}
	}
	k_mutex_unlock(&data->lock);
	return error;
}

static const struct disk_operations xts_disk_operations = {
	.init = xts_disk_open,
	.status = xts_disk_status,
	.read = xts_disk_read,
	.write = xts_disk_write,
	.ioctl = xts_disk_ioctl,
};

static int xts_disk_init(const struct device *dev)
{
	const struct xts_disk_config *config = dev->config;
	struct xts_disk_data *data = dev->data;

	if (!device_is_ready(config->crypto)) {
		LOG_ERR("%s is not ready", config->crypto->name);
		return -ENODEV;
	}
	k_mutex_init(&data->lock);
	data->info.dev = dev;
	return disk_access_register(&data->info);
}

#define BACKING(n)     DT_INST_PHANDLE(n, backing_disk)
#define SECTOR_SIZE(n) DT_PROP_OR(BACKING(n), sector_size, 512)

#if !defined(CONFIG_SETTINGS_NVS) && !defined(CONFIG_SETTINGS_ZMS) && !defined(CONFIG_SETTINGS_FCB)
#define HOLDS_SETTINGS(partition) 0
#elif DT_HAS_CHOSEN(zephyr_settings_partition)
#define HOLDS_SETTINGS(partition) DT_SAME_NODE(partition, DT_CHOSEN(zephyr_settings_partition))
#else
#define HOLDS_SETTINGS(partition) DT_SAME_NODE(partition, DT_NODELABEL(storage_partition))
#endif

#define XTS_DISK_DEFINE(n)                                                                         \
	IF_ENABLED(DT_NODE_HAS_PROP(BACKING(n), partition),                                        \
		   (BUILD_ASSERT(!HOLDS_SETTINGS(DT_PHANDLE(BACKING(n), partition)),               \
				 "The encrypted disk and the settings would erase each other. "    \
				 "Give each a partition of its own.");))                           \
	BUILD_ASSERT(SECTOR_SIZE(n) >= sizeof(struct label), "The sectors are too small");         \
	static uint8_t xts_disk_sector_##n[SECTOR_SIZE(n)] __aligned(4);                           \
	static const struct xts_disk_config xts_disk_config_##n = {                                \
		.backing = DT_PROP(BACKING(n), disk_name),                                         \
		.crypto = DEVICE_DT_GET(DT_INST_PHANDLE(n, crypto)),                               \
		.key_slot = DT_INST_PROP_OR(n, key_slot, NO_SLOT),                                 \
		.sector_size = SECTOR_SIZE(n),                                                     \
		.sector = xts_disk_sector_##n,                                                     \
	};                                                                                         \
	static struct xts_disk_data xts_disk_data_##n = {                                          \
		.info = {.name = DT_INST_PROP(n, disk_name), .ops = &xts_disk_operations},         \
	};                                                                                         \
	DEVICE_DT_INST_DEFINE(n, xts_disk_init, NULL, &xts_disk_data_##n, &xts_disk_config_##n,    \
			      POST_KERNEL, CONFIG_FULMINE_XTS_DISK_INIT_PRIORITY, NULL);

DT_INST_FOREACH_STATUS_OKAY(XTS_DISK_DEFINE)
