from app.session.demo import start_demo
from app.session.messages import CalibrationEnded, Said
from app.sources.descriptions import Simulated


def test_the_demo_calibrates_once_and_then_converses_by_itself(wait_until):
    for calibrations in (1, 0):
        updates = []
        with start_demo(Simulated(64, speed=4), voice=None) as session:
            wait_until(
                lambda updates=updates: (
                    updates.extend(session.poll())
                    or any(isinstance(update, Said) and update.utterance.decoded for update in updates)
                )
            )
            assert session.status.simulated
        assert sum(isinstance(update, CalibrationEnded) for update in updates) == calibrations
