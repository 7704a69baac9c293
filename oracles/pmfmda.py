"""The stated baseline: PMFMDA's updates in dense float64 NumPy, as its authors have them."""

import numpy as np

from mdbench import Floats, Training
from mdbench_plugins.models.pmfmda import Pmfmda

FLOOR = 1e-100  # Denormal numbers would slow it.


def factorise(model: Pmfmda, train: Training) -> tuple[Floats, Floats]:
    a, sm, sd = train.associations, train.mirna_similarity, train.disease_similarity
    lu, lv, l1, l2 = model.lambda_u, model.lambda_v, model.lambda_1, model.lambda_2
    u, v = np.split(train.rng().random((sum(a.shape), model.rank)), [len(a)])
    for _ in range(model.sweeps):
        pull = a.T @ u + 2 * l2 * (sd @ v)
        v = np.maximum(v * pull / ((a * (u @ v.T)).T @ u + lv * v + 2 * l2 * v @ (v.T @ v)), FLOOR)
        pull = a @ v + 2 * l1 * (sm @ u)
        u = np.maximum(u * pull / ((a * (u @ v.T)) @ v + lu * u + 2 * l1 * u @ (u.T @ u)), FLOOR)
    return u, v


def objective(model: Pmfmda, train: Training, u: Floats, v: Floats) -> float:
    a, u, v = train.associations, u.astype(float), v.astype(float)
    terms = [
        (1, a * (a - u @ v.T)),
        (model.lambda_u, u),
        (model.lambda_v, v),
        (model.lambda_1, u @ u.T - train.mirna_similarity),
        (model.lambda_2, v @ v.T - train.disease_similarity),
    ]
    return sum(weight / 2 * float(np.sum(matrix**2)) for weight, matrix in terms)
