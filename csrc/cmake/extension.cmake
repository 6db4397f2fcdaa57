# The Python extension, and what a downstream extension needs beside it: the headers and the Cython declarations.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
file(GLOB binding CONFIGURE_DEPENDS pyx/*.p*)
add_custom_command(
  OUTPUT _core.c
  COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/pyx/export.py .
  COMMAND Python::Interpreter -m cython --module-name pybrain._core -I . ${PROJECT_SOURCE_DIR}/pyx/_core.pyx -o _core.c
  DEPENDS ${binding}
  VERBATIM)
if(SKBUILD_SABI_VERSION)
  set(stable_abi USE_SABI ${SKBUILD_SABI_VERSION})
endif()
python_add_library(_core MODULE WITH_SOABI ${stable_abi} ${PROJECT_BINARY_DIR}/_core.c)
target_link_libraries(_core PRIVATE pybrain_static)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_compile_options(_core PRIVATE -fno-plt)  # Under the stable ABI, most of a short call is calls into Python.
endif()

install(TARGETS _core DESTINATION pybrain)
install(DIRECTORY csrc/include ${PROJECT_BINARY_DIR}/pxd/ DESTINATION pybrain)
