file(GLOB sources CONFIGURE_DEPENDS *.c kernel/*.c)
add_library(farebox_encoder STATIC ${sources})
target_link_libraries(farebox_encoder PUBLIC farebox_base Threads::Threads)
# Optimised in every kind of build, since the kernels are unusably slow otherwise.
target_compile_options(farebox_encoder PRIVATE -O2 -ffp-contract=fast -fno-math-errno)

add_library(farebox_packer STATIC pack/pack.c pack/quantize.c pack/safetensors.c pack/stack.c pack/writer.c)
target_link_libraries(farebox_packer PUBLIC farebox_encoder)

add_executable(farebox-pack pack/main.c)
target_link_libraries(farebox-pack farebox_packer)

add_executable(encoder-bench EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/encoder.c)
target_link_libraries(encoder-bench farebox_encoder)
set_target_properties(farebox-pack encoder-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(${PROJECT_SOURCE_DIR}/cmake/model.cmake)
