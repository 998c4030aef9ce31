# Run at install time. Copies into `folder` the libraries that `binary` loads, apart from those
# that every Linux system has. A wheel can't hold links, so each takes the name it is loaded by.

file(GET_RUNTIME_DEPENDENCIES ${kind} "${binary}" RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
file(MAKE_DIRECTORY "${folder}")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" content)
  file(COPY_FILE "${content}" "${folder}/${name}")
endforeach()
