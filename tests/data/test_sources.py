import subprocess
import sys

import numpy as np
import pytest

from teachal_lib import data
from teachal_lib.data import Dataset


@pytest.mark.parametrize("name", data.TABLE1)
def test_table1_sets_match_the_paper(name, paper_data):
    dataset, source = data.load(name), data.TABLE1[name]
    assert dataset.X.shape == (source.rows, source.columns)
    assert round(dataset.minority, 3) == source.minority
    if name in ("shuttle", "covtype", "mnist35"):
        positive = {"shuttle": "1", "covtype": "2", "mnist35": "3"}[name]
        assert np.sum(dataset.y == 1) == dataset.classes[positive]


@pytest.mark.parametrize(
    ("name", "fingerprint"),
    [("breast_cancer", "dd78708e54c23690"), ("digits35", "407fd7447d780dda")],
)
def test_bundled_sets_keep_their_fingerprints(name, fingerprint):
    assert data.load(name).fingerprint == fingerprint


def test_loading_imports_nothing_slow():
    script = (
        "import sys; from teachal_lib import data; data.split(data.load('plane'));"
        "print({'sklearn', 'scipy', 'pandas', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"


def test_order_and_number_type_of_the_source_do_not_matter():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 4, (20_000, 5)), rng.choice(3, 20_000, p=[0.2, 0.5, 0.3])
    order = rng.permutation(len(y))
    a = Dataset.from_rows("a", X.astype(np.uint8), y)
    b = Dataset.from_rows("b", np.nextafter(X, np.inf)[order], y.astype(str)[order])
    assert a.fingerprint == b.fingerprint
    assert np.array_equal(a.X, b.X) and np.array_equal(a.y, b.y)
    expected = np.column_stack([X, np.where(y == 1, 1, -1)])
    assert sorted(np.column_stack([a.X, a.y]).tolist()) == sorted(expected.tolist())


def test_fingerprint_notices_one_value_and_one_label():
    X, y = np.arange(12.0).reshape(6, 2), np.array([1, 1, 1, 1, 1, 0])
    moved, flipped = X.copy(), y.copy()
    moved[3, 0] += 0.001
    flipped[0] = 0
    versions = [(X, y), (moved, y), (X, flipped), (X[:, ::-1], y)]
    assert len({Dataset.from_rows("", *v).fingerprint for v in versions}) == 4


def test_unknown_name_lists_the_known_ones():
    with pytest.raises(ValueError, match=r"dataset must be one of skin, .*plane.*'mnist'"):
        data.load("mnist")


@pytest.mark.parametrize("damage", ["cut", "text", "shape", "nan"])
def test_a_bad_file_of_the_users_is_named_and_left_alone(damage, tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHAL_DATA", str(tmp_path))
    path = tmp_path / "jm1.npz"
    X = np.full((10 if damage == "shape" else 10_880, 21), np.nan if damage == "nan" else 0.0)
    np.savez_compressed(path, X=X, y=np.arange(len(X)) % 2)
    content = {"cut": path.read_bytes()[:-40], "text": b"a,b\n"}.get(damage, path.read_bytes())
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"jm1\.npz is damaged or is not jm1"):
        data.load("jm1")
    assert path.read_bytes() == content


@pytest.mark.parametrize("noise", [0, 0.2])
def test_synthetic_labels_are_flipped_at_the_stated_rate(noise):
    plane, line = data.plane(20_000, noise=noise), data.threshold(20_000, noise=noise, cut=0.7)
    above = plane.X[:, 1] > 0.8 - 0.6 * plane.X[:, 0]
    assert np.mean(above != (plane.y > 0)) == pytest.approx(noise, abs=0.01)
    assert np.mean((line.X[:, 0] > 0.7) != (line.y > 0)) == pytest.approx(noise, abs=0.01)
    with pytest.raises(ValueError, match="noise"):
        data.plane(noise=noise + 0.6)


@pytest.mark.parametrize("name", data.SYNTHETIC)
def test_synthetic_rows_are_not_sorted(name):
    dataset = data.load(name)
    for column in (dataset.y, *dataset.X.T):
        assert abs(np.corrcoef(np.arange(len(column)), column)[0, 1]) < 0.06
