"""Every comparison method in dense float64 NumPy, straight from its formulas.

The tests use these as oracles, and the benchmark as baselines. They share no code with the
plugins, and take from the model object only its parameters. Names follow the formulas: `a` is the
training matrix, `sm` and `sd` the similarities, `u` and `v` the factors.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.linalg import inv, norm
from scipy.optimize import minimize, nnls
from scipy.special import expit

from mdbench import Training

Matrix = Any
TINY = 1e-300


def divide(x: Matrix, y: Matrix) -> Matrix:
    return np.divide(x, y, out=np.zeros(np.broadcast(x, y).shape), where=y != 0)


def flush(x: Matrix) -> Matrix:
    """Denormal numbers would slow a long multiplicative run."""
    x[x < 1e-100] = 0
    return x


def inputs(train: Training) -> tuple[Matrix, Matrix, Matrix]:
    return train.associations, train.mirna_similarity, train.disease_similarity


def parts(train: Training) -> list[list[Matrix]]:
    sides = train.similarities("mirna"), train.similarities("disease")
    return [[part.values for part in side.parts.values()] for side in sides]


def neighbours(s: Matrix, k: int) -> Matrix:
    distance = -s
    np.fill_diagonal(distance, np.inf)
    return np.argsort(distance, axis=1, kind="stable")[:, : min(k, len(s) - 1)]


def neighbour_graph(s: Matrix, k: int) -> Matrix:
    n = np.zeros_like(s)
    np.put_along_axis(n, neighbours(s, k), 1, axis=1)
    n *= s
    return (n + n.T) / 2


def normalised(s: Matrix) -> Matrix:
    scale = divide(1, np.sqrt(s.sum(axis=1)))
    return scale[:, None] * s * scale


def squared_distances(x: Matrix) -> Matrix:
    squares = (x**2).sum(axis=1)
    return squares[:, None] + squares - 2 * (x @ x.T)


def wknkn(model: Any, train: Training) -> Matrix:
    def votes(a: Matrix, s: Matrix) -> Matrix:
        p = np.zeros(a.shape)
        for i, n in enumerate(neighbours(s, model.neighbours)):
            p[i] = divide(model.decay ** np.arange(len(n)) * s[i, n] @ a[n], s[i, n].sum())
        return p

    a, sm, sd = inputs(train)
    return np.maximum(a, (votes(a, sm) + votes(a.T, sd).T) / 2)


def expression(model: Any, train: Training) -> Matrix:
    def min_max(x: Matrix) -> Matrix:
        x = 2**x if model.expression_scale == "linear" else x
        return (x - np.nanmin(x)) / (np.nanmax(x) - np.nanmin(x))

    e = np.zeros(train.shape)
    if model.expression != "none" and "expression" in train.side:
        levels = np.ma.masked_invalid(train.side["expression"]).mean(axis=1).filled(np.nan)
        e += np.nan_to_num(min_max(levels))[:, None]
    if model.expression == "cohort":
        cohorts = min_max(train.side["cohort-expression"])
        e = np.where(np.isnan(cohorts), e, cohorts)
    return model.weight_floor + (1 - model.weight_floor) * e


def rlsmda(model: Any, train: Training) -> Matrix:
    if model.variant == "no-inverse":
        hm, hd = (2 * s @ s for s in (train.mirna_similarity, train.disease_similarity))
    else:
        unfilled = train.similarities("mirna").primary, train.similarities("disease").primary
        hm, hd = (s @ inv(s + model.eta * np.eye(len(s))) for s in unfilled)
    a, w = train.associations, model.mirna_weight
    return w * (hm @ a) + (1 - w) * (a @ hd.T)


def rwrmda(model: Any, train: Training) -> Matrix:
    a, s, r = train.associations, train.mirna_similarity, model.restart
    if model.variant == "stationary":
        roots = np.sqrt(s.sum(axis=1))
        step = (1 - r) * divide(s, np.outer(roots, roots)) + r * np.eye(len(s))
        return np.linalg.matrix_power(step, 2**14) @ a
    p0 = a if model.seeds == "binary" else divide(a, a.sum(axis=0))
    return r * (inv(np.eye(len(s)) - (1 - r) * divide(s, s.sum(axis=0))) @ p0)


def ncpmda(model: Any, train: Training) -> Matrix:
    a, sm, sd = inputs(train)
    if model.variant == "epsilon":
        a = np.where(a == 0, 1e-30, a)
    total = divide(sm @ a, norm(a, axis=0)) + divide(a @ sd, norm(a, axis=1)[:, None])
    return divide(total, norm(sm, axis=1)[:, None] + norm(sd, axis=0))


def cmfmda(model: Any, train: Training) -> Matrix:
    _, sm, sd = inputs(train)
    t = wknkn(model, train)
    p, s, q = np.linalg.svd(t, full_matrices=False)
    k = min(model.rank, int((s > 1e-6 * s[0]).sum()))
    u, v = p[:, :k] * np.sqrt(s[:k]), q[:k].T * np.sqrt(s[:k])
    lm, ld, penalty = model.lambda_m, model.lambda_d, model.penalty * np.eye(k)
    for _ in range(model.sweeps):
        u = (t @ v + lm * (sm @ u)) @ inv(v.T @ v + penalty + lm * (u.T @ u))
        v = (t.T @ u + ld * (sd @ v)) @ inv(u.T @ u + penalty + ld * (v.T @ v))
    return u @ v.T


def imcmda_factors(model: Any, train: Training) -> tuple[Matrix, Matrix]:
    a, sm, sd = inputs(train)
    rng = train.rng()
    h, w = (rng.random((size, model.rank)) for size in a.shape)
    c, gm, gd = sm.T @ a @ sd, sm.T @ sm, sd.T @ sd
    gm_h = gm @ h
    for _ in range(model.sweeps):
        gd_w = gd @ w
        h = flush(h * (c @ w) / (gm_h @ (w.T @ gd_w) + model.lambda_1 * h + TINY))
        gm_h = gm @ h
        w = flush(w * (c.T @ h) / (gd_w @ (h.T @ gm_h) + model.lambda_2 * w + TINY))
    return h, w


def imcmda(model: Any, train: Training) -> Matrix:
    h, w = imcmda_factors(model, train)
    return (train.mirna_similarity @ h) @ (train.disease_similarity @ w).T


def imipmf_problem(model: Any, train: Training) -> tuple[Any, Any]:
    """The scores, and the objective with its gradient, as functions of Y, D and C flattened."""
    a, e = train.associations, expression(model, train)
    w = np.where(a, e, model.weight_floor) if model.weights == "reversed" else np.where(a, 1, e)
    mean = divide(a, a.sum(axis=1)[:, None]) if model.variant == "constrained" else 0 * a

    def factors(x: Matrix) -> tuple[Matrix, Matrix]:
        y, d, c = np.split(x.reshape(-1, model.rank), np.cumsum(a.shape))
        return y + mean @ c, d

    def scores(x: Matrix) -> Matrix:
        m, d = factors(x)
        return m @ d.T

    def objective(x: Matrix) -> tuple[float, Matrix]:
        m, d = factors(x)
        g = expit(m @ d.T)
        error = g - a
        weighted = w * error
        slope = weighted * g * (1 - g)
        by_m = slope @ d
        gradient = np.vstack([by_m, slope.T @ m, mean.T @ by_m]).ravel() + model.penalty * x
        return (np.vdot(weighted, error) + model.penalty * (x @ x)) / 2, gradient

    return scores, objective


def imipmf(model: Any, train: Training) -> Matrix:
    scores, objective = imipmf_problem(model, train)
    x = train.rng().normal(0, 0.1, (train.shape[0] + 2 * train.shape[1]) * model.rank)
    # SciPy tests the gain of one iteration, and the model that of five.
    options: Any = {"maxiter": model.iterations, "ftol": model.tolerance / 5}
    return scores(minimize(objective, x, jac=True, method="L-BFGS-B", options=options).x)


def wbsmda(model: Any, train: Training) -> Matrix:
    def side(known: Matrix, s: Matrix) -> Matrix:
        s = s.T if model.variant == "literal" else (s - np.diag(np.diag(s))).T
        s = np.ascontiguousarray(s)
        within = np.array([s[linked].max(axis=0, initial=0) for linked in known.T])
        between = np.array([s[~linked].max(axis=0, initial=0) for linked in known.T])
        return divide(within, between).T

    known = train.known
    fm, fd = side(known, train.mirna_similarity), side(known.T, train.disease_similarity).T
    f, cold_mirnas, cold_diseases = fm * fd, ~known.any(axis=1), ~known.any(axis=0)
    f[cold_mirnas] = fm[cold_mirnas]
    f[:, cold_diseases] = fd[:, cold_diseases]
    f[np.ix_(cold_mirnas, cold_diseases)] = 0
    return f


def hdmp(model: Any, train: Training) -> Matrix:
    a, s, f = train.associations, train.mirna_similarity, np.zeros(train.shape)
    divisors = {"family": model.alpha, "cluster": model.beta} if model.groups else {}
    for i, n in enumerate(neighbours(s, model.neighbours)):
        votes = s[i, n][:, None] * a[n]
        for name, divisor in divisors.items():
            if name in train.side and train.side[name][i]:
                members = train.side[name] == train.side[name][i]
                votes[members[n]] *= 1 + a[members].mean(axis=0) / divisor
        f[i] = votes.sum(axis=0)
    return f


def grnmf(model: Any, train: Training) -> Matrix:
    t, rng = wknkn(model, train), train.rng()
    gm, gd = (
        neighbour_graph(s, model.graph_neighbours)
        for s in (train.mirna_similarity, train.disease_similarity)
    )
    dm, dd = gm.sum(axis=1)[:, None], gd.sum(axis=1)[:, None]
    u, v = (rng.random((size, model.rank)) for size in t.shape)
    l0, lm, ld = model.penalty, model.lambda_m, model.lambda_d
    for _ in range(model.sweeps):
        u = flush(u * (t @ v + lm * (gm @ u)) / (u @ (v.T @ v) + l0 * u + lm * dm * u + TINY))
        v = flush(v * (t.T @ u + ld * (gd @ v)) / (v @ (u.T @ u) + l0 * v + ld * dd * v + TINY))
    return u @ v.T


def simplex(x: Matrix) -> Matrix:
    ordered = np.sort(x)[::-1]
    thresholds = (np.cumsum(ordered) - 1) / np.arange(1, len(x) + 1)
    return np.maximum(x - thresholds[ordered > thresholds][-1], 0)


def amvml(model: Any, train: Training) -> Matrix:
    def graph(views: list[Matrix], c: Matrix, f: Matrix, alpha: float) -> Matrix:
        b: Matrix = sum(weight * view for weight, view in zip(c, views, strict=True))
        wanted, z = (b - alpha / 2 * squared_distances(f)) / c.sum(), np.zeros_like(b)
        for i in np.flatnonzero((b > 0).any(axis=1)):
            z[i, b[i] > 0] = simplex(wanted[i, b[i] > 0])
        return (z + z.T) / 2

    def weights(views: list[Matrix], z: Matrix) -> Matrix:
        return 1 / (2 * np.maximum([norm(z - view) for view in views], 1e-12))

    a, alpha, beta = train.associations, model.alpha, model.beta
    vm, vd = ([s - np.diag(np.diag(s)) for s in side] for side in parts(train))
    cm, cd = np.ones(len(vm)) / len(vm), np.ones(len(vd)) / len(vd)
    total = 1 + 2 * alpha + 2 * beta
    for _ in range(model.rounds):
        f = a
        for _ in range(model.sweeps):
            zm, zd = graph(vm, cm, f, alpha), graph(vd, cd, f.T, beta)
            nm, nd, f = normalised(zm), normalised(zd), a
            for _ in range(math.ceil(math.log(1e-12, 1 - 1 / total))):
                f = (a + 2 * alpha * (nm @ f) + 2 * beta * (f @ nd)) / total
        cm, cd = weights(vm, zm), weights(vd, zd)
    return f


def pmamca(model: Any, train: Training) -> Matrix:
    def least_squares(a: Matrix, q: Matrix, v: Matrix) -> Matrix:
        rows = zip(a, q, strict=True)
        return np.array([np.linalg.solve(v.T * w @ v + penalty, v.T @ (w * y)) for y, w in rows])

    a, penalty = train.associations, model.penalty * np.eye(model.rank)
    q, v = np.where(a, 1, expression(model, train)), train.rng().random((a.shape[1], model.rank))
    for _ in range(model.sweeps):
        u = least_squares(a, q, v)
        v = least_squares(a.T, q.T, u)
    return u @ v.T


def nrlmf(model: Any, train: Training) -> Matrix:
    def fill_cold(u: Matrix, s: Matrix, warm: Matrix) -> None:
        for i in np.flatnonzero(~warm):
            n = np.flatnonzero(warm)[np.argsort(-s[i, warm], kind="stable")[: model.neighbours]]
            u[i] = divide(s[i, n] @ u[n], s[i, n].sum())

    a, sm, sd = inputs(train)
    rng = train.rng()
    graphs = (neighbour_graph(s, model.neighbours) for s in (sm, sd))
    lm, ld = (np.diag(g.sum(axis=1)) - g for g in graphs)
    q, ca = 1 + (model.importance - 1) * a, model.importance * a
    u, v = (rng.normal(0, model.rank**-0.5, (size, model.rank)) for size in a.shape)
    sum_u, sum_v = np.zeros_like(u), np.zeros_like(v)
    for _ in range(model.sweeps):
        gradient = (q * expit(u @ v.T) - ca) @ v + model.penalty * u + model.alpha * (lm @ u)
        sum_u += gradient**2
        u -= model.learning_rate * divide(gradient, np.sqrt(sum_u))
        gradient = (q * expit(u @ v.T) - ca).T @ u + model.penalty * v + model.beta * (ld @ v)
        sum_v += gradient**2
        v -= model.learning_rate * divide(gradient, np.sqrt(sum_v))
    fill_cold(u, sm, a.any(axis=1))
    fill_cold(v, sd, a.any(axis=0))
    return u @ v.T


def mclpmda(model: Any, train: Training) -> Matrix:
    a, g, b = train.associations, model.retention, model.mirna_weight
    nm, nd = (normalised(sum(side)) for side in parts(train))
    hm, hd = (inv(np.eye(len(n)) - (1 - g) * n) for n in (nm, nd))
    return b * g * (hm @ a) + (1 - b) * g * (a @ hd)


def lplns(model: Any, train: Training) -> Matrix:
    def propagate(a: Matrix, t: Matrix, k: int) -> Matrix:
        w = np.zeros((len(t), len(t)))
        for i, n in enumerate(neighbours(-squared_distances(t).round(9), k) if len(t) > 1 else ()):
            # Least squares with a soft sum(w) = 1 has the constrained solution, up to scale.
            system = np.vstack([(t[i] - t[n]).T, np.eye(len(n)), np.ones(len(n))])
            solution = nnls(system, np.r_[np.zeros(len(system) - 1), 1])[0]
            w[i, n] = solution / solution.sum()
        return inv(np.eye(len(t)) - model.absorption * w) @ a

    a, t = train.associations, wknkn(model, train)
    fm, fd = propagate(a, t, model.mirna_neighbours), propagate(a.T, t.T, model.disease_neighbours)
    return (1 - model.absorption) / 2 * (fm + fd.T)


def lfemda(model: Any, train: Training) -> Matrix:
    a, sm, sd = inputs(train)
    rng, eye = train.rng(), np.eye(model.rank)
    l0, l1, mu = model.lambda_0, model.lambda_1, model.mu
    u, v = (rng.random((size, model.rank)) for size in a.shape)
    x, z = u + rng.random(u.shape), v + rng.random(v.shape)
    for _ in range(model.sweeps):
        u = (a @ v + l1 * (sm @ x) + mu * x) @ inv(v.T @ v + l1 * (x.T @ x) + (l0 + mu) * eye)
        v = (a.T @ u + l1 * (sd @ z) + mu * z) @ inv(u.T @ u + l1 * (z.T @ z) + (l0 + mu) * eye)
        x = (l1 * (sm @ u) + mu * u) @ inv(l1 * (u.T @ u) + mu * eye)
        z = (l1 * (sd @ v) + mu * v) @ inv(l1 * (v.T @ v) + mu * eye)
    return u @ v.T


LITERAL: dict[str, Callable[[Any, Training], Matrix]] = {
    version.__name__: version
    for version in (
        *(rlsmda, rwrmda, ncpmda, cmfmda, imcmda, imipmf, wbsmda, hdmp),
        *(grnmf, amvml, pmamca, nrlmf, mclpmda, lplns, lfemda),
    )
}
