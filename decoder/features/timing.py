"""The clock that every front end and model shares."""

FRAME_RATE_HZ = 200
FRAMES_PER_STEP = 16
STEP_S = FRAMES_PER_STEP / FRAME_RATE_HZ

# Channel quality and normalisation are judged once a stretch. Its 0.4 s hold whole cycles of either mains.
STEPS_PER_STRETCH = 5
