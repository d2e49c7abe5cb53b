"""The sandbox in which the documents' templates run: the packaged ones, or a home's own."""

import re
import traceback
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from mega_brain_dagster.core.decoding import decode
from mega_brain_dagster.core.errors import ConfigError
from mega_brain_dagster.core.files import checksums
from mega_brain_dagster.core.home import Home
from mega_brain_dagster.core.text import digest

TEMPLATES = Path(__file__).with_name("templates")
_NAMES = ("agent.md", "theme.md", "person.md", "framework.md", "index.md", "expert.md", "topic.md")
_EMPTY_LINES = re.compile(r"\n\n\n+")
_ENVIRONMENT = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


class Templates:
    """The templates of one home: its own from `config/templates/`, and the packaged ones for the rest."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._own = {path.name: path for path in sorted((home.config / "templates").glob("[!.]*.md"))}
        if unknown := [path for name, path in self._own.items() if name not in _NAMES]:
            raise ConfigError(f"{home.relative(unknown[0])} is no template's name. Use one of {', '.join(_NAMES)}.")

    @cached_property
    def digest(self) -> str:
        """Return a hash of the home's own templates."""
        return digest(repr(checksums(self._home.config, self._own.values())))

    def shows_insights(self, name: str) -> bool:
        """Tell whether a template has a place for insights. One of the home's own may have none."""
        try:
            return name not in self._own or "insights" in _values_used(decode(self._own[name].read_bytes()))
        except (UnicodeError, TemplateSyntaxError):  # `render` reports these.
            return False

    def render(self, name: str, values: Mapping[str, Any]) -> str:
        """Fill a template. A fault in one of the home's own raises a `ConfigError` that names its line."""
        if name not in self._own:
            return _render(TEMPLATES / ("agent.md" if name in ("expert.md", "topic.md") else name), values)
        place = self._home.relative(self._own[name])
        remedy = "Mend the template, or delete it to use the packaged one."
        try:
            return _render(self._own[name], values)
        except UnicodeError:
            raise ConfigError(f"{place} is not text. Save it as UTF-8.") from None
        except TemplateSyntaxError as error:
            raise ConfigError(f"{place}, line {error.lineno}: {str(error.message).rstrip('.')}. {remedy}") from None
        except Exception as error:  # A template is a user's program, and can fail in any way.
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"
            ]
            raise ConfigError(
                f"{place}{f', line {lines[-1]}' if lines else ''}: {str(error).rstrip('.')}. "
                f"The template is given {', '.join(sorted(values))}. {remedy}"
            ) from None


def _render(path: Path, values: Mapping[str, Any]) -> str:
    return _EMPTY_LINES.sub("\n\n", _compile(decode(path.read_bytes())).render(values)).strip()


@lru_cache(maxsize=16)
def _compile(source: str) -> Template:
    return _ENVIRONMENT.from_string(source)


@lru_cache(maxsize=16)
def _values_used(source: str) -> set[str]:
    return meta.find_undeclared_variables(_ENVIRONMENT.parse(source))
