add_library(test_support STATIC kinds.c)
target_include_directories(test_support PUBLIC ../src)
target_compile_options(test_support PUBLIC ${warnings})
target_link_libraries(test_support PUBLIC pybrain_static)
if(NOT MSVC)
  target_compile_options(test_support PRIVATE -fno-strict-aliasing)  # It keeps every kind of handle in a void pointer.
endif()

function(add_c_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" ARGUMENTS)
  add_executable(${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name} ${test_ARGUMENTS})
endfunction()

foreach(name cases failures kernels parts search vectors)
  add_c_test(test_${name} test_${name}.c)
endforeach()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/samples)
add_c_test(test_saved test_saved.c ARGUMENTS ${CMAKE_CURRENT_SOURCE_DIR}/column-v1.bin ${PROJECT_BINARY_DIR}/samples)

find_package(Threads)
if(CMAKE_USE_PTHREADS_INIT)
  add_c_test(test_threads test_threads.c)
  target_link_libraries(test_threads PRIVATE Threads::Threads)
endif()

add_c_test(test_operations fuzz_operations.c random_inputs.c)
if(PYBRAIN_FUZZ)
  foreach(name load operations)
    add_executable(fuzz_${name} fuzz_${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE test_support -fsanitize=fuzzer)
  endforeach()
endif()

if(CMAKE_CROSSCOMPILING OR MSVC OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES x86_64)
  return()
endif()

# Few machines have AVX-512, so its kernels are also compiled against SIMDe, which runs them anywhere.
find_path(SIMDE_INCLUDE_DIR simde/x86/avx512.h)
if(SIMDE_INCLUDE_DIR)
  add_c_test(test_kernels_emulated test_kernels.c ../src/kernels_avx512.c)
  target_include_directories(test_kernels_emulated SYSTEM PRIVATE ${SIMDE_INCLUDE_DIR})
  target_compile_definitions(test_kernels_emulated PRIVATE PB_EMULATE_AVX512)
  # SIMDe multiplies lanes as signed integers, and relies on their wrapping as the instruction does.
  target_compile_options(test_kernels_emulated PRIVATE -fwrapv -Wno-psabi)
else()
  message(WARNING "SIMDe was not found: the AVX-512 kernels are tested only if this CPU has them")
endif()
