cmake_minimum_required(VERSION 3.20)
project(farebox VERSION 1.0.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(FAREBOX_TESTS "Build the unit tests" OFF)
option(FAREBOX_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

add_compile_definitions(_GNU_SOURCE _DARWIN_C_SOURCE FAREBOX_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla)
# Constants are enums here, and clang's -Wconversion objects to arithmetic with them.
add_compile_options("$<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion;-Wno-enum-enum-conversion>")
if(FAREBOX_SANITIZE)
    add_compile_options(-g -UNDEBUG -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()

include(CheckIPOSupported)
check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)

include(cmake/libraries.cmake)
add_subdirectory(src/base)
add_subdirectory(src/judge/encoder)
add_subdirectory(src)
add_subdirectory(packaging)

if(FAREBOX_TESTS)
    enable_testing()
    add_subdirectory(tests/unit)
endif()
