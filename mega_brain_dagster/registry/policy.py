"""The policy as data: `trigger_config.yaml` and `layers.yaml`, and the version that names them."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt, field_serializer, model_validator

from mega_brain_dagster.core.config import DEFAULTS, Fraction, Settings, load_config, override, packaged
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.records import Level, Mention
from mega_brain_dagster.core.text import digest
from mega_brain_dagster.registry.layers import LayerRules

_MOST_POINTS = 9.9


def _points(value: float) -> float:
    """Refuse a weight that is not a whole number of tenths, since the registry sums tenths to get exact scores."""
    if not 0 <= value <= _MOST_POINTS or round(value, 1) != value:
        raise ValueError(f"it must lie between 0 and {_MOST_POINTS}, with one decimal at most")
    return value


Points = Annotated[float, AfterValidator(_points)]
# At 0, text with nothing in common would be a repeat.
Share = Annotated[Fraction, Field(gt=0)]


def level_of(mention: Mention) -> Level:
    """Return how plainly a mention names its role. A weight above 1 marks a strong one, as in `sql/mentions.sql`."""
    if mention.detection_type == "inferred":
        return "inferred"
    return "emergent" if mention.detection_type == "emergent" else "strong" if mention.weight > 1 else "direct"


class Weights(Settings):
    """The points of one mention of a role."""

    strong: Points
    direct: Points
    inferred: Points
    emergent: Points

    def points(self, entity_type: str, level: Level) -> float:
        """Return the points of one mention: by its level for a role, and 1 for a person, theme or concept."""
        return float(getattr(self, level)) if entity_type == "role" else 1.0


class Bar(Settings):
    """The points and sources that a tier asks for."""

    min_weighted_score: Annotated[Decimal, Field(ge=0)]
    min_sources: NonNegativeInt

    @field_serializer("min_weighted_score")
    def _as_number(self, score: Decimal) -> float:
        """Write the score as a float, so that 10 and 10.0 give one policy version."""
        return float(score)


class EmergingBar(Bar):
    """The bar for tracking a role, and the higher one that establishes a role with no direct mention."""

    promotion_rules: Bar


class Tiers(Settings):
    """The bars of the two tiers of roles."""

    established: Bar
    emerging: EmergingBar


class Bands(Settings):
    """The similarities from which two names go to review or are merged, and the mentions that confirm a new name."""

    fuzzy_threshold: Fraction
    auto_merge_threshold: Fraction
    min_occurrences_to_confirm: PositiveInt
    domain_boost: Fraction

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.fuzzy_threshold > self.auto_merge_threshold:
            raise ValueError("fuzzy_threshold must not exceed auto_merge_threshold")
        return self

    def boosted(self, score: float) -> float:
        """Return the score of a pair in the hinted domain.

        The boost can lift it into review, and never into a merge.
        """
        return max(score, round(min(score + self.domain_boost, self.auto_merge_threshold - 0.01), 4))


class ThemeDossierRule(Settings):
    """What a theme needs for a dossier."""

    min_deep_sources: NonNegativeInt
    min_chunks: PositiveInt


class PersonDossierRule(Settings):
    """What a person needs for a dossier: a place among a theme's top voices, or enough quotes."""

    top_voices: NonNegativeInt
    min_chunks: PositiveInt
    min_own_quotes: PositiveInt


class DossierRules(Settings):
    """When a theme or a person earns a dossier."""

    deep_source_chunks: PositiveInt
    theme: ThemeDossierRule
    person: PersonDossierRule


class Thresholds(Settings):
    """The `thresholds` section of `trigger_config.yaml`."""

    agent_creation_cargo: Tiers
    entity_canonicalization: Bands
    dossier_creation: DossierRules


class AgentRules(Settings):
    """The quotes and domains that an agent file needs besides its trigger, and the titles that share one."""

    min_quotes: NonNegativeInt
    min_expert_quotes: PositiveInt
    domains: tuple[str, ...]
    same_job: tuple[tuple[str, ...], ...]
    own_job: tuple[str, ...]


class Counting(Settings):
    """When sources are versions of one text, and when a chunk is a repeat."""

    set_aside_near_copies: bool
    set_aside_repeats: bool
    near_copy_share: Share
    near_copy_spread: Fraction
    repeat_share: Share
    widespread_share: Share
    widespread_sources: Annotated[int, Field(ge=2)]


class Decay(Settings):
    """The share of its score that a knowledge item keeps once it no longer holds."""

    superseded: Fraction
    partly_superseded: Fraction
    deprecated: Fraction
    rejected: Fraction

    def of(self, status: str) -> float:
        """Return the share of its score that an item with this status keeps."""
        shares: dict[str, float] = self.model_dump()
        return shares.get(status.replace(" ", "_"), 1.0)


class SweepRules(Settings):
    """How often something must be recalled, fail or go unanswered before a sweep of the memory reports it."""

    min_recalls: PositiveInt
    min_failures: PositiveInt
    min_unanswered: PositiveInt


class TriggerConfig(Settings):
    """All of `trigger_config.yaml`."""

    weights: Weights
    thresholds: Thresholds
    agents: AgentRules
    counting: Counting
    decay: Decay
    sweep: SweepRules


@dataclass(frozen=True, slots=True)
class Policy:
    """The thresholds and the layer rules under which the evidence is judged."""

    config: TriggerConfig
    layers: LayerRules

    @property
    def version(self) -> str:
        """A hash of the values, so comments and layout do not change it."""
        return digest(self.config.model_dump_json(), self.layers.model_dump_json())[:12]

    @property
    def tiers(self) -> Tiers:
        return self.config.thresholds.agent_creation_cargo

    @property
    def bands(self) -> Bands:
        return self.config.thresholds.entity_canonicalization

    @property
    def dossiers(self) -> DossierRules:
        return self.config.thresholds.dossier_creation


def default_config() -> TriggerConfig:
    """Return the packaged `trigger_config.yaml`, without any home's overrides."""
    return override(TriggerConfig, packaged(DEFAULTS / "trigger_config.yaml"), b"", "the defaults")


def load_policy(home: Home) -> Policy:
    """Read the thresholds and the layer rules of a home, over the packaged defaults."""
    layers = load_layer_rules(home)
    return Policy(load_config(TriggerConfig, "trigger_config.yaml", home), layers)


def load_layer_rules(home: Home) -> LayerRules:
    """Read `config/layers.yaml` over the defaults. Raise `ConfigError` for such a file in another folder."""
    for path in (folder / name for folder in (home.root, home.inbox) for name in ("layers.yaml", "layers.yml")):
        if path.is_file():
            raise ConfigError(f"{home.relative(path)} is not read there. Move it to config/layers.yaml, or rename it.")
    return load_config(LayerRules, "layers.yaml", home, extend_lists=True)
