// Training a quantizer, and its codes.

#include "kentron/quantizer.hpp"

#include "arrays.hpp"
#include "base/buffer.hpp"
#include "calls.hpp"

namespace kentron::python {
namespace {

using Codebooks = std::vector<Dense>;
using CodeArray = nb::ndarray<nb::ro, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

Quantizer quantizer_of(const Codebooks& codebooks) {
  Quantizer quantizer;
  for (const Dense& codebook : codebooks) {
    quantizer.codebooks.push_back(widened(view_of(codebook)));
    quantizer.type = view_of(codebook).type;
  }
  return quantizer;
}

template <class Vectors>
nb::object rows_of(Vectors vectors, std::size_t rows, std::size_t columns) {
  return std::visit(
      [&]<class T>(std::vector<T>& values) {
        return array_of<T>(std::move(values), {rows, columns});
      },
      vectors);
}

nb::tuple train(const Rows& rows, std::int64_t n_codes, std::int64_t n_subspaces,
                std::int64_t rows_per_code, std::string_view effort, std::uint64_t seed,
                const Run& run) {
  const QuantizerOptions options{n_codes, n_subspaces, rows_per_code, parse_effort(effort), seed};
  QuantizerFit fit =
      without_gil([&] { return train_quantizer(rows.view(), options, options_of(run)); });
  nb::list codebooks;
  for (Matrix& codebook : fit.quantizer.codebooks) {
    codebooks.append(array_of(std::move(codebook), fit.quantizer.type));
  }
  return nb::make_tuple(codebooks, fit.warnings);
}

nb::object encode_rows(const Codebooks& codebooks, const Rows& rows, const Run& run) {
  const Quantizer quantizer = quantizer_of(codebooks);
  return rows_of(without_gil([&] { return encode(quantizer, rows.view(), options_of(run)); }),
                 rows.view().rows, codebooks.size());
}

nb::object decode_rows(const Codebooks& codebooks, const CodeArray& codes, const Run& run) {
  const Quantizer quantizer = quantizer_of(codebooks);
  const auto as = [&]<class T>(T) -> CodesView {
    return std::span(static_cast<const T*>(codes.data()), codes.nbytes() / sizeof(T));
  };
  const CodesView view = codes.itemsize() == 1   ? as(std::uint8_t{})
                         : codes.itemsize() == 2 ? as(std::uint16_t{})
                                                 : as(std::uint32_t{});
  return rows_of(without_gil([&] { return decode(quantizer, view, options_of(run)); }),
                 codes.shape(0), quantizer.columns());
}

}  // namespace

void define_quantizer(nb::module_& module) {
  module.def("train_quantizer", train);
  module.def("encode", encode_rows);
  module.def("decode", decode_rows);
}

}  // namespace kentron::python
