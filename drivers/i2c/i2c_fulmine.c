/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The OpenCores I2C master, polled. Zephyr's driver for the same design, `sifive,i2c0`, sends the
 * address without shifting it, so no part answers at the address in its datasheet.
 */

#define DT_DRV_COMPAT fulmine_i2c

#include <zephyr/drivers/i2c.h>
#include <zephyr/kernel.h>
#include <zephyr/logging/log.h>

LOG_MODULE_REGISTER(i2c_fulmine, CONFIG_I2C_LOG_LEVEL);

#define CONTROL 0x08
#define DATA    0x0c
#define COMMAND 0x10
#define STATUS  COMMAND

#define CONTROL_ENABLE  BIT(7)
#define COMMAND_START   BIT(7)
#define COMMAND_STOP    BIT(6)
#define COMMAND_READ    BIT(5)
#define COMMAND_WRITE   BIT(4)
#define COMMAND_NACK    BIT(3)
#define STATUS_NACK     BIT(7)
#define STATUS_TRANSFER BIT(1)

struct i2c_fulmine_config {
	uintptr_t base;
};

struct i2c_fulmine_data {
	struct k_mutex lock;
};

static uint8_t execute(uintptr_t base, uint8_t command)
{
	uint8_t status;

	sys_write8(command, base + COMMAND);
	do {
		status = sys_read8(base + STATUS);
	} while (status & STATUS_TRANSFER);
	return status;
}

static int send(uintptr_t base, uint8_t byte, uint8_t start)
{
	sys_write8(byte, base + DATA);
	return execute(base, COMMAND_WRITE | start) & STATUS_NACK ? -EIO : 0;
}

static bool continues(const struct i2c_msg *before, const struct i2c_msg *message)
{
	return !i2c_is_stop_op(before) && !(message->flags & I2C_MSG_RESTART) &&
	       i2c_is_read_op(before) == i2c_is_read_op(message);
}

static int move(uintptr_t base, const struct i2c_msg *message, uint16_t address, bool first,
		bool last)
{
	bool read = i2c_is_read_op(message);
	int error = first ? send(base, address << 1 | read, COMMAND_START) : 0;

	for (uint32_t i = 0; i < message->len && error == 0; i++) {
		if (read) {
			execute(base,
				COMMAND_READ | (last && i + 1 == message->len ? COMMAND_NACK : 0));
			message->buf[i] = sys_read8(base + DATA);
		} else {
			error = send(base, message->buf[i], 0);
		}
	}
	if (error != 0 || i2c_is_stop_op(message)) {
		execute(base, COMMAND_STOP);
	}
	return error;
}

static int i2c_fulmine_transfer(const struct device *dev, struct i2c_msg *messages, uint8_t count,
				uint16_t address)
{
	const struct i2c_fulmine_config *config = dev->config;
	struct i2c_fulmine_data *data = dev->data;
	int error = 0;

	if (address > 0x7f || (messages[0].flags & I2C_MSG_ADDR_10_BITS)) {
		LOG_ERR("%s: addresses have 7 bits", dev->name);
		return -ENOTSUP;
	}
	k_mutex_lock(&data->lock, K_FOREVER);
	for (size_t i = 0; i < count && error == 0; i++) {
		error = move(config->base, &messages[i], address,
			     i == 0 || !continues(&messages[i - 1], &messages[i]),
			     i + 1 == count || !continues(&messages[i], &messages[i + 1]));
	}
	k_mutex_unlock(&data->lock);
	if (error != 0) {
		/* A scan of the bus meets this at most addresses. */
		LOG_DBG("%s: %#x did not acknowledge", dev->name, address);
	}
	return error;
}

/* The model does not time the bus, so any speed will do. */
static int i2c_fulmine_configure(const struct device *dev, uint32_t config)
{
	return (config & I2C_MODE_CONTROLLER) && !(config & I2C_ADDR_10_BITS) ? 0 : -ENOTSUP;
}

static int i2c_fulmine_init(const struct device *dev)
{
	const struct i2c_fulmine_config *config = dev->config;
	struct i2c_fulmine_data *data = dev->data;

	k_mutex_init(&data->lock);
	sys_write8(CONTROL_ENABLE, config->base + CONTROL);
	return 0;
}

static DEVICE_API(i2c, i2c_fulmine_api) = {
	.configure = i2c_fulmine_configure,
	.transfer = i2c_fulmine_transfer,
#ifdef CONFIG_I2C_RTIO
	.iodev_submit = i2c_iodev_submit_fallback,
#endif
};

#define I2C_FULMINE_DEFINE(inst)                                                                   \
	static const struct i2c_fulmine_config config_##inst = {                                   \
		.base = DT_INST_REG_ADDR(inst),                                                    \
	};                                                                                         \
	static struct i2c_fulmine_data data_##inst;                                                \
	I2C_DEVICE_DT_INST_DEFINE(inst, i2c_fulmine_init, NULL, &data_##inst, &config_##inst,      \
				  POST_KERNEL, CONFIG_I2C_INIT_PRIORITY, &i2c_fulmine_api);

DT_INST_FOREACH_STATUS_OKAY(I2C_FULMINE_DEFINE)
