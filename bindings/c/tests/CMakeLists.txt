# Builds the tests against the installed package, as a user's project would.
cmake_minimum_required(VERSION 3.17)
project(navtile_tests C)
find_package(navtile 0.1 REQUIRED)

file(GLOB sources *.c)
foreach(kind static shared)
    add_executable(${kind} ${sources})
    target_link_libraries(${kind} navtile::${kind} m)
endforeach()
