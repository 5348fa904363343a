// How `fire` shares many cases among threads.
#pragma once

#include <functional>
#include <vector>

#include "cli/fire_printer.hpp"
#include "io/text/text_input.hpp"
#include "mulbul/fire.hpp"

namespace mulbul::cli {

using Plans = std::vector<Plan>;

/// Answers the input's cases in order, showing each batch to `on_read` first. The cases before an
/// error are still answered, and the printer is finished, before it is thrown. Threads, up to
/// `threads` or with 0 the cores, start only once enough has come to repay them.
void answer_in_batches(text::TextInput& input, FirePrinter& printer, bool are_drawn,
                       unsigned threads, const std::function<void(const Plans&)>& on_read);

}  // namespace mulbul::cli
