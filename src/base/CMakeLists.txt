file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(farebox_base STATIC ${sources})
target_include_directories(farebox_base PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(farebox_base PUBLIC lib::utf8proc m ${CMAKE_DL_LIBS})
