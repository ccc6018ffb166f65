/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Recryptor's time and energy. The paper is "Recryptor: A Reconfigurable Cryptographic Cortex-M0
 * Processor With In-Memory and Near-Memory Computing for IoT Security": 40 nm, 0.7 V, 28.8 MHz.
 */
#ifndef CORE_RECRYPTOR_CONSTANTS_H
#define CORE_RECRYPTOR_CONSTANTS_H

#define READ_CYCLES    1 /* two rows, through the logic and the shifter: published, IV-A and V-A */
#define WRITE_CYCLES   1 /* published, V-A */
#define SBOX_CYCLES    1 /* a byte: published, IV-C and V-B */
#define ROTATOR_CYCLES 1 /* a lane: assumed */

/*
 * The paper measures only its whole chip, with the processor and leakage. Both constants are
 * fitted, so that the programs meet the energy a cycle of AES and of Keccak in table IV.
 */
#define CYCLE_PJ 7.37
#define SLICE_PJ 1.11 /* for each slice that a cycle reads or writes */

#endif /* CORE_RECRYPTOR_CONSTANTS_H */
