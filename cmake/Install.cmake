include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/rosenblatt")

# The library is static, so a program that uses it also links what it uses: the system's package,
# or else the archive that was built here.
foreach(package library IN ZIP_LISTS ROSENBLATT_LINKED_PACKAGES ROSENBLATT_LINKED_LIBRARIES)
  if(${package}_FOUND)
    list(APPEND system_packages ${package})
  else()
    set(folder "${CMAKE_INSTALL_LIBDIR}/rosenblatt")
    install(FILES "$<TARGET_FILE:${library}>" DESTINATION "${folder}" RENAME "lib${package}.a")
    set(library "$<INSTALL_PREFIX>/${folder}/lib${package}.a")
  endif()
  set_property(TARGET rosenblatt APPEND PROPERTY INTERFACE_LINK_LIBRARIES
               "$<INSTALL_INTERFACE:$<LINK_ONLY:${library}>>")
endforeach()

install(TARGETS rosenblatt_cli)
install(TARGETS rosenblatt EXPORT rosenblattTargets)
install(DIRECTORY include/rosenblatt TYPE INCLUDE)
install(EXPORT rosenblattTargets NAMESPACE rosenblatt:: DESTINATION "${package_dir}")

configure_file(cmake/rosenblattConfig.cmake.in rosenblattConfig.cmake @ONLY)
write_basic_package_version_file(rosenblattConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/FindUtf8proc.cmake "${PROJECT_BINARY_DIR}/rosenblattConfig.cmake"
              "${PROJECT_BINARY_DIR}/rosenblattConfigVersion.cmake"
        DESTINATION "${package_dir}")
