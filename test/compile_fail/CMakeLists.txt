# Each file misuses the library, and says in comments `// error: TEXT` what the compiler must answer.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set(all_errors -ferror-limit=0)
endif()

function(tenslet_expect_errors name)
  add_test(NAME compile_fail_${name} COMMAND_EXPAND_LISTS
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/expect_errors.sh" "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp"
      "${CMAKE_CXX_COMPILER}" -std=c++20 ${all_errors} ${ARGN}
      "-I$<JOIN:$<TARGET_PROPERTY:tenslet_header_only,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
  set_tests_properties(compile_fail_${name} PROPERTIES LABELS compile_fail)
endfunction()

tenslet_expect_errors(slips -DTENSLET_COMPILED)
tenslet_expect_errors(arguments -DTENSLET_COMPILED)
tenslet_expect_errors(fast_math -ffast-math)
