"""Themes: what each chunk is about, from weighted terms, and which themes a corpus suggests."""

from mega_brain_dagster.detection.themes.detector import ThemeDetector, theme_detector
from mega_brain_dagster.detection.themes.suggestions import ThemeSuggestion, suggest_themes, suggestions_yaml

__all__ = ["ThemeDetector", "ThemeSuggestion", "suggest_themes", "suggestions_yaml", "theme_detector"]
