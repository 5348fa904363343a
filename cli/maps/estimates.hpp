// The memory that a study and its outputs take, which is known only once its places are read or its
// ponds are found. Each function throws `InputError`, with the size needed, if that is not free.
#pragma once

#include "cli/maps/job.hpp"
#include "mulbul/evacuation.hpp"
#include "mulbul/flood_study.hpp"

namespace mulbul::cli {

/// For an argument of PLACES, if it is a table in a file. That is held whole while it is placed.
void require_memory_to_read(const std::string& argument);

/// For the wanted outputs of a flood.
void require_memory_to_write(const FloodStudy& study, const Frame& frame, const Job& job);

/// For all but the routes, which the study asks for itself.
void require_memory_to_evacuate(const EvacuationOptions& options, const Frame& frame);

/// For the wanted outputs of an evacuation.
void require_memory_to_write(const Evacuation& study, const Frame& frame, const Job& job);

/// For a network's picture and report, which are drawn on the cells of that frame.
void require_memory_to_draw(const Frame& frame, const Job& job);

}  // namespace mulbul::cli
