/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief Named values in the flash settings partition, written when a node is provisioned.
 *
 * Values are read in place, so the pointers stay valid and cost no RAM. A blank or damaged
 * partition has no values. docs/reference/firmware.md has the format.
 */

#ifndef FULMINE_SETTINGS_H_
#define FULMINE_SETTINGS_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FULMINE_SETTING_DEVICE         "device"         /**< text: the node's name */
#define FULMINE_SETTING_BROKER_ADDRESS "broker.address" /**< text: dotted IPv4 */
#define FULMINE_SETTING_BROKER_PORT    "broker.port"    /**< number */
#define FULMINE_SETTING_BROKER_NAME    "broker.name"    /**< text: the name in its certificate */
#define FULMINE_SETTING_CA             "tls.ca"         /**< DER certificate */
#define FULMINE_SETTING_CERTIFICATE    "tls.cert"       /**< DER certificate */

/** Returns a value and its length, or NULL. A zero byte follows the value, uncounted. */
const uint8_t *fulmine_settings_bytes(const char *name, size_t *length);

/** Returns a value as a string, or @p fallback if there is none. */
const char *fulmine_settings_text(const char *name, const char *fallback);

/** Returns a value written in decimal, or @p fallback if there is none or it is no such number. */
uint32_t fulmine_settings_number(const char *name, uint32_t fallback);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_SETTINGS_H_ */
