#pragma once

#include <array>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "cli/maps/folder.hpp"
#include "cli/maps/map_options.hpp"
#include "cli/maps/progress_bar.hpp"
#include "cli/maps/summary.hpp"
#include "io/draw/map_picture.hpp"
#include "io/files/outputs.hpp"
#include "io/gis/frame.hpp"
#include "io/gis/places.hpp"
#include "io/gis/raster_file.hpp"
#include "io/report/subject.hpp"
#include "io/text/csv_reader.hpp"
#include "mulbul/execution.hpp"
#include "mulbul/resample.hpp"

namespace mulbul::cli {

using Json = nlohmann::ordered_json;

/// A user's table, yet to be read.
struct TableFile {
  std::string name;  ///< FILE or FILE:SHEET.

  text::Csv operator()(const text::IsHeader& is_header) const;
};

/// One run of a map command: its options, its outputs, and what it tells the user on the way.
class Job {
 public:
  /// Calls `work` with a job, and words a refusal of the library's as the user named things.
  static void run(const MapOptions& options, const std::function<void(Job&)>& work);

  [[nodiscard]] const MapOptions& options() const { return options_; }
  [[nodiscard]] files::Outputs& outputs() { return outputs_; }
  files::fs::path add_raster(const files::fs::path& path) {
    return outputs_.add(path, {".tif", ".tiff"});
  }

  /// For a command that writes to a DIR, with all the files that it ever writes there.
  void use_folder(const FolderArguments& folder, const std::vector<FolderFile>& files);
  /// Whether this run is to write that one: it can be made, and --only does not leave it out.
  [[nodiscard]] bool wants(std::string_view name) const;
  files::fs::path in_folder(std::string_view name) { return outputs_.add(folder_ / name); }

  /// What messages call one of the library's inputs.
  void name_input(const std::string& input, Vocabulary::Input named) {
    vocabulary_.inputs[input] = std::move(named);
  }
  void note(const Findings& findings);
  /// Of how the inputs were read.
  void note(std::string_view message);
  [[nodiscard]] Note notes() {
    return [this](std::string_view message) { note(message); };
  }

  /// Each shows its progress under the name given. The `remedy` is for work that outgrows memory.
  Execution execution(std::string stage,
                      std::string_view remedy = "use a smaller area or larger cells");
  /// For a simulation of so many seconds: it shows the simulated time, and the time left.
  Execution simulating(double until);
  gis::WriteOptions writing(const files::fs::path& path);

  /// Opens the raster that --layer, --band and --nodata describe, or another.
  gis::RasterFile open_first(const std::string& name) {
    return open(options_.first_grid(name), options_.band, options_.nodata, "--nodata");
  }
  gis::RasterFile open(const std::string& name, int band = 0, std::optional<double> nodata = {},
                       std::string_view nodata_option = {});
  /// No output may then replace its file, and findings about `input` call it by its name.
  TableFile open_table(const std::string& given, const std::string& input = {});
  /// A raster's values on the map's grid.
  Resampled read_onto(gis::RasterFile& file, const Frame& frame, Resampling resampling);
  gis::PlaceTable read_places(const std::vector<std::string>& arguments, const Frame& frame,
                              gis::PlaceOptions how);

  /// A field of seconds or costs, with nodata where it is infinite.
  void write_field(const files::fs::path& path, const Frame& frame, GridView<const double> field,
                   const gis::Band& band);
  /// The same for floats, in the DIR.
  void write_floats(std::string_view name, const Frame& frame, GridView<const float> field,
                    const gis::Band& band);
  void write_table(std::string_view name, const Table& table);

  [[nodiscard]] draw::MapShape shape_of(const Frame& frame, const CellSizes& sizes) const {
    return {frame.rows, frame.columns, sizes, frame.is_south_up(), options_.common.threads};
  }

  /// From --cell-size, or else the frame. That is the study's, so notes then place cells by it.
  CellSizes cell_sizes(const Frame& frame, std::string_view name);
  /// From the frame. Both note what a flat grid gets wrong there.
  CellSizes own_cell_sizes(const Frame& frame, std::string_view name);

  /// For the report, unless `name` is empty. Call it before the long work, which a bad one would
  /// waste.
  void read_basemap(const std::string& name, const Frame& frame);
  /// For a report on the map called `name`. The notes so far are its warnings, or follow the
  /// `assumptions`.
  [[nodiscard]] report::Subject subject(const std::string& name, const Frame& frame,
                                        const CellSizes& sizes,
                                        std::vector<std::string> assumptions) const;

  /// Puts the outputs in place, then prints the summary in one of its forms.
  void finish(Json json, std::string_view text);

 private:
  struct Notice {
    std::string message;
    std::optional<Finding> finding;
  };

  explicit Job(const MapOptions& options)
      : options_(options), bar_(!options.common.quiet), outputs_(options.overwrite) {}
  void tell(Notice notice);

  const MapOptions& options_;
  ProgressBar bar_;
  files::Outputs outputs_;
  files::fs::path folder_;
  std::vector<std::string> wanted_;
  Vocabulary vocabulary_{.flags = true};
  std::vector<Notice> notes_;
  gis::Basemap basemap_;
};

/// The columns `stem` and x, and `stem` and y, as PLACES would give those cells: their centres, or
/// with no georeference, their columns and rows.
std::array<Column, 2> coordinates_of(const std::string& stem, std::span<const Cell> cells,
                                     const Frame& frame);

/// An object for each row, keyed by the headings, without the columns of cells.
Json rows_of(const Table& table);

}  // namespace mulbul::cli
