# Makes the target lib::NAME. A hook is a new process for each event and every shared library slows
# its start, so archives are taken where the system has them.
function(farebox_library name header package)
    find_path(${name}_INCLUDE ${header})
    find_library(${name}_LIBRARY NAMES lib${name}.a ${name})
    if(NOT ${name}_INCLUDE OR NOT ${name}_LIBRARY)
        message(FATAL_ERROR "lib${name} is missing. Run ./dev, or install ${package}.")
    endif()
    add_library(lib::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(lib::${name} PROPERTIES
        IMPORTED_LOCATION ${${name}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE})
    if(${name}_LIBRARY MATCHES "\\.a$")
        # Its licence must go with the program. Debian keeps it by package, and Homebrew above lib/.
        file(REAL_PATH ${${name}_LIBRARY} archive)
        cmake_path(GET archive PARENT_PATH folder)
        find_file(${name}_LICENSE NAMES copyright LICENSE LICENSE.md LICENCE LICENCE.md License COPYING
            PATHS /usr/share/doc/${package} ${folder}/.. NO_DEFAULT_PATH)
        set_property(GLOBAL APPEND PROPERTY FAREBOX_STATIC_LIBRARIES ${name})
    endif()
endfunction()

find_package(Threads REQUIRED)
farebox_library(utf8proc utf8proc.h libutf8proc-dev)
farebox_library(pcre2-8 pcre2.h libpcre2-dev)
target_link_libraries(lib::pcre2-8 INTERFACE Threads::Threads)
farebox_library(cmark cmark.h libcmark-dev)
farebox_library(yaml yaml.h libyaml-dev)
farebox_library(md sha2.h libmd-dev)
farebox_library(zstd zstd.h libzstd-dev)
farebox_library(event event2/http.h libevent-dev)
farebox_library(sqlite3 sqlite3.h libsqlite3-dev)
target_link_libraries(lib::sqlite3 INTERFACE Threads::Threads m ${CMAKE_DL_LIBS})

# libcurl is loaded when first used, so only its header is needed here.
find_path(curl_INCLUDE curl/curl.h)
if(NOT curl_INCLUDE)
    message(FATAL_ERROR "libcurl's header is missing. Run ./dev, or install libcurl4-openssl-dev.")
endif()
