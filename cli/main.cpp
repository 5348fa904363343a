#include "cli/commands.hpp"
#include "cli/program.hpp"

int main(int argc, char** argv) {
  return mulbul::cli::run_program(argc, argv, [](CLI::App& app) {
    mulbul::cli::add_fire(app);
    mulbul::cli::add_rain(app);
  });
}
