// actfn::Tier: the accuracy tiers.
#pragma once

#include "detail/math/tier.hpp"
