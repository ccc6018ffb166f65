/* SPDX-License-Identifier: Apache-2.0 */
/*
 * Sources are in "An Embedded Memory-Centric Reconfigurable Hardware Accelerator for Security
 * Applications" (Babecki et al.), for 32 nm at 0.95 V. Nothing here is fitted.
 */
#ifndef HASK_CONSTANTS_H
#define HASK_CONSTANTS_H

/* Published: table 2, and sections 2, 2.2 and 2.3 */
#define HASK_HERTZ        1.25e9
#define HASK_REGISTERS    32 /* of one byte */
#define HASK_READ_PORTS   8
#define HASK_WRITE_PORTS  4
#define HASK_ENTRIES      128
#define HASK_SLOTS        2
#define HASK_SLOT_BYTES   5
#define HASK_MEMORY_BYTES 4096 /* for look-ups, and as much for data */
#define HASK_CLUSTER_SNPS 4
#define HASK_TILE_SNPS    16
#define HASK_BUS_BYTES    2
#define HASK_MESH_CYCLES  2

/* Assumed: a port carries a word, since section 2.2 lets two loads of 64 bits share a cycle */
#define HASK_PORT_BYTES 4

/* Published: the totals of table 1, in femtojoules */
#define HASK_LOAD_STORE_FJ    3913 /* of 64 bits; assumed for narrower ones too */
#define HASK_LOOKUP_8_FJ      1962
#define HASK_LOOKUP_16_FJ     2242
#define HASK_LOOKUP_32_FJ     2802
#define HASK_SIMPLE_FJ        1696 /* assumed for SIMD and a move between registers too */
#define HASK_SHIFT_FJ         1714 /* assumed for a byte swap too */
#define HASK_FUSED_FJ         1697
#define HASK_CLUSTER_MOVE_FJ  1848
#define HASK_TILE_MOVE_FJ     2189
#define HASK_MESH_MOVE_FJ     2356
#define HASK_IMPLICIT_MOVE_FJ 170
#define HASK_LEAKAGE_MW       3.024 /* an SNP */

/* Assumed: parts of table 1, for what it does not list */
#define HASK_CONTROL_FJ 1358 /* halt, wait and loop: the schedule table and decoder alone */
#define HASK_COPY_FJ    2234 /* the controller's 8 bytes in one SNP: the memory alone */

/* Assumed: the fewest tiles that have a mesh, and a controller as fast as the cluster's DMA */
#define HASK_TILES               2
#define HASK_COPY_BYTES          8  /* a cluster cycle */
#define HASK_COPY_LATENCY_CYCLES 10 /* of the cluster, once a job */

/* Ours: these bound the host's time for a job */
#define HASK_MAX_CYCLES      4096
#define HASK_MAX_BLOCKS      256
#define HASK_MAX_BLOCK_BYTES 256

#endif /* HASK_CONSTANTS_H */
