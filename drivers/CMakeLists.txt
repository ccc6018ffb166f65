# SPDX-License-Identifier: Apache-2.0

# One folder for each driver class, named as in Zephyr's tree. Each checks its own options.
file(GLOB classes CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(class IN LISTS classes)
  cmake_path(GET class PARENT_PATH class)
  add_subdirectory(${class})
endforeach()
