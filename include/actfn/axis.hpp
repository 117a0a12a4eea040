// actfn::Axis: a row-major shape and one axis of it.
#pragma once

#include "detail/tensor/axis.hpp"
