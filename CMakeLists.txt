# Builds the C library. When pip runs it, through scikit-build-core, it also builds the Python extension.
cmake_minimum_required(VERSION 3.20)
project(pybrain VERSION 0.1.0 LANGUAGES C)

option(PYBRAIN_TESTS "Build the C tests, and treat warnings as errors" OFF)
set(PYBRAIN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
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

file(GLOB sources CONFIGURE_DEPENDS csrc/src/*.c)
add_library(pybrain ${sources})
target_include_directories(pybrain PUBLIC csrc/include)
target_compile_definitions(pybrain PRIVATE PB_BUILDING PB_VERSION="${PROJECT_VERSION}")
target_compile_options(pybrain PRIVATE ${warnings})
if(BUILD_SHARED_LIBS)
  target_compile_definitions(pybrain PUBLIC PB_SHARED)
endif()

if(PYBRAIN_TESTS)
  enable_testing()
  add_subdirectory(csrc/tests)
endif()

if(SKBUILD)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
  file(GLOB binding CONFIGURE_DEPENDS pyx/*)
  add_custom_command(
    OUTPUT _core.c
    COMMAND Python::Interpreter -m cython --module-name pybrain._core ${PROJECT_SOURCE_DIR}/pyx/_core.pyx -o _core.c
    DEPENDS ${binding}
    VERBATIM)
  if(SKBUILD_SABI_VERSION)
    set(stable_abi USE_SABI ${SKBUILD_SABI_VERSION})
  endif()
  python_add_library(_core MODULE WITH_SOABI ${stable_abi} ${PROJECT_BINARY_DIR}/_core.c)
  target_link_libraries(_core PRIVATE pybrain)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_compile_options(_core PRIVATE -fno-plt)  # Under the stable ABI, most of a short call is calls into Python.
  endif()
  install(TARGETS _core DESTINATION pybrain)
  install(FILES pyx/capi.pxd DESTINATION pybrain)
  install(DIRECTORY csrc/include DESTINATION pybrain)
endif()
