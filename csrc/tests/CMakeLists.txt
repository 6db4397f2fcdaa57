function(add_c_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ../src)
  target_compile_options(${name} PRIVATE ${warnings})
  target_link_libraries(${name} PRIVATE pybrain)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

foreach(name allocation kernels parts search)
  add_c_test(test_${name} test_${name}.c)
endforeach()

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
