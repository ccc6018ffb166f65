/* SPDX-License-Identifier: Apache-2.0 */
/* Prints far more than the console's socket holds, and exits at once. */
#include <stdio.h>

int main(void)
{
	for (int i = 0; i < 5000; i++) {
		putchar('a' + i % 26);
	}
	return 0;
}
