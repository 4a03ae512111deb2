# coop_add_backend_tests takes a target, so the script is given one.
add_executable(word_count_against_wc IMPORTED)
set_target_properties(word_count_against_wc PROPERTIES IMPORTED_LOCATION ${CMAKE_CURRENT_SOURCE_DIR}/against_wc.sh)
coop_add_backend_tests(word_count word_count_against_wc $<TARGET_FILE:example_word_count>)
