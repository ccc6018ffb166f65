/* SPDX-License-Identifier: Apache-2.0 */

/* `mfcc OLDEST STEP HARTS` turns each second on standard input into its features. */

#include <stdio.h>
#include <stdlib.h>

#include <fulmine/mfcc.h>

int main(int argc, char **argv)
{
	static int16_t ring[FULMINE_MFCC_SAMPLES];
	static int16_t features[FULMINE_MFCC_FRAMES * FULMINE_MFCC_COEFFICIENTS];

	while (argc == 4 && fread(ring, sizeof(ring), 1, stdin) == 1) {
		if (fulmine_mfcc(ring, atoi(argv[1]), atof(argv[2]), features, atoi(argv[3])) !=
		    0) {
			return 1;
		}
		fwrite(features, sizeof(features), 1, stdout);
	}
	return 0;
}
