"""The policy as data: `trigger_config.yaml` and `layers.yaml`, and the version that names them."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveInt, field_serializer, model_validator

from mega_brain_dagster.foundation.config import Fraction, Settings, load_config
from mega_brain_dagster.foundation.home import Home
from mega_brain_dagster.foundation.text import digest
from mega_brain_dagster.policy.layers import LayerRules


class Bar(Settings):
    """The points and sources that a tier asks for."""

    min_weighted_score: Annotated[Decimal, Field(ge=0)]
    min_sources: NonNegativeInt

    @field_serializer("min_weighted_score")
    def _as_number(self, score: Decimal) -> float:
        """So that 10 and 10.0 give one policy version."""
        return float(score)


class EmergingBar(Bar):
    promotion_rules: Bar


class Tiers(Settings):
    established: Bar
    emerging: EmergingBar


class Bands(Settings):
    fuzzy_threshold: Fraction
    auto_merge_threshold: Fraction
    min_occurrences_to_confirm: PositiveInt

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.fuzzy_threshold > self.auto_merge_threshold:
            raise ValueError("fuzzy_threshold must not exceed auto_merge_threshold")
        return self


class ThemeDossierRule(Settings):
    min_deep_sources: NonNegativeInt
    min_chunks: PositiveInt


class PersonDossierRule(Settings):
    top_voices: NonNegativeInt
    min_chunks: PositiveInt
    min_quotes: PositiveInt


class DossierRules(Settings):
    deep_source_chunks: PositiveInt
    theme: ThemeDossierRule
    person: PersonDossierRule


class Thresholds(Settings):
    agent_creation_cargo: Tiers
    entity_canonicalization: Bands
    dossier_creation: DossierRules


class AgentRules(Settings):
    min_quotes: NonNegativeInt
    min_expert_quotes: PositiveInt
    domains: tuple[str, ...]


class Counting(Settings):
    set_aside_near_copies: bool
    set_aside_repeats: bool


class TriggerConfig(Settings):
    thresholds: Thresholds
    agents: AgentRules
    counting: Counting


@dataclass(frozen=True, slots=True)
class Policy:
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


def load_policy(home: Home) -> Policy:
    return Policy(
        load_config(TriggerConfig, "trigger_config.yaml", home),
        load_config(LayerRules, "layers.yaml", home, extend_lists=True),
    )
