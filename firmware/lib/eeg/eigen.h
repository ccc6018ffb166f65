/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The leading eigenvectors of a covariance matrix.
 *
 * Diagonalising is serial, so it only notes its rotations. Each eigenvector is then rebuilt from
 * those notes on its own, which the harts can share. Being a product of rotations, the vectors
 * are orthonormal whatever the matrix's rank.
 */

#ifndef FULMINE_EEG_EIGEN_H_
#define FULMINE_EEG_EIGEN_H_

#include <fulmine/eeg.h>

/* The channels, rounded up to whole blocks of the covariance kernel. */
#define EEG_STRIDE 24
/* 231 make the matrix tridiagonal, and diagonalising that takes some 400. */
#define EEG_MAX_ROTATIONS 1200

/* Cosine and sine, in Q30. */
struct eeg_rotation {
	int32_t c, s;
};

struct eeg_eigen {
	struct eeg_rotation rotations[EEG_MAX_ROTATIONS];
	uint8_t planes[EEG_MAX_ROTATIONS];      /* each rotation mixes this axis with the next */
	uint8_t axes[FULMINE_EEG_MAX_CHANNELS]; /* by falling eigenvalue */
	int count;
};

/* Reads the upper triangle of a positive semidefinite n x n matrix, and destroys it. */
void eeg_eigen_solve(struct eeg_eigen *eigen, int32_t matrix[][EEG_STRIDE], int n);

/* Writes the n elements, in Q14, of the eigenvector with the given rank; 0 is the largest. */
void eeg_eigen_vector(const struct eeg_eigen *eigen, int rank, int16_t *vector, int n);

#endif /* FULMINE_EEG_EIGEN_H_ */
