find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
rosenblatt_configure(_core)
target_compile_definitions(_core PRIVATE ROSENBLATT_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE rosenblatt_internals)

# The module and the command each get their own copy of the shared libraries, because the way from
# bin/ to site-packages differs from one installation to the next.
function(rosenblatt_ship target kind destination libraries relative_path)
  install(TARGETS ${target} DESTINATION "${destination}" COMPONENT wheel)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${relative_path}")
    install(CODE "
      set(kind ${kind})
      set(binary \"$<TARGET_FILE:${target}>\")
      set(folder \"${libraries}\")
      include(\"${PROJECT_SOURCE_DIR}/cmake/CopySharedLibraries.cmake\")" COMPONENT wheel)
  endif()
endfunction()

include("${PROJECT_SOURCE_DIR}/cmake/Licences.cmake")
rosenblatt_ship(_core MODULES rosenblatt rosenblatt/lib lib)
rosenblatt_ship(rosenblatt_cli EXECUTABLES "${SKBUILD_SCRIPTS_DIR}"
  "${SKBUILD_DATA_DIR}/lib/rosenblatt" ../lib/rosenblatt)
