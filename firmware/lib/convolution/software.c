/* SPDX-License-Identifier: Apache-2.0 */
#include <fulmine/convolution.h>

#define MAX_TAPS 25

/* 25 products of 16-bit weights can leave 32 bits. Narrower ones cannot, and are much cheaper. */
#define DEFINE_LINE(name, sum_type, size)                                                          \
	static void name(const int16_t *x, size_t stride, const int16_t *taps, unsigned int qf,    \
			 int16_t *y, size_t width)                                                 \
	{                                                                                          \
		sum_type half = ((sum_type)1 << qf) >> 1;                                          \
                                                                                                   \
		for (size_t column = 0; column < width; column++) {                                \
			sum_type sum = half;                                                       \
                                                                                                   \
			_Pragma("GCC unroll 25") for (size_t tap = 0; tap < size * size; tap++)    \
			{                                                                          \
				sum += taps[tap] * x[tap / size * stride + tap % size + column];   \
			}                                                                          \
			sum = y[column] + (sum >> qf);                                             \
			y[column] = sum < INT16_MIN   ? INT16_MIN                                  \
				    : sum > INT16_MAX ? INT16_MAX                                  \
						      : sum;                                       \
		}                                                                                  \
	}

DEFINE_LINE(narrow_3x3, int32_t, 3)
DEFINE_LINE(narrow_5x5, int32_t, 5)
DEFINE_LINE(wide_3x3, int64_t, 3)
DEFINE_LINE(wide_5x5, int64_t, 5)

/* From these shifts on, every sum of that width rounds to 0. */
#define NARROW_MAX_QF 30u
#define WIDE_MAX_QF   62u

static void unpack(const struct fulmine_convolution *layer, size_t output, size_t input,
		   int16_t *taps)
{
	unsigned int bits = layer->weight_bits;
	size_t lanes = 16 / bits;
	size_t count = layer->size * layer->size;
	const uint16_t *words = layer->weights + (output / lanes * layer->inputs + input) * count;

	for (size_t tap = 0; tap < count; tap++) {
		taps[tap] =
			(int16_t)(words[tap] << (16 - bits * (output % lanes + 1))) >> (16 - bits);
	}
}

void fulmine_convolution_software(void *checked, unsigned int part, unsigned int parts)
{
	const struct fulmine_convolution *layer = checked;
	bool wide = layer->weight_bits == 16;
	unsigned int max_qf = wide ? WIDE_MAX_QF : NARROW_MAX_QF;
	unsigned int qf = layer->qf < max_qf ? layer->qf : max_qf;
	size_t width = layer->width - layer->size + 1;
	size_t height = layer->height - layer->size + 1;
	size_t first = height * part / parts;
	size_t end = height * (part + 1) / parts;
	void (*add_line)(const int16_t *, size_t, const int16_t *, unsigned int, int16_t *,
			 size_t) =
		layer->size == 3 ? (wide ? wide_3x3 : narrow_3x3) : (wide ? wide_5x5 : narrow_5x5);

	for (size_t output = 0; output < layer->outputs; output++) {
		size_t map = output * layer->y_strides.map;

		for (size_t line = first; line < end; line++) {
			size_t start = map + line * layer->y_strides.line;

			for (size_t at = start; at < start + width; at++) {
				layer->y[at] =
					layer->y_in != NULL ? layer->y_in[at] : layer->constant;
			}
		}
		for (size_t input = 0; input < layer->inputs; input++) {
			const int16_t *x = layer->x + input * layer->x_strides.map;
			int16_t taps[MAX_TAPS];

			unpack(layer, output, input, taps);
			for (size_t line = first; line < end; line++) {
				add_line(x + line * layer->x_strides.line, layer->x_strides.line,
					 taps, qf, layer->y + map + line * layer->y_strides.line,
					 width);
			}
		}
	}
}
