/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * @brief The model container: typed sections, read in place from flash. See
 * docs/reference/models.md.
 */

#ifndef FULMINE_MODEL_H_
#define FULMINE_MODEL_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The application that a model is for. */
enum fulmine_model_kind {
	FULMINE_MODEL_EEG = 1,
	FULMINE_MODEL_FACE = 2,
	FULMINE_MODEL_NETWORK = 3,
};

/** A checked model. It points into the caller's bytes, which must stay as they are. */
struct fulmine_model {
	const uint8_t *bytes;
	uint32_t size;
	uint32_t sections;
	uint32_t version; /**< rises with each update of the model */
	uint16_t kind;    /**< an enum fulmine_model_kind, or a later one */
};

/**
 * Checks the model at the start of @p bytes: its checksum, and that every section lies inside it.
 *
 * Any bytes are safe. After a failure, @p model has no sections and is of kind 0.
 *
 * @param bytes Aligned to 4 bytes, such as the start of the flash's models partition.
 * @param capacity How many bytes may be read.
 * @retval 0 The model is whole.
 * @retval -ENOENT There is no model, as in blank flash.
 * @retval -ENOTSUP The container's format is not this release's.
 * @retval -EBADMSG The model is damaged or cut short.
 */
int fulmine_model_open(struct fulmine_model *model, const void *bytes, size_t capacity);

/**
 * Finds a section. It starts a multiple of 16 bytes into the model; its content is unchecked.
 *
 * @param type Four letters.
 * @param index Which of the sections of that type, from 0.
 * @param[out] length Its bytes, or 0 if there is none.
 * @return Its data, or NULL.
 */
const void *fulmine_model_section(const struct fulmine_model *model, const char *type,
				  uint32_t index, size_t *length);

#ifdef __cplusplus
}
#endif

#endif /* FULMINE_MODEL_H_ */
