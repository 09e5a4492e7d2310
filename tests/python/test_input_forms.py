"""The arrays, matrices and frames that users hold."""

import pickle
import tracemalloc

import numpy as np
import pandas
import polars
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from answers import check, digest, fit, planted
from kentron import KMeans


def test_memory_layout_does_not_matter(tmp_path):
    """Fortran, strided, reversed, unaligned, big-endian and mapped input give the same bits."""
    rows = np.random.default_rng(19).normal(size=(400, 5))
    plain = fit(rows, rows[:6].copy())
    check(plain, rows)
    np.save(tmp_path / "rows.npy", rows)
    forms = {
        "fortran": np.asfortranarray(rows),
        "strided": np.repeat(rows, 2, axis=1)[:, ::2],
        "reversed": rows[::-1, ::-1].copy()[::-1, ::-1],
        "unaligned": np.frombuffer(b"\0" + rows.tobytes(), offset=1).reshape(rows.shape),
        "big-endian": rows.astype(">f8"),
        "read-only map": np.load(tmp_path / "rows.npy", mmap_mode="r"),
    }
    for name, form in forms.items():
        model = fit(form, form[:6])
        assert digest(model) == digest(plain), name
        assert_array_equal(model.predict(form), plain.labels_, name)


def test_arguments_are_left_untouched():
    """Rows, starting centers and weights keep every bit, even with copy_x=False."""
    rows, _, start = planted(20, [[0.001, 7], [900, 7]], 0.5)
    weights = np.linspace(0.5, 3, len(rows))
    before = [array.tobytes() for array in (rows, start, weights)]
    for copy_x in (True, False):
        model = fit(rows, start, weights, copy_x=copy_x)
        assert [array.tobytes() for array in (rows, start, weights)] == before, f"{copy_x=}"
        assert not np.shares_memory(model.cluster_centers_, start)
        check(model, rows, weights)


def test_narrow_and_wide_number_types():
    """uint8, int8, large int64 and float16 rows are clustered by value, without wrap-around."""
    for dtype, low, high in [
        ("u1", 10, 245),
        ("i1", -120, 120),
        ("i8", -4e12, 4e12),
        ("f2", 300, 4000),
    ]:
        rows, groups, start = planted(21, [[low, high], [high, low]], 5, each=200, dtype=dtype)
        model = fit(rows, start.astype(np.float64))
        assert_array_equal(model.labels_, groups, dtype)
        check(model, rows)


def test_predict_with_the_other_float_type():
    """A float32 model labels float64 rows without rounding them, and the reverse works too."""
    centers = np.array([[1.0], [3.0]])
    narrow = fit(centers.astype(np.float32), centers.astype(np.float32))
    assert_array_equal(narrow.predict(np.array([[2 - 1e-12], [2.0], [2 + 1e-12]])), [0, 0, 1])
    wide = fit(centers, centers.copy())
    assert_array_equal(wide.predict(np.array([[1.5], [2.0], [2.5]], np.float32)), [0, 0, 1])


def test_untidy_sparse_matrices():
    """CSR with unsorted, repeated or 64-bit indices is clustered as the matrix it stands for."""
    rng = np.random.default_rng(22)
    values, columns = rng.integers(1, 2**20, 1200) / 2**18, rng.integers(0, 8, 1200)
    rows = np.zeros((200, 8))
    np.add.at(rows, (np.arange(1200) // 6, columns), values)
    for index_type in (np.int32, np.int64):
        matrix = sparse.csr_matrix((values.copy(), columns.copy(), np.arange(0, 1201, 6)), (200, 8))
        matrix.indices, matrix.indptr = columns.astype(index_type), matrix.indptr.astype(index_type)
        model = fit(matrix, rows[:4].copy())
        check(model, rows)
        assert_array_equal(model.predict(matrix), model.labels_)
        assert_array_equal(matrix.indices, columns, "the input was rearranged")


def test_infinities_are_refused():
    """An infinity in fit, predict, transform, score or the starting centers raises ValueError."""
    rows, groups, start = planted(23, [[0, 0], [5, 5]], 1)
    model = fit(rows, start)
    for infinity in (np.inf, -np.inf):
        bad = rows.copy()
        bad[-1, -1] = infinity
        for call in (
            lambda x: fit(x, start),
            lambda x: fit(rows, x[-2:]),
            model.predict,
            model.transform,
            model.score,
        ):
            with pytest.raises(ValueError, match="infinity"):
                call(bad)
    assert_array_equal(model.predict(rows), groups)


def test_reordered_columns_at_predict():
    """Reordered DataFrame columns are refused, never taken by position."""
    rows, groups, start = planted(25, [[0, 9], [9, 0]], 1)
    frame = pandas.DataFrame(rows, columns=["age", "income"])
    model = fit(frame, start)
    assert_array_equal(model.predict(frame), groups)
    with pytest.raises(ValueError, match="height"):
        model.predict(frame.rename(columns={"age": "height"}))
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[["income", "age"]])


def test_saved_and_edited_models():
    """A pickled model keeps every bit, and predict follows cluster_centers_ when it is replaced."""
    rows, groups, start = planted(26, [[0, 0], [4, 0], [0, 4]], 1)
    model = fit(rows, start)
    copy = pickle.loads(pickle.dumps(model))
    assert digest(copy) == digest(model)
    assert_array_equal(copy.predict(rows), groups)
    copy.cluster_centers_ = copy.cluster_centers_[::-1].copy()
    assert_array_equal(copy.predict(rows), 2 - groups)


@pytest.mark.parametrize("dtype", ["f4", "f8", "i2", "?"])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"])
def test_every_sparse_format(layout, dtype):
    """Each gives the dense result, and is not changed."""
    rows = (np.random.default_rng(32).poisson(0.6, (60, 9))).astype(dtype)
    expected = fit(rows, rows[:4] + np.linspace(0, 0.1, 36).reshape(4, 9))
    for kind in ("matrix", "array"):
        matrix = getattr(sparse, f"{layout}_{kind}")(rows)
        model = fit(matrix, expected.init)
        assert_array_equal(model.cluster_centers_, expected.cluster_centers_, strict=True)
        assert_array_equal(model.predict(matrix), expected.labels_)
        assert_allclose(model.transform(matrix), expected.transform(rows), rtol=1e-6)
        assert matrix.format == layout
        assert_array_equal(matrix.toarray(), rows, strict=True)


def test_sparse_matrices_without_values_or_with_false_row_starts():
    model = fit(np.eye(3), np.eye(3) * [1, 2, 3])
    assert_array_equal(model.transform(sparse.csr_array((2, 3))), np.ones((2, 3)))
    matrix = sparse.csr_array(np.eye(3))
    assert matrix.has_canonical_format
    matrix.indptr[-1] = 99
    with pytest.raises(ValueError, match="beyond its values"):
        model.predict(matrix)


@pytest.mark.parametrize("count", [50, 30_000], ids=["small", "large"])
def test_frames_and_lists_give_the_arrays_bits(count):
    rows = np.random.default_rng(33).integers(0, 50, (count, 3))
    frame = pandas.DataFrame(rows, columns=["a", "b", "c"])
    expected = fit(rows, rows[:4], max_iter=3)
    for form in (frame, frame.astype("Int64"), polars.from_pandas(frame), rows.tolist()):
        model = fit(form, form[:4], max_iter=3)
        assert digest(model) == digest(expected)
        assert_array_equal(model.predict(form[7:8]), expected.labels_[7:8])
        assert list(getattr(model, "feature_names_in_", "abc")) == ["a", "b", "c"]
        assert hasattr(model, "feature_names_in_") != isinstance(form, list)


def test_contiguous_rows_are_neither_copied_nor_written():
    rows = np.random.default_rng(1).normal(size=(20_000, 50))
    rows.flags.writeable = False
    tracemalloc.start()
    KMeans(3, max_iter=2).fit(rows).predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 20
