#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "kentron/errors.hpp"
#include "kentron/matrix.hpp"
#include "kentron/options.hpp"

namespace kentron {

struct QuantizerOptions {
  /// The number of centers in each sub-space.
  std::int64_t n_codes = 256;
  /// The columns are cut into this many runs. If they do not divide, the first runs are one wider.
  std::int64_t n_subspaces = 1;
  /// Training draws this many rows for each code, and at least 6,144 in all. 0 means all rows.
  std::int64_t rows_per_code = 320;
  Effort effort = Effort::automatic;
  std::uint64_t seed = 0;
};

/// Stands for a row by the nearest center in each sub-space.
struct Quantizer {
  /// The width of a row.
  [[nodiscard]] std::size_t columns() const;

  /// For each sub-space, in the order of the columns, one row for each code.
  std::vector<Matrix> codebooks;
  /// That of the rows it was trained on.
  ElementType type = ElementType::float64;
};

struct QuantizerFit {
  Quantizer quantizer;
  std::vector<std::string> warnings{};
};

/// Row after row, one code for each sub-space, in the smallest type that holds every code.
using Codes =
    std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::uint32_t>>;
/// Codes of any of those types, in memory that the caller owns.
using CodesView = std::variant<std::span<const std::uint8_t>, std::span<const std::uint16_t>,
                               std::span<const std::uint32_t>>;

/// The rows are dense and in host memory, here and in `encode`.
QuantizerFit train_quantizer(const MatrixView& rows, const QuantizerOptions& options,
                             const RunOptions& run = {});

/// In each sub-space, what `predict` gives: the nearest center, and the lowest code in a tie.
Codes encode(const Quantizer& quantizer, const MatrixView& rows, const RunOptions& run = {});

/// Writes the rows that the codes stand for, one after another.
void decode(const Quantizer& quantizer, const CodesView& codes, std::span<float> rows,
            const RunOptions& run = {});
void decode(const Quantizer& quantizer, const CodesView& codes, std::span<double> rows,
            const RunOptions& run = {});

/// Throws the OptionError that `train_quantizer` would, before any data is at hand.
void validate(const QuantizerOptions& options);

}  // namespace kentron
