add_subdirectory(compile_errors)
add_subdirectory(docs)
add_subdirectory(packaging)

if(ACTFN_TEST_WITH_TORCH)
  find_package(Torch REQUIRED)
  actfn_test_program(torch torch/*.cpp actfn::actfn actfn_operators torch)
  # Each file removes libtorch's CHECK before it includes Catch2's.
  set_target_properties(actfn_torch_tests PROPERTIES UNITY_BUILD OFF)
endif()
