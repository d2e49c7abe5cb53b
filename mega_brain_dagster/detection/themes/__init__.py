"""Themes: what each chunk is about, from weighted terms."""

from mega_brain_dagster.detection.themes.detector import ThemeDetector, theme_detector

__all__ = ["ThemeDetector", "theme_detector"]
