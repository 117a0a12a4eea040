// actfn::Rows: a strided view of rows, accepted wherever a span is.
#pragma once

#include "detail/tensor/rows.hpp"
