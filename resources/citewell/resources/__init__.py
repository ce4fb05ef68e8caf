"""Data that ships with Citewell: the icon, the model presets and the sample documents."""

from pathlib import Path

FOLDER = Path(__file__).parent
