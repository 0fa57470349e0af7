farebox_library(cmocka cmocka.h libcmocka-dev)

# Each NAME_test.c in FOLDER is one cmocka program, linked with the libraries that follow.
function(farebox_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.c)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
        target_compile_definitions(${name} PRIVATE
            SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
        target_link_libraries(${name} lib::cmocka ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
    endforeach()
endfunction()

farebox_tests(encoder farebox_packer)
farebox_tests(core farebox_core)
farebox_tests(judge farebox_core)

# bench/encoder_kernels.sh builds this for other processors; here it is only kept compiling.
add_executable(encoder_kernels ${PROJECT_SOURCE_DIR}/bench/encoder_kernels.c)
target_include_directories(encoder_kernels PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(encoder_kernels farebox_packer)
