include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/rosenblatt")

install(TARGETS rosenblatt_cli)
install(TARGETS rosenblatt EXPORT rosenblattTargets)
install(DIRECTORY include/rosenblatt TYPE INCLUDE)
install(EXPORT rosenblattTargets NAMESPACE rosenblatt:: DESTINATION "${package_dir}")

write_basic_package_version_file(rosenblattConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/rosenblattConfig.cmake cmake/FindUtf8proc.cmake
              "${PROJECT_BINARY_DIR}/rosenblattConfigVersion.cmake"
        DESTINATION "${package_dir}")
