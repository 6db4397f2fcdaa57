# Builds the C library. When pip runs it, through scikit-build-core, it builds the Python extension instead.
cmake_minimum_required(VERSION 3.21)
file(STRINGS csrc/include/pybrain/base.h version REGEX "^#define PB_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(pybrain VERSION ${version} DESCRIPTION "Finds any past window of a stream of tokens" LANGUAGES C)
include(GNUInstallDirs)

option(PYBRAIN_TESTS "Build the C tests, and treat warnings as errors" OFF)
option(PYBRAIN_FUZZ "Link the tests' fuzz targets with libFuzzer, which needs Clang" OFF)
set(PYBRAIN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(NOT MSVC)
  # A fused multiply-add rounds differently, and results must not depend on the machine.
  add_compile_options(-ffp-contract=off)
  set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${PYBRAIN_TESTS}>:-Werror>)
endif()
if(PYBRAIN_SANITIZE)
  add_compile_options(-fsanitize=${PYBRAIN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PYBRAIN_SANITIZE})
endif()
if(PYBRAIN_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

file(GLOB sources CONFIGURE_DEPENDS csrc/src/*.c)
function(add_pybrain target type public_name)
  add_library(${target} ${type} ${sources})
  add_library(pybrain::${public_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${public_name})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/csrc/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_definitions(${target} PRIVATE PB_BUILDING)
  target_compile_options(${target} PRIVATE ${warnings})
endfunction()

add_pybrain(pybrain_static STATIC static)
if(NOT MSVC)  # There, pybrain.lib is the import library of the DLL.
  set_target_properties(pybrain_static PROPERTIES OUTPUT_NAME pybrain)
endif()

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  include(csrc/cmake/extension.cmake)
elseif(PYBRAIN_TESTS)
  enable_testing()
  add_subdirectory(csrc/tests)
else()
  add_pybrain(pybrain SHARED pybrain)
  target_compile_definitions(pybrain PUBLIC PB_SHARED)
  # Before 1.0, a minor version may change the ABI.
  set_target_properties(pybrain PROPERTIES VERSION ${PROJECT_VERSION}
                                           SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  include(csrc/cmake/install.cmake)
endif()
