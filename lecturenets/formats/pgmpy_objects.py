"""pgmpy networks to and from a Model."""

from __future__ import annotations

import sys
import warnings
import weakref
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

from lecturenets.errors import Error, listed
from lecturenets.limits import check_table, check_variables
from lecturenets.model import About, Definition, Model, NoisyOr, Variable, build

# Everything that one CPD says: its variables, its numbers and its state names.
Fingerprint = tuple[list[Any], bytes, list[Any]]


@dataclass(frozen=True, slots=True)
class _Reading:
    """A network as it stood when it was last converted, and the Model that it gave."""

    arrows: list[tuple[Any, ...]]
    cpds: list[Fingerprint]
    model: Model


# By identity, since pgmpy compares and hashes networks by their graphs alone.
_readings: dict[int, _Reading] = {}


def import_pgmpy() -> ModuleType:
    """pgmpy with its models, factors and inference, imported without the warnings that it prints."""
    if "pgmpy.inference" not in sys.modules:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FutureWarning)
            __import__("pgmpy.models")
            __import__("pgmpy.inference")
    return sys.modules["pgmpy"]


def is_pgmpy(source: object) -> bool:
    # Nobody holds a pgmpy object without having imported pgmpy.
    models = sys.modules.get("pgmpy.models")
    return models is not None and isinstance(source, models.DiscreteBayesianNetwork)


def from_pgmpy(network: Any) -> Model:
    """The network as it stands now. Every number is compared, so an edit never gives a stale Model."""
    check_variables(len(network))
    arrows, cpds = _arrows(network), _fingerprints(network)
    last = _readings.get(id(network))
    if last is not None and last.cpds == cpds and last.arrows == arrows:
        return last.model
    model = build(_definitions(network, cpds, last), About(title=str(network.name or "")))
    _remember(network, _Reading(arrows, cpds, model))
    return model


def to_pgmpy(model: Model) -> Any:
    for variable in model.variables:
        if isinstance(variable.table, NoisyOr):
            check_table(variable.name, 2 ** (len(variable.parents) + 1))
    pgmpy = import_pgmpy()
    from networkx import DiGraph

    network = pgmpy.models.DiscreteBayesianNetwork()
    network.name = model.about.title
    # pgmpy's own methods search the whole network for each arrow and table. The Model is valid already.
    labels = [variable.label for variable in model.variables]
    DiGraph.add_nodes_from(network, labels)
    DiGraph.add_edges_from(network, ((labels[p], v.label) for v in model.variables for p in v.parents))
    if model.has_numbers:
        network.cpds = [_cpd(pgmpy, model, position) for position in range(len(labels))]
    # Until it is edited, the object stands for this Model, with its exact numbers and its noisy-ORs.
    _remember(network, _Reading(_arrows(network), _fingerprints(network), model))
    return network


def _cpd(pgmpy: ModuleType, model: Model, position: int) -> Any:
    variable = model.variables[position]
    parents = [model.variables[parent] for parent in variable.parents]
    return pgmpy.factors.discrete.TabularCPD(
        variable.label,
        len(variable.states),
        model.table(position).floats.reshape(-1, len(variable.states)).T,
        evidence=[parent.label for parent in parents] or None,
        evidence_card=[len(parent.states) for parent in parents] or None,
        state_names={member.label: list(member.state_labels) for member in (variable, *parents)},
    )


def _remember(network: Any, reading: _Reading) -> None:
    if id(network) not in _readings:
        weakref.finalize(network, _readings.pop, id(network), None)
    _readings[id(network)] = reading


def _arrows(network: Any) -> list[tuple[Any, ...]]:
    return [(node, *children) for node, children in network.adjacency()]


def _fingerprints(network: Any) -> list[Fingerprint]:
    try:
        return [
            (
                cpd.variables[:],
                cpd.values.tobytes(),
                # The type tells the states False, True from 0, 1, which Python counts as equal.
                [(name, type(states[0]), *states) for name, states in cpd.state_names.items()],
            )
            for cpd in network.cpds
        ]
    except (AttributeError, IndexError, TypeError):
        raise Error("Every CPD must be a TabularCPD with state names, on pgmpy's NumPy backend.") from None


def _definitions(network: Any, fingerprints: list[Fingerprint], last: _Reading | None) -> list[Definition]:
    parents_of = dict(network.pred)
    if not network.cpds:
        return [Definition(node, parents=list(parents)) for node, parents in parents_of.items()]
    cpds = {cpd.variables[0]: cpd for cpd in network.cpds}
    if missing := [node for node in parents_of if node not in cpds]:
        raise Error(f"The pgmpy model has no CPD for {listed(missing)}.")
    if len(network.cpds) > len(parents_of):
        extra = [cpd.variables[0] for cpd in network.cpds if cpds[cpd.variables[0]] is not cpd]
        raise Error(f"The pgmpy model has a spare CPD for {listed(extra or cpds.keys() - parents_of)}.")
    unchanged = _unchanged(fingerprints, last)
    definitions = []
    for node, parents in parents_of.items():
        cpd = cpds[node]
        if set(cpd.variables[1:]) != set(parents):
            raise Error(
                f"The CPD of {node} is conditioned on {listed(cpd.variables[1:]) or 'nothing'}, "
                f"but its parents in the graph are {listed(parents) or 'none'}."
            )
        definition = Definition(node, _states(cpd, node), cpd.variables[1:], _table(cpd, cpds))
        if node in unchanged:
            definition.table, definition.illustrative = unchanged[node].table, unchanged[node].illustrative
        definitions.append(definition)
    return definitions


def _unchanged(fingerprints: list[Fingerprint], last: _Reading | None) -> dict[Any, Variable]:
    """The variables of the last reading whose CPDs are as they were."""
    if last is None:
        return {}
    before = {fingerprint[0][0]: fingerprint for fingerprint in last.cpds}
    nodes = [now[0][0] for now in fingerprints if before.get(now[0][0]) == now]
    return {node: last.model.variables[last.model.index[str(node)]] for node in nodes}


def _states(cpd: Any, node: Any) -> list[Any]:
    if node not in cpd.state_names:
        raise Error(f"The CPD of {cpd.variables[0]} names no states for {node}.")
    return list(cpd.state_names[node])


def _table(cpd: Any, cpds: dict[Any, Any]) -> Any:
    shape = []
    for member in cpd.variables:
        here, its_own = _states(cpd, member), _states(cpds[member], member)
        if here != its_own:
            raise Error(
                f"The CPD of {cpd.variables[0]} gives {member} the states {listed(here)}, but "
                f"the CPD of {member} gives it {listed(its_own)}. Use the same state_names in both."
            )
        shape.append(len(here))
    if cpd.values.shape != tuple(shape):
        raise Error(f"The CPD of {cpd.variables[0]} has the shape {cpd.values.shape}, not {tuple(shape)}.")
    return np.asarray(cpd.values, dtype=np.float64).transpose(*range(1, len(shape)), 0)
