add_test(NAME layout COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/layout.sh ${PROJECT_SOURCE_DIR}
                             $<TARGET_FILE:instep-server>)
