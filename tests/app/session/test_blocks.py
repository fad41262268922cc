from collections import Counter

import pytest

from app.session.blocks import Block, BlockKind, Outcome, draw_prompts, judge, window_s
from decoder.errors import SaysoError


def test_a_longer_prompt_or_a_slower_pace_gives_more_time():
    assert (
        window_s("Yes.") < window_s("Please call the nurse.") == window_s("Please call the nurse.", 0.5) / 2
    )


def test_prompts_are_drawn_evenly():
    assert sorted(Counter(draw_prompts("abc", 7)).values()) == [2, 2, 3]


def test_only_words_are_judged():
    outcomes = [judge("No, thank you.", decoded) for decoded in ("no thank you", "Thank you.", "")]
    assert outcomes == [Outcome.RIGHT, Outcome.WRONG, Outcome.WITHHELD]


@pytest.mark.parametrize("options", [{}, {"prompts": ("Yes",), "pace": 0}])
def test_an_impossible_block_is_refused(options):
    with pytest.raises(SaysoError):
        Block(BlockKind.TEST, **options)
