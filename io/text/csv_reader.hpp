// CSV files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mulbul::text {

class TextInput;

using Fields = std::vector<std::string>;
using IsHeader = std::function<bool(const Fields&)>;

inline constexpr std::size_t kMostTitleLines = 20;

/// The column with one of `names`, which are in lower case; any case matches.
std::optional<std::size_t> find_column(const Fields& header,
                                       std::initializer_list<std::string_view> names);

/// Reads the numbers of one file, which may use decimal points or decimal commas, but not both.
class Decimals {
 public:
  /// `separator` parts the file's fields.
  explicit Decimals(char separator = ',') : separator_(separator) {}

  /// A finite number. Throws `InputError`, starting with `where`. Where commas part the fields,
  /// "1,234" could hold either kind of mark, and is refused.
  double parse(std::string_view field, std::string_view where, std::string_view column);
  /// The same for an amount, which unlike a coordinate may well be written in thousands: so
  /// "1.234" is refused too, in the files of countries that part fields with semicolons, and
  /// "1,234" in any file whose numbers so far leave the comma in doubt.
  double parse_amount(std::string_view field, std::string_view where, std::string_view column);
  /// For a number that has been parsed with all its fellows. Refuses "1.234" among semicolons, and
  /// "1,234" among tabs or bars, if none of them has shown what its mark is.
  void check_mark(std::string_view field, std::string_view where, std::string_view column) const;

 private:
  char separator_;
  std::string first_;  // the first number that had a mark
  bool is_mark_sure_ = false;
};

struct Csv {
  struct Row {
    std::string where;       ///< "file:line".
    Fields fields;           ///< As many as the header has.
    std::size_t absent = 0;  ///< How many of them, at its end, the line did not have.
  };

  Fields header;  ///< Empty if none was found.
  std::vector<Row> rows;
  Decimals decimals;
};

/// Reads fields parted by commas, semicolons, tabs or bars. The header is the first of the first
/// few lines that `is_header` accepts, so a title above it does no harm. Empty rows, comments
/// such as "# checked in May" and repeats of the header are skipped. Headings are `as_seen`.
Csv read_csv(const std::filesystem::path& path, const IsHeader& is_header);
Csv read_csv(TextInput& input, const IsHeader& is_header);

/// Takes out the columns that have no heading and no value.
void drop_empty_columns(Csv& table);

}  // namespace mulbul::text
