#include "check/shrinker.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>
#include <utility>

namespace mulbul::check {
namespace {

constexpr std::size_t kReadableBytes = 500;
constexpr std::size_t kMostBytesToFinish = 50'000;  // past this, thousands of long runs gain little
constexpr std::size_t kSamples = 16;
constexpr std::size_t kMostLinesToPair = 24;

template <typename Sequence>
void erase(Sequence& sequence, std::size_t first, std::size_t count) {
  const auto begin = sequence.begin() + static_cast<std::ptrdiff_t>(first);
  sequence.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
}

void erase_columns(Case& picture, std::size_t first, std::size_t count) {
  for (std::string& row : picture) erase(row, first, count);
}

/// Lines are the rows and then the columns.
void erase_line(Case& picture, std::size_t line) {
  if (line < picture.size()) return erase(picture, line, 1);
  erase_columns(picture, line - picture.size(), 1);
}

bool is_mark(char letter) { return letter == kBlock || letter == kFire; }

std::size_t count_marks(const Case& picture) {
  std::size_t marks = 0;
  for (const std::string& row : picture) marks += std::ranges::count_if(row, is_mark);
  return marks;
}

/// Marks are numbered down each column in turn, an order that rain's settling keeps.
void clear_marks(Case& picture, std::size_t first, std::size_t count) {
  std::size_t mark = 0;
  for (std::size_t column = 0; column < picture[0].size(); ++column) {
    for (std::string& row : picture) {
      if (!is_mark(row[column])) continue;
      if (mark >= first) row[column] = kEmpty;
      if (++mark == first + count) return;
    }
  }
}

class Shrinker {
 public:
  Shrinker(const Judge& judge, Input input, std::function<bool(const Input&)> fails,
           std::function<bool()> in_time)
      : judge_(judge),
        best_(std::move(input)),
        fails_(std::move(fails)),
        in_time_(std::move(in_time)) {}

  /// Quick rounds do most of the work, and a thorough one that changes nothing ends it.
  bool finish() {
    while (in_time()) {
      const Input before = best_;
      remove_runs([&] { return best_.size(); }, erase<Input>);
      for (std::size_t i = 0; i < best_.size(); ++i) shrink_case(i);
      if (thorough_ && before == best_) break;
      thorough_ = before == best_;
      if (thorough_ && judge_.write(best_).size() > kMostBytesToFinish) return false;
    }
    return !cut_short_;
  }

 private:
  bool in_time() {
    cut_short_ = !in_time_();
    return !cut_short_;
  }

  bool offer(Input candidate) {
    if (!judge_.admit(candidate)) return false;
    const bool is_new = offered_.insert(std::hash<std::string>{}(judge_.write(candidate))).second;
    if (!is_new || !fails_(candidate)) return false;
    best_ = std::move(candidate);
    return true;
  }

  /// Delta debugging: tries to do without runs of items, halving their length down to `shortest`.
  /// A quick round samples the places for each length; a thorough one tries all, for the shortest.
  /// Working from the end keeps the numbers of the items still to try.
  template <typename Count, typename Remove>
  void remove_runs(Count count, Remove remove, std::size_t shortest = 1) {
    const std::size_t longest = thorough_ ? shortest : std::bit_floor(count());
    for (std::size_t length = longest; length >= shortest; length /= 2) {
      const std::size_t stride = thorough_ ? length : std::max(length, count() / kSamples);
      for (std::size_t end = count(); end >= length && in_time();) {
        Input candidate = best_;
        remove(candidate, end - length, length);
        end -= offer(std::move(candidate)) ? length : std::min(stride, end);
      }
    }
  }

  void shrink_case(std::size_t i) {
    const auto in_case = [i](auto remove) {
      return [=](Input& input, std::size_t first, std::size_t count) {
        remove(input[i], first, count);
      };
    };
    remove_runs([&] { return best_[i][0].size(); }, in_case(erase_columns));
    remove_runs([&] { return best_[i].size(); }, in_case(erase<Case>));
    // One run for each wall of a large plan would take hours, and make it no easier to read.
    const auto marks = [&] { return count_marks(best_[i]); };
    const bool readable = judge_.write({best_[i]}).size() <= kReadableBytes;
    remove_runs(marks, in_case(clear_marks), readable ? 1 : marks() / kSamples + 1);
    if (thorough_) remove_two_lines(i);
  }

  /// A tie between the person and the fire survives only if both their ways get shorter at once.
  void remove_two_lines(std::size_t i) {
    const std::size_t lines = best_[i].size() + best_[i][0].size();
    if (lines > kMostLinesToPair) return;
    for (std::size_t later = 1; later < lines; ++later) {
      for (std::size_t earlier = 0; earlier < later && in_time(); ++earlier) {
        Input candidate = best_;
        erase_line(candidate[i], later);
        erase_line(candidate[i], earlier);
        if (offer(std::move(candidate))) return;
      }
    }
  }

  const Judge& judge_;
  Input best_;
  std::function<bool(const Input&)> fails_;
  std::function<bool()> in_time_;
  bool thorough_ = false;
  bool cut_short_ = false;
  std::unordered_set<std::size_t> offered_;  // hashes of their text
};

}  // namespace

bool shrink(const Judge& judge, Input input, const std::function<bool(const Input&)>& fails,
            const std::function<bool()>& in_time) {
  return Shrinker(judge, std::move(input), fails, in_time).finish();
}

}  // namespace mulbul::check
