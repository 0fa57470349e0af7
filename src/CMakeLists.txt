# An adapter reaches adapters/shared through a link, so that it is installed whole.
file(GLOB_RECURSE embedded FOLLOW_SYMLINKS CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ../adapters/claude/* ../adapters/pi/* ../adapters/opencode/* ../adapters/hermes/* ../console/*
    browser/page/*.js)
list(FILTER embedded EXCLUDE REGEX "__pycache__|node_modules|tsconfig|/types/|\\.d\\.ts$")
list(APPEND embedded
    model/weights/briefs.f32
    model/weights/replies.f32
    model/weights/rules.f32
    model/weights/picking.bin
    src/money/prices.json
    src/settings/defaults.json)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded_files.c
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS
    browser/*.c browser/*/*.c cli/*.c coach/*.c console/*.c context/*.c context/picking/*.c export/*.c guard/*.c guard/*/*.c
    history/*.c host/*.c host/*/*.c judge/*.c judge/brief/*.c launch/*.c ledger/*.c mcp/*.c
    money/*.c replay/*.c route/*.c session/*.c settings/*.c view/*.c)
# Objects, not an archive: the base refers to the embedded files, which an archive would not yet have given.
add_library(farebox_core OBJECT ${sources} embedded_files.c)
target_link_libraries(farebox_core PUBLIC farebox_encoder farebox_base lib::sqlite3 lib::pcre2-8 lib::zstd lib::cmark lib::md lib::yaml lib::event)

add_executable(farebox main.c)
target_link_libraries(farebox farebox_core)
set(feature_programs brief-features rule-features reply-features)
set(feature_folders briefs rules replies)
foreach(program folder IN ZIP_LISTS feature_programs feature_folders)
    add_executable(${program} EXCLUDE_FROM_ALL ../model/${folder}/features.c ../model/feed.c)
    target_link_libraries(${program} farebox_core)
endforeach()
add_executable(picking-gists EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/model/picking/gists.c)
target_link_libraries(picking-gists farebox_core)
set_target_properties(farebox ${feature_programs} picking-gists
    PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
