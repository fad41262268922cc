"""Files that ship with Sayso."""

from pathlib import Path

FOLDER = Path(__file__).parent
CARE_PHRASES = FOLDER / "phrases" / "care.txt"
PROMPTS = FOLDER / "prompts" / "everyday.txt"
