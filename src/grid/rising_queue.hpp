#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace mulbul::detail {

/// Numbered items by their times, earliest first and then by number. It is quickest where few come
/// earlier than the last that was taken, as in a search or a simulation: the later ones then wait
/// unsorted, in bins by the first byte in which their time differs from the present.
class RisingQueue {
 public:
  using Entry = std::pair<std::uint64_t, std::size_t>;  ///< The time as bits that rise with it.
  struct Event {
    double time;
    std::size_t item;
  };

  /// It tries to have a `batch` of them `coming`, which slows those that are added soon after.
  explicit RisingQueue(std::size_t batch = 1) : batch_(batch) {}

  [[nodiscard]] bool empty() const { return size_ == 0; }

  void push(double time, std::size_t item) {
    const auto bits = std::bit_cast<std::uint64_t>(time + 0.0);
    file({(bits & kSign) != 0 ? ~bits : bits | kSign, item});
    ++size_;
  }

  Event pop() {
    while (sorted_.empty() && late_.empty()) open_next_bins();
    const bool is_late = sorted_.empty() || (!late_.empty() && sorted_.back() > late_.front());
    if (is_late) std::ranges::pop_heap(late_, std::greater());
    std::vector<Entry>& from = is_late ? late_ : sorted_;
    const auto [key, item] = from.back();
    from.pop_back();
    --size_;
    return {std::bit_cast<double>((key & kSign) != 0 ? key ^ kSign : ~key), item};
  }

  /// Up to so many that are soon to be taken.
  [[nodiscard]] std::span<const Entry> coming(std::size_t most) const {
    return std::span(sorted_).last(std::min(most, sorted_.size()));
  }

  void clear() {
    while (words_in_use_ != 0) take_first_bin().clear();
    sorted_.clear();
    late_.clear();
    present_ = size_ = 0;
  }

 private:
  static constexpr std::uint64_t kSign = std::uint64_t{1} << 63U;
  static constexpr std::size_t kBins = std::size_t{8} * 256;

  void file(Entry entry) {
    if (entry.first <= present_) {
      late_.push_back(entry);
      std::ranges::push_heap(late_, std::greater());
      return;
    }
    const std::size_t byte = (std::bit_width(entry.first ^ present_) - 1U) / 8;
    const std::size_t bin = 256 * byte + ((entry.first >> (8 * byte)) & 255U);
    bins_[bin].push_back(entry);
    in_use_[bin / 64] |= std::uint64_t{1} << (bin % 64);
    words_in_use_ |= 1U << (bin / 64);
  }

  [[nodiscard]] std::size_t first_bin() const {
    // Some bin is in use, but GCC 15 cannot tell without the remainder.
    const auto word = static_cast<std::size_t>(std::countr_zero(words_in_use_)) % in_use_.size();
    return 64 * word + static_cast<std::size_t>(std::countr_zero(in_use_[word]));
  }

  std::vector<Entry>& take_first_bin() {
    const std::size_t bin = first_bin();
    in_use_[bin / 64] &= in_use_[bin / 64] - 1;
    if (in_use_[bin / 64] == 0) words_in_use_ &= words_in_use_ - 1;
    return bins_[bin];
  }

  /// Sorts the next few small bins, or spreads a large one over finer bins.
  void open_next_bins() {
    constexpr std::size_t kMostSorted = 48;
    constexpr std::size_t kMostKept = 512;
    const auto next_is_sorted = [&] {
      return first_bin() < 256 || bins_[first_bin()].size() <= kMostSorted;
    };
    const std::size_t byte = first_bin() / 256;
    do {
      const bool is_sorted = next_is_sorted();
      std::vector<Entry>& bin = take_first_bin();
      if (is_sorted) {
        std::ranges::sort(bin);
        sorted_.insert(sorted_.end(), bin.begin(), bin.end());
        present_ = bin.back().first;
      } else {
        present_ = std::ranges::min(bin).first;
        for (const Entry& entry : bin)
          entry.first == present_ ? sorted_.push_back(entry) : file(entry);
        std::ranges::sort(sorted_);
      }
      bin.clear();
      if (bin.capacity() > kMostKept) bin.shrink_to_fit();
    } while (!sorted_.empty() && sorted_.size() < batch_ && words_in_use_ != 0 &&
             first_bin() / 256 == byte && next_is_sorted());
    std::ranges::reverse(sorted_);
  }

  std::size_t batch_;
  std::uint64_t present_ = 0;  // entries up to this are in `sorted_` or `late_`
  std::vector<Entry> sorted_;  // falling
  std::vector<Entry> late_;    // a heap
  std::vector<std::vector<Entry>> bins_{kBins};
  std::array<std::uint64_t, kBins / 64> in_use_{};
  std::uint32_t words_in_use_ = 0;
  std::size_t size_ = 0;
};

}  // namespace mulbul::detail
