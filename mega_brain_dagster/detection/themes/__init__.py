"""Themes: what each chunk is about, from weighted terms. `suggestions` and `adding` grow the taxonomy."""

from mega_brain_dagster.detection.themes.detector import ThemeDetector, theme_detector

__all__ = ["ThemeDetector", "theme_detector"]
