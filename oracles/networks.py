"""The seven graph networks as their equations stand: dense, in float64, with no shortcut.

Each function takes a network only for what was drawn at random (its weights, noise and samples),
and returns the literal loss and scores. `drop(values, rate)` stands for dropout.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import elu, leaky_relu, relu

from mdbench import Training
from oracles.similarities import literal_best_match, literal_kernel

Drop = Callable[[Tensor, float], Tensor]


@dataclass
class Case:
    model: Any
    train: Training
    drawn: dict[str, Tensor]
    """Weights, noise and samples, by name."""
    state: dict[str, Tensor] = field(default_factory=dict)
    """What training changes without a gradient."""

    def __post_init__(self) -> None:
        self.a = torch.tensor(self.train.associations)
        self.m, self.d = self.train.shape

    def similarities(self) -> tuple[Tensor, Tensor]:
        given = self.train.mirna_similarity, self.train.disease_similarity
        sm, sd = map(torch.tensor, given)
        if getattr(self.model, "zero_fill", False):
            km, kd = self.kernels()
            return torch.where(sm != 0, sm, km), torch.where(sd != 0, sd, kd)
        return sm, sd

    def kernels(self) -> list[Tensor]:
        return [torch.tensor(literal_kernel(each.numpy())) for each in (self.a, self.a.T)]

    def samples(self) -> tuple[Tensor, Tensor, Tensor]:
        i, j = self.drawn["samples.mirnas"], self.drawn["samples.diseases"]
        return i, j, self.a[i, j]

    def lin(self, name: str, x: Tensor) -> Tensor:
        return x @ self.drawn[f"{name}.weight"].T + self.drawn.get(f"{name}.bias", 0)


def joint(sm: Tensor, a: Tensor, sd: Tensor) -> Tensor:
    return torch.cat([torch.cat([sm, a], 1), torch.cat([a.T, sd], 1)])


def bipartite(a: Tensor) -> Tensor:
    return joint(0 * a @ a.T, a, 0 * a.T @ a)


def eye(s: Tensor) -> Tensor:
    return torch.eye(len(s), dtype=s.dtype)


def normalised(s: Tensor) -> Tensor:
    degrees = s.sum(1)
    root = torch.diag(torch.where(degrees == 0, 1, degrees) ** -0.5)
    return root @ s @ root


def entropy(p: Tensor, y: Tensor) -> Tensor:
    return -(y * p.log() + (1 - y) * (1 - p).log()).mean()


def shares(logits: Tensor, graph: Tensor) -> Tensor:
    raised = logits.exp() * (graph != 0)
    return raised / raised.sum(1, keepdim=True).clamp_min(1e-100)


def convolutions(case: Case, name: str, s: Tensor, x: Tensor) -> list[Tensor]:
    s = torch.where((eye(s) == 1) & (s == 0), 1, s)
    outputs = []
    for layer in range(2):
        w, c = (case.drawn[f"{name}.{kind}.{layer}"] for kind in ("weights", "biases"))
        x = relu(normalised(s) @ x @ w + c)
        outputs.append(x)
    return outputs


def nimcgcn(case: Case, drop: Drop | None) -> Tensor:
    z = []
    for side, s in zip(("mirnas", "diseases"), case.similarities(), strict=True):
        x = convolutions(case, f"{side}.convolutions", s, case.drawn[f"{side}.noise"])[1]
        x = case.lin(f"{side}.dense.0", x)
        x = case.lin(f"{side}.dense.2", relu(case.lin(f"{side}.dense.1", relu(x))))
        z.append(relu(x) if case.model.last_relu else x)
    f = z[0] @ z[1].T
    if drop is None:
        return f
    return 0.8 * ((f[case.a == 1] - 1) ** 2).sum() + 0.2 * (f[case.a == 0] ** 2).sum()


def mmgcn(case: Case, drop: Drop | None) -> Tensor:
    z = []
    sides = zip(("mirnas", "diseases"), case.similarities(), case.kernels(), strict=True)
    for side, *views in sides:
        x = case.drawn[f"{side}.noise"]
        c = [h for v, s in enumerate(views) for h in convolutions(case, f"{side}.views.{v}", s, x)]
        means = torch.stack([each.mean() for each in c])
        a = case.lin(f"{side}.attention.2", relu(case.lin(f"{side}.attention.0", means))).sigmoid()
        z.append(case.lin(f"{side}.merge", torch.cat([a[k] * c[k] for k in range(4)], 1)))
    f = z[0] @ z[1].T
    return ((f - case.a) ** 2).mean() if drop else (f - f.min()) / (f.max() - f.min())


def gaemda(case: Case, drop: Drop | None) -> Tensor:
    w, m, dropped = case.drawn, case.m, drop or _keep
    i, j, y = case.samples()
    edges = torch.zeros_like(case.a)
    edges[i, j] = 1 if case.model.negative_edges else y
    graph = bipartite(edges)
    sm, sd = case.similarities()
    h = dropped(torch.cat([sm @ w["embeddings.0"], sd @ w["embeddings.1"]]), 0.7)
    for layer in ("layers.0", "layers.1"):
        x = torch.cat([h, graph @ h / graph.sum(1, keepdim=True).clamp_min(1e-6)], 1)
        by_type = [x @ w[f"{layer}.weights.{t}"] + w[f"{layer}.biases.{t}"] for t in (0, 1)]
        h = dropped(leaky_relu(torch.cat([by_type[0][:m], by_type[1][m:]]), 0.2), 0.7)
    p = (h @ w["decoder"] @ h.T).sigmoid()
    if drop is None:
        return (p[:m, m:] + p[m:, :m].T) / 2
    return entropy(torch.cat([p[i, m + j], p[m + j, i]]), torch.cat([y, y]))


def agaemd(case: Case, drop: Drop | None) -> Tensor:
    w, dropped, width = case.drawn, drop or _keep, case.model.width
    i, j, y = case.samples()
    messages = case.a.clone()
    if drop:
        messages[i, j] = 0
    semantic = torch.tensor(case.train.side["semantic"]).nan_to_num()
    likeness = semantic * (1 - eye(semantic)) + eye(semantic)
    sm = torch.tensor(literal_best_match(messages.numpy(), likeness.numpy()))
    x = joint(sm * (1 - eye(sm)), messages, likeness - eye(semantic))
    h, outputs = x, [x @ w["projection"] + w["projection_bias"]]
    for layer in range(4):
        h_dropped, heads = dropped(h, 0.6), []
        for head in range(6):
            own = slice(head * width, (head + 1) * width)
            z = h_dropped @ w[f"weights.{layer}"][:, own] + w[f"biases.{layer}"][own]
            e = leaky_relu(z[:, None] + z[None], 0.2) @ w[f"attentions.{layer}"][head]
            heads.append(elu(dropped(shares(e, bipartite(messages)), 0.6) @ z))
        h = sum(heads) / 6
        outputs.append(h)
    nodes = dropped(torch.cat(outputs, 1), 0.6)
    p = (nodes[: case.m] @ nodes[case.m :].T).sigmoid()
    return entropy(p[i, j], y) if drop else p


def minimda(case: Case, drop: Drop | None) -> Tensor:
    w, model = case.drawn, case.model

    def batchnorm(name: str, x: Tensor) -> Tensor:
        mean, variance = case.state.get(f"{name} mean", 0), case.state.get(f"{name} variance", 1)
        if drop:
            case.state[f"{name} mean"] = 0.9 * mean + 0.1 * x.detach().mean(0)
            case.state[f"{name} variance"] = 0.9 * variance + 0.1 * x.detach().var(0)
            mean, variance = x.mean(0), x.var(0, correction=0)
        return (x - mean) / (variance + 1e-5) ** 0.5 * w[f"{name}.weight"] + w[f"{name}.bias"]

    def encoder(name: str, t: Tensor, x: Tensor) -> Tensor:
        for layer in range(2):
            ws = w[f"{name}.weights.{layer}"]
            ws = ws if model.train_graph_layers else ws.detach()
            terms = [
                normalised(t).matrix_power(k) @ x @ ws[k if model.separate_orders else 0]
                for k in range(5)
            ]
            x = relu(batchnorm(f"{name}.norms.{layer}", sum(terms)))
        return x

    def neighbours(s: Tensor) -> Tensor:
        t = eye(s)
        for i, row in enumerate((s - eye(s)).numpy()):
            for k in np.argsort(-row, kind="stable")[:21]:
                if row[k] != 0:
                    t[i, k] = t[k, i] = 1
        return t

    sm, sd = case.similarities()
    um = encoder("within_sides.0", neighbours(sm), sm)
    ud = encoder("within_sides.1", neighbours(sd), sd)
    x = torch.cat([case.lin("embeddings.0", sm), case.lin("embeddings.1", sd)])
    v = encoder("across_sides", bipartite(case.a), x)
    i, j = torch.cartesian_prod(torch.arange(case.m), torch.arange(case.d)).T
    hidden = case.lin("hidden", torch.cat([um[i], v[i], ud[j], v[case.m + j]], 1))
    f = case.lin("last", relu(hidden) if model.decoder_relu else hidden).sigmoid().view_as(case.a)
    i, j, y = case.samples()
    return entropy(f[i, j], y) if drop else f


def mkgat(case: Case, drop: Drop | None) -> Tensor:
    w, a = case.drawn, case.a
    sm, sd = case.similarities()
    h, outputs = joint(sm, a, sd), []
    for layer in range(3):
        z = h @ w[f"weights.{layer}"]
        e = (z @ w[f"layers.{layer}.of_neighbour"]).T + z @ w[f"layers.{layer}.of_self"]
        h = relu(shares(leaky_relu(e, 0.2), bipartite(a) + eye(h)) @ z + w[f"layers.{layer}.bias"])
        outputs.append(h)

    def side(name: str, rows: slice, s: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        t = w[f"{name}.shares"]
        r = t[3] * s
        for layer, h in enumerate(outputs):
            least, greatest = h[rows].amin(1, keepdim=True), h[rows].amax(1, keepdim=True)
            y = (h[rows] - least) / (greatest - least + (greatest == least))
            distances = ((y[:, None] - y[None]) ** 2).sum(2)
            r = r + t[layer] * torch.exp(-distances / (32 * (y**2).sum(1).mean()))
        u = case.state.get(name, w[f"{name}.coefficients"])
        return r.abs() / r.abs().diagonal()[None], eye(r) - normalised(r), u

    jm, lm, um = side("mirnas", slice(case.m), sm)
    jd, ld, ud = side("diseases", slice(case.m, None), sd)
    f = (jm @ um + (jd @ ud).T) / 2
    if drop is None:
        return f
    lm, ld, k = 2**-3 * lm, 2**-3.7 * ld, 4 if case.model.exact_solves else 1
    new_um = ((jm @ jm + k * lm).inverse() @ jm @ (2 * a - (jd @ ud).T)).detach()
    new_ud = ((jd @ jd + k * ld).inverse() @ jd @ (2 * a.T - (jm @ new_um).T)).detach()
    case.state |= {"mirnas": new_um, "diseases": new_ud}
    return ((a - f) ** 2).sum() + (um.T @ lm @ um).trace() + (ud.T @ ld @ ud).trace()


def lagcn(case: Case, drop: Drop | None) -> Tensor:
    w, a, dropped = case.drawn, case.a, drop or _keep
    sm, sd = case.similarities()
    graph, h, e = dropped(normalised(joint(6 * sm, a, 6 * sd)), 0.6), bipartite(a), 0
    for layer in range(3):
        h = elu(graph @ dropped(h, 0.4) @ w[f"weights.{layer}"])
        e = e + w["shares"][layer] * h
    logits = e[: case.m] @ w["decoder"] @ e[case.m :].T
    if drop is None:
        return logits if case.model.scores == "logits" else logits.sigmoid()
    f = logits.sigmoid() if case.model.double_sigmoid else logits
    p, q = a.sum(), (1 - a).sum()
    cells = -(q / p * a * f.sigmoid().log() + (1 - a) * (1 - f.sigmoid()).log())
    return a.numel() / (2 * q) * cells.mean()


def _keep(values: Tensor, rate: float) -> Tensor:
    return values


@dataclass(frozen=True)
class Schedule:
    forward: Callable[[Case, Drop | None], Tensor]
    """With `drop` it gives the training loss, and without it the scores."""
    rate: Callable[[int], float] = lambda step: 0.001
    decay: float = 0.0
    decoupled: bool = False
    steps: int = 1


def _swinging(step: int) -> float:
    return 0.001 + 0.009 * 0.995**step * float(np.interp(step % 40, [0, 20, 40], [0, 1, 0]))


LITERAL = {
    "nimcgcn": Schedule(nimcgcn),
    "mmgcn": Schedule(mmgcn),
    "gaemda": Schedule(gaemda, decay=0.001, steps=10),
    "agaemd": Schedule(agaemd, lambda step: 0.0001, decay=0.01),
    "minimda": Schedule(minimda, decay=0.001, decoupled=True),
    "mkgat": Schedule(mkgat),
    "lagcn": Schedule(lagcn, _swinging),
}


def fit(case: Case, drop: Drop) -> tuple[list[float], Tensor]:
    """The loss at each step of Adam, and the scores after the last."""
    schedule, losses = LITERAL[case.model.name], []
    weights = [each for each in case.drawn.values() if each.requires_grad]
    moments = [[0.0, 0.0] for _ in weights]
    for step in range(case.model.epochs * schedule.steps):
        loss, rate = schedule.forward(case, drop), schedule.rate(step)
        losses.append(loss.item())
        gradients = torch.autograd.grad(loss, weights, allow_unused=True)
        for weight, g, moment in zip(weights, gradients, moments, strict=True):
            if g is None:
                continue
            if schedule.decoupled:
                weight.data *= 1 - rate * schedule.decay
            else:
                g = g + schedule.decay * weight.data
            moment[:] = 0.9 * moment[0] + 0.1 * g, 0.999 * moment[1] + 0.001 * g**2
            mean, square = (
                moment[0] / (1 - 0.9 ** (step + 1)),
                moment[1] / (1 - 0.999 ** (step + 1)),
            )
            weight.data -= rate * mean / (square.sqrt() + 1e-8)
    return losses, schedule.forward(case, None).detach()
