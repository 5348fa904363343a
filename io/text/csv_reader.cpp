#include "io/text/csv_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/text/characters.hpp"
#include "io/text/text_input.hpp"
#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::text {
namespace {

constexpr std::string_view kSeparators = ",;\t|";
constexpr std::size_t kLongestRecord = std::size_t{16} << 20U;

/// Splits a line into fields, a quoted one of which may run on over more lines. No library's
/// parser both takes a bare 5" pipe and reports an unclosed quote: GDAL's swallows the rows after
/// either, and libcsv refuses both or neither.
class Splitter {
 public:
  explicit Splitter(char separator, std::size_t expected = 1) : separator_(separator) {
    fields_.reserve(expected);
    fields_.emplace_back();
  }

  /// Returns false if the line ends inside quotes.
  bool take(std::string_view line) {
    if (state_ == State::quoted) fields_.back() += '\n';
    while (!line.empty()) {
      // Within a field, only one character matters.
      const bool is_within = state_ == State::bare || state_ == State::quoted;
      const std::size_t plain =
          is_within ? std::min(line.find(state_ == State::bare ? separator_ : '"'), line.size())
                    : 0;
      fields_.back().append(line.substr(0, plain));
      if (plain < line.size()) take(line[plain]);
      line.remove_prefix(std::min(plain + 1, line.size()));
    }
    return state_ != State::quoted;
  }

  /// Whether text followed a closing quote, as it does when an earlier quote was never closed.
  [[nodiscard]] bool has_stray_quote() const { return stray_; }

  Fields finish() {
    for (std::string& field : fields_) {
      if (const std::string_view seen = trim_unseen(field); seen.size() < field.size())
        field = std::string(seen);
    }
    return std::move(fields_);
  }

 private:
  enum class State { start, bare, quoted, closed };

  void take(char c) {
    if (c == '"' && state_ != State::bare) {
      if (state_ == State::closed) fields_.back() += c;
      state_ = state_ == State::quoted ? State::closed : State::quoted;
    } else if (c == separator_ && state_ != State::quoted) {
      fields_.emplace_back();
      state_ = State::start;
    } else {
      fields_.back() += c;
      stray_ |= state_ == State::closed && !is_blank(c);
      if (state_ == State::start && !is_blank(c)) state_ = State::bare;
    }
  }

  char separator_;
  State state_ = State::start;
  bool stray_ = false;
  Fields fields_;
};

std::optional<std::string_view> next_line(TextInput& input) {
  const auto line = input.next_untrimmed_line(kLongestRecord);
  if (!line) return line;
  std::string_view odd = find_not_utf8(*line);
  if (odd.empty()) odd = line->substr(std::min(line->find('\0'), line->size()));
  if (!odd.empty()) input.fail(input.last_line(), fmt::format("found {}", describe_character(odd)));
  return line;
}

/// Or the fence of a table that was pasted from Markdown. A row may start so too, as in
/// "#12,300,400".
bool is_comment(std::string_view line, char separator) {
  return (line.starts_with('#') || line.starts_with("```")) &&
         line.find(separator) == std::string_view::npos;
}

/// The end of a record whose last line, just taken, ends inside quotes, as that of a header does
/// if a spreadsheet's cell has several lines. Nothing is taken. Empty if no quote soon closes it.
std::string_view rest_of_record(TextInput& input, Splitter splitter) {
  constexpr std::size_t kLookedAt = 4096;
  const std::string_view ahead = input.peek(kLookedAt).substr(0, kLookedAt);
  for (const std::string_view line : split(ahead, '\n')) {
    if (!splitter.take(line)) continue;
    const bool may_be_cut = line.end() == ahead.end() && ahead.size() == kLookedAt;
    return may_be_cut || splitter.has_stray_quote() ? ""
                                                    : std::string_view(ahead.begin(), line.end());
  }
  return {};
}

/// Returns the separator.
std::optional<char> read_header(TextInput& input, const IsHeader& is_header, Fields& header) {
  for (std::size_t tried = 0; tried <= kMostTitleLines; ++tried) {
    const auto next = next_line(input);
    if (!next) break;
    const std::string line(*next);
    if (const std::size_t at = line.find('\r'); at != std::string::npos) {
      input.fail(input.last_line(), fmt::format("found {}", describe_character(line.substr(at))));
    }
    for (const char separator : kSeparators) {
      Splitter splitter(separator);
      std::size_t more_lines = 0;
      if (!splitter.take(line)) {
        for (const std::string_view more : split(rest_of_record(input, splitter), '\n')) {
          splitter.take(more);
          more_lines += trim(more).empty() ? 0 : 1;
        }
      }
      header = splitter.finish();
      std::ranges::transform(header, header.begin(), as_seen);
      if (!is_header(header)) continue;
      while (more_lines-- > 0) next_line(input);
      return separator;
    }
  }
  header.clear();
  return std::nullopt;
}

bool repeats_header(const Fields& fields, const Fields& header) {
  return std::ranges::equal(fields, header, {}, as_seen) && !to_number(header[0]);
}

/// Such a row would otherwise pass for a name with nothing after it.
bool has_other_separator(const Fields& fields, std::size_t named) {
  // A remark may well have commas.
  return fields.size() < named && std::ranges::any_of(kSeparators, [&](char separator) {
           const std::vector<std::string_view> pieces = split(fields[0], separator);
           return pieces.size() == named && std::ranges::any_of(pieces, [](std::string_view piece) {
                    return to_number(trim(piece)).has_value();
                  });
         });
}

Csv read_lines(TextInput& input, const IsHeader& is_header) {
  Csv table;
  const std::optional<char> separator = read_header(input, is_header, table.header);
  if (!separator) return table;
  table.decimals = Decimals(*separator);
  const std::size_t written = table.header.size();
  while (table.header.size() > 1 && table.header.back().empty()) table.header.pop_back();
  const std::size_t named = table.header.size();

  while (auto line = next_line(input)) {
    const std::size_t first_line = input.last_line();
    if (is_comment(*line, *separator)) continue;
    // A list of shapes, one to a line, needs no quotes around their commas.
    const bool is_whole = written == 1 && !line->starts_with('"') && line->ends_with(')');
    Splitter splitter(is_whole ? '\n' : *separator, written);
    while (line && !splitter.take(*line)) line = next_line(input);
    if (!line || splitter.has_stray_quote()) {
      input.fail(
          first_line,
          "a quote opens a field here and does not close it; write \"\" for a quote in quotes");
    }
    Fields fields = splitter.finish();
    if (std::ranges::all_of(fields, &std::string::empty)) continue;
    while (fields.size() > named && fields.back().empty()) fields.pop_back();
    if (repeats_header(fields, table.header)) continue;  // files joined end to end
    if (fields.size() > named) {
      input.fail(
          first_line,
          fmt::format("the row has {}, but the header {} {}; put quotes around a "
                      "field that holds the separator",
                      counted(fields.size(), "field"), written > named ? "names" : "has", named));
    }
    if (has_other_separator(fields, named))
      input.fail(first_line, "the row's fields are not parted as the header's are");
    const std::size_t absent = named - fields.size();
    fields.resize(named);
    table.rows.push_back(
        {fmt::format("{}:{}", input.name(), first_line), std::move(fields), absent});
  }
  return table;
}

[[noreturn]] void refuse_mark(std::string_view field, std::string_view where,
                              std::string_view column) {
  throw InputError(fmt::format(
      "{}: column \"{}\" has {}, whose {} could mark decimals or thousands; write it without",
      where, column, describe_text(field),
      field.find(',') != std::string_view::npos ? "comma" : "point"));
}

}  // namespace

std::optional<std::size_t> find_column(const Fields& header,
                                       std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(header, name, lower_case);
    if (found != header.end()) return static_cast<std::size_t>(found - header.begin());
  }
  return std::nullopt;
}

double Decimals::parse(std::string_view field, std::string_view where, std::string_view column) {
  const auto refuse = [&](std::string_view why) {
    return InputError(fmt::format("{}: column \"{}\" has {}{}", where, column,
                                  field.empty() ? "nothing" : describe_text(field), why));
  };
  std::string pointed(field);
  std::ranges::replace(pointed, ',', '.');
  const std::optional<double> number = to_number(pointed);
  if (!number || !std::isfinite(*number))
    throw refuse(", where a number with no thousands marks is expected");

  const std::size_t mark = pointed.find('.');
  if (mark == std::string::npos) return *number;
  if (field[mark] == ',' && separator_ == ',' && could_be_grouped(field)) {
    throw refuse(", whose comma could mark decimals or thousands; use a decimal point");
  }
  if (first_.empty()) first_ = field;
  is_mark_sure_ |= !could_be_grouped(field);
  if (first_.find(field[mark]) == std::string::npos) {
    throw refuse(fmt::format(
        ", but the file also has {}; use one decimal mark, and none for thousands", first_));
  }
  return *number;
}

double Decimals::parse_amount(std::string_view field, std::string_view where,
                              std::string_view column) {
  const double amount = parse(field, where, column);
  if (!could_be_grouped(field)) return amount;
  const bool has_comma = field.find(',') != std::string_view::npos;
  if (has_comma ? is_mark_sure_ : separator_ != ';') return amount;
  refuse_mark(field, where, column);
}

void Decimals::check_mark(std::string_view field, std::string_view where,
                          std::string_view column) const {
  const bool has_comma = field.find(',') != std::string_view::npos;
  if (!is_mark_sure_ && could_be_grouped(field) && has_comma != (separator_ == ';'))
    refuse_mark(field, where, column);
}

Csv read_csv(const std::filesystem::path& path, const IsHeader& is_header) {
  TextInput input(path);
  return read_csv(input, is_header);
}

Csv read_csv(TextInput& input, const IsHeader& is_header) {
  // Excel's "Macintosh" CSV ends its lines with a carriage return alone.
  constexpr std::size_t kLookedAt = 1U << 16U;
  const std::string_view start = input.peek(kLookedAt);
  const std::size_t end = start.find_first_of("\r\n");
  const std::size_t next = start.find_first_not_of('\r', end);
  if (next == std::string_view::npos || start[next] == '\n') return read_lines(input, is_header);
  std::string whole;
  for (std::string_view more; !(more = input.peek(1)).empty(); input.skip(more.size()))
    whole += more;
  std::ranges::replace(whole, '\r', '\n');
  TextInput mended(input.name(), whole);
  return read_lines(mended, is_header);
}

void drop_empty_columns(Csv& table) {
  for (std::size_t column = table.header.size(); column-- > 0;) {
    const auto is_empty = [column](const Csv::Row& row) { return row.fields[column].empty(); };
    if (!table.header[column].empty() || !std::ranges::all_of(table.rows, is_empty)) continue;
    const auto offset = static_cast<std::ptrdiff_t>(column);
    table.header.erase(table.header.begin() + offset);
    for (Csv::Row& row : table.rows) row.fields.erase(row.fields.begin() + offset);
  }
}

}  // namespace mulbul::text
