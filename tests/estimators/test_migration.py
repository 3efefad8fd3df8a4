"""What was pickled by an earlier version loads, and predicts as it did."""

import gzip
import pickle
from pathlib import Path

import joblib
import pytest
from pytest import approx
from sklearn.base import clone

from cartlib.estimators import ForestClassifier, TreeClassifier, forests, migration
from tests.estimators.pickles.table import table

X, Y, MASS = table()


@pytest.mark.parametrize("name", ["tree", "regressor", "array", "forest", "forest_regressor"])
@pytest.mark.parametrize("version", [1, 2])
def test_a_model_of_an_earlier_format_is_whole(version, name):
    stored = Path(__file__).with_name("pickles") / f"format_{version}.pickle.gz"
    models, answers = pickle.loads(gzip.decompress(stored.read_bytes()))
    model, gave = pickle.loads(pickle.dumps(models[name])), answers[name]
    rows = X[["length"]].to_numpy() if name == "array" else X
    assert model.predict(rows).tolist() == gave["predict"]
    assert model.feature_importances_ == approx(gave["importances"])
    if "proba" in gave:
        assert model.predict_proba(rows).tolist() == gave["proba"]
    if "samples" in gave:
        assert [sample.tolist() for sample in model.estimators_samples_] == gave["samples"]
    else:
        assert len(model.rules().splitlines()) == model.get_n_leaves()
        assert model.draw(max_depth=99).alt.count("\n") == 2 * model.get_n_leaves() - 2
        assert model.pruning_path().leaves[-1] == 1
        assert not hasattr(model, "cv_results_") or model.plot_cv().alt
    assert clone(model).missing == ("surrogates" if version == 1 else "split")


@pytest.mark.parametrize("model", [TreeClassifier(), ForestClassifier(2)])
def test_a_newer_format_is_refused(model, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(migration, "FORMAT", 99)
        newer.setattr(forests, "pack_batch", lambda _batch: "packed in a newer way")
        stored = pickle.dumps(model.fit(X, Y))
    with pytest.raises(ValueError, match="newer cartlib"):
        pickle.loads(stored)


def test_a_memory_mapped_model_predicts(tmp_path):
    tree = TreeClassifier().fit(X, Y)
    joblib.dump(tree, tmp_path / "tree")
    loaded = joblib.load(tmp_path / "tree", mmap_mode="r")
    assert (loaded.predict(X) == tree.predict(X)).all()
    assert loaded.pruning_path().alphas == approx(tree.pruning_path().alphas)
