import numpy as np
import pytest
from scipy import stats

from tests.report.samples import fit, table
from wilks.services.projecting import score_map

STAKES = {"priors": '{"g000": 8, "g001": 1, "g002": 3}', "costs": '{"g001": {"g000": 20, "g002": 4}}'}


def cells(found):
    """Some cells of the grid: their scores, and the groups that are shown there."""
    regions = found.regions.T
    places = np.random.default_rng(0).integers(regions.shape, size=(1500, regions.ndim))
    low, high = found.frame.T
    return low + (high - low) * (places + 0.5) / regions.shape, regions[tuple(places.T)]


def mapped(model):
    return score_map(model, model.analysis.canonical, list(range(len(model.document.groups))))


@pytest.mark.parametrize(
    ("method", "m"),
    [("linear", 2), ("quadratic", 1), ("quadratic", 2), ("naive_bayes", 2), ("regularized", 2)],
)
def test_regions_are_what_the_model_assigns(service, api, method, m):
    data, options = table(3, m, gap=1), {"method": method, **STAKES}
    model = fit(service, data, **options)
    canonical, (scores, shown) = model.analysis.canonical, cells(mapped(model))
    x = scores @ np.linalg.inv(canonical.raw) + canonical.scatter.overall_mean
    labels = api.classify(api.fit(data, target="class", **options), {"rows": x.tolist()})["labels"]
    assert [model.document.groups[k] for k in shown] == labels
    assert len(set(labels)) > 1


def test_with_more_axes_regions_are_the_linear_rule_on_two(service, api):
    data = table(5, 4, gap=1)
    model = fit(service, data, costs=STAKES["costs"])
    canonical, (scores, shown) = model.analysis.canonical, cells(mapped(model))
    x = scores @ np.linalg.pinv(canonical.raw[:, :2]) + canonical.scatter.overall_mean
    served = api.fit(data, target="class", costs=STAKES["costs"])
    labels = api.classify(served, {"rows": x.tolist()}, axes=2)["labels"]
    assert [model.document.groups[k] for k in shown] == labels


def test_quadratic_regions_follow_the_normal_laws_of_the_scores(service):
    found = mapped(fit(service, method="quadratic"))
    scores, shown = cells(found)
    rows = [found.scores[found.groups == k] for k in range(3)]
    densities = [stats.multivariate_normal(own.mean(axis=0), np.cov(own.T)).logpdf(scores) for own in rows]
    assert (np.argmax(densities, axis=0) == shown).all()


def test_an_ellipse_holds_95_percent_of_its_normal_group(service):
    found = mapped(fit(service))
    own = found.scores[found.groups == 2]
    offsets = found.curves[2] - own.mean(axis=0)
    distances = (offsets @ np.linalg.inv(np.cov(own.T)) * offsets).sum(axis=1)
    assert stats.chi2.cdf(distances, 2) == pytest.approx(0.95)


def test_the_area_under_a_density_is_its_prior(service):
    found = mapped(fit(service, table(3, 1), method="quadratic", **STAKES))
    areas = [curve.mean() * np.ptp(found.frame) for curve in found.curves.values()]
    assert areas == pytest.approx([8 / 12, 1 / 12, 3 / 12], rel=0.002)
