# Builds the libraries with Cargo, and installs them with the header and the package files.
cmake_minimum_required(VERSION 3.17)

set(root "${CMAKE_CURRENT_SOURCE_DIR}/../..")
file(STRINGS "${root}/Cargo.toml" version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(navtile VERSION ${version} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_program(CARGO cargo)
if(NOT CARGO)
    message(FATAL_ERROR "navtile is built with Cargo, which is not on the PATH")
endif()

if(DEFINED ENV{CARGO_TARGET_DIR})
    get_filename_component(target "$ENV{CARGO_TARGET_DIR}" ABSOLUTE BASE_DIR "${root}")
else()
    set(target "${root}/target")
endif()
set(built "${target}/release")

add_custom_target(
    cargo ALL
    COMMAND "${CARGO}" build --locked --release -p navtile-c --target-dir "${target}"
    WORKING_DIRECTORY "${root}"
    USES_TERMINAL VERBATIM
)

# `system_libraries` are those that Rust's standard library needs in a static link.
set(static_name "${CMAKE_STATIC_LIBRARY_PREFIX}navtile_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
    set(shared_name navtile_c.dll)
    set(shared_dir "${CMAKE_INSTALL_BINDIR}")
    set(import_name "${CMAKE_IMPORT_LIBRARY_PREFIX}navtile_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    set(system_libraries ntdll userenv ws2_32 dbghelp)
    install(FILES "${built}/${import_name}" TYPE LIB)
else()
    set(shared_name "libnavtile_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
    set(shared_dir "${CMAKE_INSTALL_LIBDIR}")
    set(system_libraries pthread m ${CMAKE_DL_LIBS})
endif()
list(JOIN system_libraries " -l" system_flags)

# Both kinds of package file find the rest from their own place, so the prefix may be moved.
set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/navtile")
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(package/navtile.pc.in navtile.pc @ONLY)
configure_package_config_file(
    package/navtileConfig.cmake.in navtileConfig.cmake
    INSTALL_DESTINATION "${cmake_dir}"
    PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_dir
)
write_basic_package_version_file(navtileConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(FILES include/navtile.h TYPE INCLUDE)
install(FILES "${built}/${static_name}" TYPE LIB)
install(PROGRAMS "${built}/${shared_name}" DESTINATION "${shared_dir}")
install(FILES "${PROJECT_BINARY_DIR}/navtile.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(
    FILES "${PROJECT_BINARY_DIR}/navtileConfig.cmake"
          "${PROJECT_BINARY_DIR}/navtileConfigVersion.cmake"
    DESTINATION "${cmake_dir}"
)
install(FILES "${root}/LICENSE-APACHE" "${root}/LICENSE-MIT" TYPE DOC)
