"""Errors that turn the meaning round, which a word error rate counts like any other."""

from collections import Counter

from decoder.language.text import words

NEGATIONS = frozenset(
    ("no", "not", "never", "cannot", "nothing", "nobody", "none", "nowhere", "neither", "without")
)
# fmt: off
OPPOSITES = (
    ("yes", "no"), ("on", "off"), ("up", "down"), ("in", "out"), ("inside", "outside"),
    ("open", "close"), ("open", "closed"), ("open", "shut"), ("start", "stop"), ("go", "stop"),
    ("continue", "stop"), ("come", "go"), ("stay", "go"), ("stay", "leave"), ("raise", "lower"),
    ("higher", "lower"), ("high", "low"), ("more", "less"), ("more", "fewer"), ("hot", "cold"),
    ("warm", "cold"), ("warm", "cool"), ("warmer", "cooler"), ("warmer", "colder"), ("left", "right"),
    ("right", "wrong"), ("good", "bad"), ("better", "worse"), ("well", "sick"), ("happy", "sad"),
    ("happy", "unhappy"), ("comfortable", "uncomfortable"), ("agree", "disagree"), ("like", "dislike"),
    ("love", "hate"), ("true", "false"), ("fast", "slow"), ("faster", "slower"), ("loud", "quiet"),
    ("louder", "quieter"), ("tight", "loose"), ("wet", "dry"), ("full", "empty"), ("full", "hungry"),
    ("awake", "asleep"), ("now", "later"), ("before", "after"), ("early", "late"), ("forward", "back"),
)
# fmt: on


def is_reversal(meant: str, said: str) -> bool:
    """Whether a negation was lost or added, or a word became its opposite. Silence reverses nothing.

    It goes by words, not sense, so an unrelated sentence with a "not" in it counts too.
    """
    before, after = Counter(words(meant)), Counter(words(said))
    if not before or not after:
        return False
    lost, added = before - after, after - before
    return _negations(lost) != _negations(added) or any(
        (one in lost and other in added) or (other in lost and one in added) for one, other in OPPOSITES
    )


def _negations(counts: Counter[str]) -> int:
    return sum(count for word, count in counts.items() if word in NEGATIONS or word.endswith("n't"))
