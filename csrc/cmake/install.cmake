# What `cmake --install` gives. No installed file names the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/pybrain)

install(TARGETS pybrain pybrain_static EXPORT pybrain)
install(DIRECTORY csrc/include/pybrain TYPE INCLUDE)

install(EXPORT pybrain NAMESPACE pybrain:: FILE pybrain-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(pybrain-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pybrain-config-version.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH includedir_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(csrc/cmake/pybrain.pc.in pybrain.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pybrain.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
