// Training a quantizer, and its codes.

#include "kentron/quantizer.hpp"

#include "base/buffer.hpp"
#include "calls.hpp"
#include "rows.hpp"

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

nb::object rows_of(Codes codes, std::size_t rows, std::size_t columns) {
  return std::visit(
      [&]<class T>(std::vector<T>& values) {
        return array_of<T>(std::move(values), {rows, columns});
      },
      codes);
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

template <class T>
void decode_rows(const Codebooks& codebooks, const CodeArray& codes,
                 const nb::ndarray<T, nb::c_contig, nb::device::cpu>& rows, const Run& run) {
  const Quantizer quantizer = quantizer_of(codebooks);
  const auto as = [&]<class Code>(Code) -> CodesView {
    return std::span(static_cast<const Code*>(codes.data()), codes.nbytes() / sizeof(Code));
  };
  const CodesView view = codes.itemsize() == 1   ? as(std::uint8_t{})
                         : codes.itemsize() == 2 ? as(std::uint16_t{})
                                                 : as(std::uint32_t{});
  without_gil(
      [&] { decode(quantizer, view, std::span(rows.data(), rows.size()), options_of(run)); });
}

}  // namespace

void define_quantizer(nb::module_& module) {
  module.def("train_quantizer", train);
  module.def("encode", encode_rows);
  module.def("decode", decode_rows<float>);
  module.def("decode", decode_rows<double>);
}

}  // namespace kentron::python
