#include "cli/fire_gif.hpp"

#include <fmt/format.h>

#include <utility>

#include "io/draw/fire_film.hpp"
#include "io/files/litter.hpp"
#include "mulbul/error.hpp"

namespace mulbul::cli {

FireGif::FireGif(std::filesystem::path path, const std::filesystem::path& input, bool overwrite)
    : path_(std::move(path)), input_(input == "-" ? "/dev/stdin" : input), overwrite_(overwrite) {
  files::discard_litter_on_signals();
  // Nothing stays staged while answers are printed, since a closed pipe ends the program at once.
  files::Outputs trial(overwrite_);
  stage(trial);
}

void FireGif::offer(std::span<const Plan> plans) {
  for (const Plan& plan : plans) {
    if (offered_++ < kMostCases) plans_.push_back(plan);
  }
}

void FireGif::write(const CommonOptions& common) const {
  if (plans_.empty()) {
    throw InputError(fmt::format(
        "{}: the input has no case to animate; add one, or leave out --gif", path_.string()));
  }
  const std::string film = draw::film_fire(plans_);
  files::Outputs outputs(overwrite_);
  files::write_file(stage(outputs), film);
  outputs.commit();
  if (offered_ > plans_.size()) {
    common.note(fmt::format("{} shows the first {} of {} cases; to see another, give it alone",
                            path_.string(), plans_.size(), offered_));
  }
}

std::filesystem::path FireGif::stage(files::Outputs& outputs) const {
  outputs.protect({input_});
  return outputs.add(path_, {".gif"});
}

}  // namespace mulbul::cli
