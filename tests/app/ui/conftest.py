import numpy as np
import pytest
from PySide6.QtGui import QImage

from app.ui.theme import apply_theme


@pytest.fixture(scope="session", autouse=True)
def _themed(qapp):
    apply_theme(qapp)


@pytest.fixture
def drawn():
    """What a widget really draws, as ``[y, x]`` of 0xAARRGGBB."""

    def grab(widget, *area):
        image = widget.grab(*area).toImage().convertToFormat(QImage.Format.Format_RGB32)
        return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), image.width()).copy()

    return grab
