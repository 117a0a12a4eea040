# Runs an example and passes if its output matches. Tests labelled `training` take seconds at -O2, and far longer
# without it.
function(actfn_expect_output name pattern)
  add_test(NAME examples.${name} COMMAND ${ARGN})
  set_tests_properties(examples.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}" LABELS examples)
endfunction()

# Adds a test that CTest reports as skipped.
function(actfn_skip_test name dependency)
  add_test(NAME examples.${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: needs ${dependency}")
  set_tests_properties(examples.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" LABELS examples)
endfunction()

set(line "[^\n]*\n")
set(under_1e-2 " +[0-9]\\.[0-9]e-(0[3-9]|[1-9][0-9])")
set(under_1e-4 " +[0-9]\\.[0-9]e-(0[5-9]|[1-9][0-9])")
set(ratio " +[0-9.]+x")

actfn_expect_output(quick_start
  "sigmoid +0.1192 +0.3775 +0.5000 +0.6225 +0.8808\n.*Back end: [a-z0-9]+.*softmax[ 0-9.]+${ratio}${under_1e-4}\n"
  quick_start)
actfn_expect_output(function_table "\nsigmoid,0,0.5,0.25\n.*\nsquared_relu,7,49,14\n" function_table)
actfn_expect_output(audio_lstm "\n +40[ 0-9]+${ratio}${under_1e-4}[ 0-9]+${ratio}${under_1e-2}\n" audio_lstm)
actfn_expect_output(tiled_attention "Maximum difference from AttentionSoftmax:${under_1e-4}\n" tiled_attention)

string(CONCAT spirals_pattern
  "step[^\n]* 0\n"                                         # no gradient
  "sigmoid${line}tanh +100.0%${line}${line}${line}"
  "linear +[^ ]+ +[^ ]+${under_1e-4} .*"                   # one layer
  "sigmoid${under_1e-4} .*"                                # vanished
  "\nrelu[^\n]* [1-9][0-9]\nleaky_relu[^\n]* 0\n")         # dead units
actfn_expect_output(two_spirals "${spirals_pattern}" two_spirals)
set_property(TEST examples.two_spirals APPEND PROPERTY LABELS training)

if(TARGET fashion_mnist)
  if(EXISTS /usr/share/datasets/fashion-mnist)
    actfn_expect_output(fashion_mnist "Test accuracy: (8[7-9]|9[0-9])\\." fashion_mnist)
    set_property(TEST examples.fashion_mnist APPEND PROPERTY LABELS training)
  else()
    actfn_skip_test(fashion_mnist "Debian's dataset-fashion-mnist")
  endif()
  if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME examples.fashion_mnist_bad_input
      COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/bad_input.sh $<TARGET_FILE:fashion_mnist>)
    set_tests_properties(examples.fashion_mnist_bad_input PROPERTIES LABELS examples)
  endif()
else()
  actfn_skip_test(fashion_mnist zlib)
endif()

if(TARGET sharded_softmax)
  add_test(NAME examples.sharded_softmax
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:sharded_softmax>)
  # Containers run as root and may have one core. Open MPI leaks at exit, so leak detection is off.
  set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    ASAN_OPTIONS=detect_leaks=0)
  set_tests_properties(examples.sharded_softmax PROPERTIES LABELS examples ENVIRONMENT "${environment}")
else()
  actfn_skip_test(sharded_softmax MPI)
endif()
