#pragma once

#include <string>
#include <vector>

#include "io/csv_layout.hpp"
#include "kentron/table_model.hpp"

namespace kentron::cli {

/// An empty path means that the file was not asked for.
struct FitRequest {
  /// Files or folders.
  std::vector<std::string> data;
  io::CsvOptions csv;
  TableOptions options;
  /// If false, starting centers decide k.
  bool k_given = false;
  std::string start;
  RunOptions run;
  std::string checkpoint;
  std::string out;
  std::string centers;
  std::string model;
  std::string report;
  bool json = false;
};

struct PredictRequest {
  std::string model;
  /// Files or folders.
  std::vector<std::string> data;
  io::CsvOptions csv;
  RunOptions run;
  std::string out = "-";
  bool distance = false;
};

struct DescribeRequest {
  std::string model;
  std::string report;
  bool json = false;
};

struct ClassifyRequest {
  /// Files or folders.
  std::vector<std::string> data;
  std::string target;
  std::string test;
  io::CsvOptions csv;
  TableOptions options;
  RunOptions run;
  std::string model;
  bool json = false;
};

void execute(const FitRequest& request);
void execute(const PredictRequest& request);
void execute(const DescribeRequest& request);
void execute(const ClassifyRequest& request);

}  // namespace kentron::cli
