# SPDX-License-Identifier: Apache-2.0

if(CONFIG_FULMINE_CRYPTO)
  fulmine_firmware_sources(${FULMINE_LIB_MODES})

  # Zephyr's library for the class exists only with its API.
  if(CONFIG_CRYPTO)
    zephyr_library_amend()
  else()
    zephyr_library_named(fulmine_crypto)
  endif()
  zephyr_library_sources(crypto_fulmine_ops.c crypto_fulmine_run.c crypto_fulmine_session.c)
  zephyr_library_sources_ifdef(CONFIG_FULMINE_HWCRYPT crypto_fulmine_hwcrypt.c)
  zephyr_library_sources_ifdef(CONFIG_FULMINE_CRYPTO_SOFTWARE crypto_fulmine_software.c)
  zephyr_library_link_libraries_ifdef(CONFIG_MBEDTLS mbedTLS)
endif()

if(CONFIG_FULMINE_CRYPTO_ENGINE)
  fulmine_firmware_sources(lib/aes/xts_unit.c lib/digest/hash_engine.c)
  zephyr_library_sources(crypto_fulmine_engine.c crypto_fulmine_hash.c)
  foreach(option facv recryptor hask)
    string(TOUPPER ${option} symbol)
    if(CONFIG_FULMINE_${symbol})
      # The HAL keeps the state of one engine, so its address can be a constant.
      dt_comp_path(node COMPATIBLE "fulmine,${option}" INDEX 0)
      dt_reg_addr(base PATH ${node})
      zephyr_compile_definitions(FULMINE_HAL_${symbol}_BASE=${base})
      fulmine_firmware_sources(${FULMINE_HAL_${symbol}})
      zephyr_library_sources(crypto_fulmine_${option}.c)
    endif()
  endforeach()
endif()

add_subdirectory_ifdef(CONFIG_FULMINE_MBEDTLS_AES mbedtls)
