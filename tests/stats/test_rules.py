import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from tests.stats.samples import (
    canonical_of,
    iris,
    moments_of,
    pooled_covariance,
    probabilities,
    proportional,
    sample,
    samples,
    scatter_of,
    seeded,
    total_scatter,
    within_scatter,
)
from wilks.stats.decision import Stakes
from wilks.stats.moments import Moments
from wilks.stats.rules import Method, SingularGroupError, classification_functions, fit_rule

METHODS = [Method("linear"), Method("quadratic"), Method("naive_bayes"), Method("regularized", 0.3, 0.4)]


def covariance(x, groups, k, method):
    own, df = total_scatter(x[groups == k]), (groups == k).sum() - 1
    if method.name == "linear":
        return pooled_covariance(x, groups)
    if method.name != "regularized":
        return own / df if method.name == "quadratic" else np.diag(np.diag(own)) / df
    scale = np.sqrt(np.diag(pooled_covariance(x, groups)))
    blend = (1 - method.pooling) * own + method.pooling * within_scatter(x, groups)
    blend /= (1 - method.pooling) * df + method.pooling * (len(x) - groups.max() - 1)
    blend /= np.outer(scale, scale)
    sphere = np.trace(blend) / len(blend) * np.eye(len(blend))
    return ((1 - method.shrinkage) * blend + method.shrinkage * sphere) * np.outer(scale, scale)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
@seeded
@given(samples())
def test_rules_give_gaussian_densities_and_posteriors(method, rows):
    x, groups = rows
    stakes, rule = proportional(groups), fit_rule(moments_of(x, groups), method)
    logs = np.transpose(
        [
            stats.multivariate_normal.logpdf(x, x[groups == k].mean(axis=0), covariance(x, groups, k, method))
            for k in np.unique(groups)
        ]
    )
    found = rule.distances(x).total + rule.log_determinants + x.shape[1] * np.log(2 * np.pi)
    assert_allclose(found / -2, logs, 1e-9, 1e-9)
    assert_allclose(probabilities(rule, stakes, x), special.softmax(logs + stakes.log_priors, 1), 0, 1e-9)


@pytest.mark.parametrize(("pooling", "name"), [(1, "linear"), (0, "quadratic")])
@seeded
@given(samples())
def test_the_regularized_rule_ends_in_linear_and_quadratic(pooling, name, rows):
    x, groups = rows
    moments, stakes = moments_of(x, groups), proportional(groups)
    found = probabilities(fit_rule(moments, Method("regularized", pooling, 0)), stakes, x)
    assert_allclose(found, probabilities(fit_rule(moments, Method(name)), stakes, x), 0, 1e-10)


def test_with_equal_priors_the_classes_are_scikit_learns():
    x, groups = sample(0, [40, 40, 40], 5, apart=0.4)
    found = probabilities(fit_rule(moments_of(x, groups), Method("linear")), proportional(groups), x)
    assert (found.argmax(axis=1) == LinearDiscriminantAnalysis().fit(x, groups).predict(x)).all()


def test_the_published_classification_functions_of_iris():
    slopes, constants = classification_functions(scatter_of(*iris()), np.full(3, 1 / 3))
    assert_allclose(slopes[0], [23.544, 23.588, -16.431, -17.398], 0, 5e-4)
    assert_allclose(constants, [-86.308, -72.853, -104.368], 0, 5e-4)


def test_all_the_axes_classify_as_the_linear_rule_and_fewer_as_their_scores():
    x, groups = sample(0, [9, 12, 7], 4)
    stakes, canonical = proportional(groups), canonical_of(x, groups)
    rule = fit_rule(moments_of(x, groups), Method("linear"))
    assert_allclose(probabilities(rule.on_axes(canonical.raw), stakes, x), probabilities(rule, stakes, x))
    first = canonical.scores(x)[:, :1]
    expected = probabilities(fit_rule(moments_of(first, groups), Method("linear")), stakes, first)
    assert_allclose(probabilities(rule.on_axes(canonical.raw[:, :1]), stakes, x), expected)


def test_a_very_far_row_goes_to_the_group_on_its_side():
    rule = fit_rule(moments_of(np.array([[0.0], [1], [2], [3]]), np.array([0, 0, 1, 1])), Method("linear"))
    found = probabilities(rule, Stakes(np.array([0.5, 0.5])), np.array([[-1e30], [1e30]]))
    assert found.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("name", ["quadratic", "naive_bayes", "regularized"])
def test_a_variable_constant_in_a_group_is_named_or_rules_the_group_out(name):
    x, groups = sample(0, [9, 7, 8], 3)
    x[groups == 1, 2] = 0.1
    with pytest.raises(SingularGroupError) as refusal:
        fit_rule(moments_of(x, groups), Method(name))
    assert (refusal.value.group, refusal.value.variable) == (1, 2)
    lenient = fit_rule(moments_of(x, groups), Method(name), strict=False)
    assert probabilities(lenient, proportional(groups), x).any(axis=0).tolist() == [True, False, True]


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_a_group_without_rows_has_no_probability(method):
    x, groups = sample(0, [9, 9], 2)
    found = probabilities(fit_rule(Moments.of(x, 2 * groups, 3), method), Stakes(np.full(3, 1 / 3)), x)
    expected = probabilities(fit_rule(moments_of(x, groups), method), proportional(groups), x)
    assert_allclose(found, np.insert(expected, 1, 0, axis=1))


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_without_variables_a_rule_answers_with_the_priors(method):
    x, groups = np.zeros((4, 0)), np.array([0, 1, 1, 1])
    found = probabilities(fit_rule(moments_of(x, groups), method), proportional(groups), x)
    assert_allclose(found, [[0.25, 0.75]] * 4)
