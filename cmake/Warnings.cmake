function(sluice_enable_warnings target)
  if (CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wshadow -Wno-missing-field-initializers
      $<$<BOOL:${SLUICE_WARNINGS_AS_ERRORS}>:-Werror>)
  endif ()
endfunction()
