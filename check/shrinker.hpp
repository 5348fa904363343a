#pragma once

#include <functional>

#include "check/judge.hpp"

namespace mulbul::check {

/// Offers `fails` ever smaller inputs that the judge admits, none twice, and goes on from each for
/// which it returns true. Tells whether, while `in_time`, it came to one from which nothing can go:
/// no case, row or column, and unless it is too large to read, no wall, fire or block.
bool shrink(const Judge& judge, Input input, const std::function<bool(const Input&)>& fails,
            const std::function<bool()>& in_time);

}  // namespace mulbul::check
