# SPDX-License-Identifier: Apache-2.0
# Every source that both ports build, by its path in firmware/.

set(FULMINE_HAL
    hal/adc.c hal/board.c hal/cluster.c hal/dma.c hal/hwce.c hal/hwcrypt.c hal/job.c
    hal/spi_memory.c)
set(FULMINE_HAL_FACV hal/facv/facv.c)
set(FULMINE_HAL_HASK
    hal/hask/aes.c hal/hask/blowfish.c hal/hask/cast128.c hal/hask/ciphers.c hal/hask/controller.c
    hal/hask/hashes.c hal/hask/idea.c)
set(FULMINE_HAL_RECRYPTOR
    hal/recryptor/aes.c hal/recryptor/commands.c hal/recryptor/keccak.c hal/recryptor/multiply.c)

set(FULMINE_LIB_MODES
    lib/modes/cbc.c lib/modes/ccm.c lib/modes/ctr.c lib/modes/ecb.c lib/modes/gcm.c
    lib/modes/ghash.c lib/modes/tag.c lib/modes/xts.c)
set(FULMINE_LIB
    ${FULMINE_LIB_MODES}
    lib/aes/software.c lib/aes/xts_unit.c
    lib/audio/mfcc.c lib/audio/spectrum.c
    lib/convolution/layer.c lib/convolution/software.c lib/convolution/tiled.c
    lib/digest/crc32.c lib/digest/hash_engine.c lib/digest/sha256.c
    lib/eeg/dwt.c lib/eeg/eeg.c lib/eeg/eigen.c lib/eeg/pca.c lib/eeg/quality.c lib/eeg/svm.c
    lib/l1/l1.c
    lib/labels/labels.c
    lib/model/model.c
    lib/nn/bricks.c lib/nn/finish.c lib/nn/layer.c lib/nn/layers.c lib/nn/nn.c lib/nn/program.c
    lib/nn/curve.c lib/nn/depthwise.c lib/nn/dot.c lib/nn/move.c lib/nn/outputs.c
    lib/nn/step.c lib/nn/tasks.c
    lib/settings/settings.c
    lib/update/image.c lib/update/seal.c lib/update/slots.c
    lib/uplink/backlog.c
    lib/uplink/delivery.c lib/uplink/download.c lib/uplink/frame.c lib/uplink/json.c
    lib/uplink/link.c lib/uplink/link_policy.c lib/uplink/outbox.c lib/uplink/status.c
    lib/uplink/uplink.c
    lib/vision/face.c lib/vision/network.c lib/vision/payload.c lib/vision/pyramid.c)

set(FULMINE_OPENMP openmp/locks.c openmp/team.c openmp/work.c)
# For an application's own files. Plain -fopenmp implies -pthread, which the compiler lacks.
get_filename_component(FULMINE_OPENMP_DIR "${CMAKE_CURRENT_LIST_DIR}/../openmp" ABSOLUTE)
set(FULMINE_OPENMP_OPTIONS -Wp,-fopenmp "-include${FULMINE_OPENMP_DIR}/poison.h")

# What the libraries ask of a port, where the answer is the same with or without an OS.
set(FULMINE_PORT_CHIP
    ports/chip/barrier.c ports/chip/board.c ports/chip/boot.c ports/chip/cipher.c ports/chip/copy.c
    ports/chip/hwce_layer.c ports/chip/queue.c ports/chip/stack.c)
