"""`cells.yaml`: the contract of each part that acts, and the autonomy that it has now."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field

from mega_brain_dagster.cells.actions import Action, Handler, Handlers
from mega_brain_dagster.cells.events import Event
from mega_brain_dagster.core.config import DEFAULTS, Settings, load_config, packaged
from mega_brain_dagster.core.errors import ConfigError, MegaBrainError, UsageError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.registry.database import registry_tables
from mega_brain_dagster.registry.decisions import AUTONOMY, NAME_RESOLVER
from mega_brain_dagster.registry.integrity import CHECKS
from mega_brain_dagster.registry.journal import JournalEntry

Autonomy = Literal["observe_only", "recommend_only", "human_approval", "controlled"]
LEVELS: tuple[Autonomy, ...] = get_args(Autonomy)
Permission = Literal["observe", "recommend", "mutate_with_approval", "mutate"]
_PERMISSIONS: tuple[Permission, ...] = get_args(Permission)
LoopRole = Literal["SENSE", "REASON", "PLAN", "VALIDATE", "DECIDE", "ACT", "LEARN"]
_MOST_BY_STATUS: Mapping[str, Autonomy] = {"planned": "recommend_only", "experimental": "human_approval"}
_APPROVED = "mutate_with_policy_approval"
MERGE_NAMES, DERIVE_THEME = "merge_names", "derive_theme"


def _approved_means(name: str) -> BeforeValidator:
    return BeforeValidator(lambda given: name if given == _APPROVED else given)


class Cell(Settings):
    """The contract of one cell: what it reads, what it may do, and how far it may act unasked."""

    cell_id: str
    name: str
    domain: str
    status: Literal["planned", "experimental", "active"]
    primary_srpvdal_role: LoopRole
    secondary_roles: tuple[LoopRole, ...]
    autonomy_default: Annotated[Autonomy, _approved_means("human_approval")]
    action_permissions: tuple[Annotated[Permission, _approved_means("mutate_with_approval")], ...]
    source_contract: Mapping[str, tuple[str, ...]]
    """The registry tables that it reads, with their columns."""
    other_inputs: str | None = None
    """What it reads besides the registry."""
    canonical_events: tuple[str, ...]
    evaluation_gates: tuple[str, ...]
    audit_outputs: tuple[str, ...]
    compensation: str | None = None
    """What to do about an action that cannot be undone."""
    owner: str
    runbook: str
    module: str | None = Field(default=None, exclude=True)
    """Accepted in a user's file, and never read: no config file can name code."""

    @property
    def ceiling(self) -> Autonomy:
        """Return the highest autonomy that the cell's permissions and status allow."""
        permitted = LEVELS[max(map(_PERMISSIONS.index, self.action_permissions), default=0)]
        return min(permitted, _MOST_BY_STATUS.get(self.status, permitted), key=LEVELS.index)


class _Cells(Settings):
    cells: Mapping[str, Cell]


def load_cells(home: Home) -> Mapping[str, Cell]:
    """Return the contract of each cell by its name, with the home's `cells.yaml` applied to the packaged one."""
    cells = load_config(_Cells, "cells.yaml", home).cells
    if added := sorted(cells.keys() - _packaged_cells().keys()):
        raise ConfigError(f"config/cells.yaml, {added[0]}: a config file cannot add a cell. Take it out.")
    if autonomy_of(NAME_RESOLVER, cells[NAME_RESOLVER], ()) != "controlled":
        raise ConfigError(
            f"config/cells.yaml, {NAME_RESOLVER}: its autonomy shapes the registry, so it is kept in the journal. "
            f"Take the change out, and run `mega-brain cells demote {NAME_RESOLVER}`."
        )
    return cells


def breach(name: str, cell: Cell, kind: str, handler: Handler) -> str | None:
    """Say why a cell's contract forbids an action of this kind. Return None if it allows it."""
    faults = list(_unkept_promises(cell, kind, handler.gates))
    if not (handler.undo or cell.compensation):
        faults.append(f"{kind} cannot be undone, so it needs a compensation")
    return _in_config(name, faults[0]) if faults else None


def require_name_resolver(home: Home) -> None:
    """Raise if the name resolver cannot keep its contract. It acts inside the build, and passes no gate."""
    gates = [check.name for check in CHECKS if check.blocking]
    for fault in _unkept_promises(load_cells(home)[NAME_RESOLVER], MERGE_NAMES, gates):
        raise ConfigError(_in_config(NAME_RESOLVER, fault))


def _unkept_promises(cell: Cell, kind: str, gates: Collection[str]) -> Iterator[str]:
    if kind not in cell.canonical_events:
        yield f"canonical_events lacks {kind}"
    for gate in cell.evaluation_gates:
        if gate not in gates:
            yield f"the gate {gate} does not exist, so it cannot pass. The cell has {', '.join(gates)}"
    recorded = [field.name for field in fields(Event)]
    for output in cell.audit_outputs:
        if output not in recorded:
            yield f"no event holds the audit output {output}. Events hold {', '.join(recorded)}"
    tables = registry_tables()
    for table, columns in cell.source_contract.items():
        for column in columns:
            if table not in tables or column not in (known.name for known in tables[table].columns):
                yield f"source_contract names {table}.{column}, which the registry lacks"


def _in_config(name: str, fault: str) -> str:
    return f"config/cells.yaml, {name}: {fault}. Mend the contract, or take the change out."


def require_cell(home: Home, name: str) -> Cell:
    """Return the contract of the cell with this name. Raise if there is none, naming those that exist."""
    cells = load_cells(home)
    if name not in cells:
        raise UsageError(f"There is no cell named {name!r}. These exist: {', '.join(cells)}.")
    return cells[name]


def autonomy_of(name: str, cell: Cell, standing: Sequence[JournalEntry]) -> Autonomy:
    """Return a cell's autonomy: the level that a person last set, else its default, and at most its ceiling."""
    levels = [entry.data["level"] for entry in standing if entry.kind == AUTONOMY and entry.data["cell"] == name]
    level: Autonomy = levels[-1] if levels else cell.autonomy_default
    return min(level, cell.ceiling, key=LEVELS.index)


def handlers_of(name: str, handlers: Handlers) -> Handlers:
    """Return those of `handlers` that the packaged contract gives to this cell. No config can lend it others."""
    own = _packaged_cells().get(name, {}).get("canonical_events", ())
    return {kind: handler for kind, handler in handlers.items() if kind in own}


def handler_of(action: Action, handlers: Handlers) -> Handler:
    """Return the handler that carries out this action. Raise if its cell has none of that kind."""
    if handler := handlers_of(action.cell, handlers).get(action.kind):
        return handler
    raise MegaBrainError(f"The cell {action.cell} has no action {action.kind} in this release.")


def _packaged_cells() -> Mapping[str, Any]:
    cells: Mapping[str, Any] = packaged(DEFAULTS / "cells.yaml")["cells"]
    return cells
