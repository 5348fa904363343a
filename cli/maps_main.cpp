#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "io/files/litter.hpp"

int main(int argc, char** argv) {
  using namespace mulbul::cli;
  return run_program(argc, argv, [](CLI::App& app) {
    mulbul::files::discard_litter_on_signals();
    add_fill(app);
    add_flood(app);
    add_spread(app);
    add_escape(app);
  });
}
