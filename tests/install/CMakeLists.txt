# run.sh tries each way of installing. It takes minutes, so .ci/run calls it and CTest does not.
set(headers ${PROJECT_SOURCE_DIR}/shared/include)

add_test(NAME library_exports_its_headers_functions_and_nothing_else
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:libinstep> ${headers})
add_test(NAME library_headers_compile_alone_as_c_and_cxx
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers.sh ${headers} ${CMAKE_C_COMPILER})
