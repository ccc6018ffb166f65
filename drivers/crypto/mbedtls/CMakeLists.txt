# SPDX-License-Identifier: Apache-2.0

zephyr_library_named(fulmine_mbedtls)
zephyr_library_sources(ccm.c cipher.c gcm.c loan.c)
zephyr_library_link_libraries(mbedTLS)
zephyr_library_include_directories(.. ${ZEPHYR_MBEDTLS_MODULE_DIR}/library)

# loan.h says why.
foreach(function
    aes_crypt_ecb aes_crypt_cbc aes_crypt_ctr
    ccm_encrypt_and_tag ccm_auth_decrypt ccm_update
    gcm_crypt_and_tag gcm_auth_decrypt gcm_update
    psa_cipher_encrypt psa_cipher_decrypt psa_cipher_update)
  zephyr_link_libraries(-Wl,--wrap=mbedtls_${function})
endforeach()
