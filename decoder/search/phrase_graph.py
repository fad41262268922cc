"""A phrase list as one graph: rest, a chain for each phrase, and a free run of phonemes as their rival."""

from collections.abc import Sequence
from itertools import pairwise
from math import log

import numpy as np

from decoder.language.phonemes import PHONEMES, Pronunciation
from decoder.language.pronounce import pronounce
from decoder.models.model import Network
from decoder.models.states import GraphBuilder, State
from decoder.models.timing import UNKNOWN, Timing
from decoder.repertoire import OwnWords, own_sounds

FREE_PHONEME_WEIGHT = -0.5 * log(len(PHONEMES))  # real speech is far more predictable than uniform


class PhraseGraph:
    """State 0 is rest; the free run follows, then from `held_from` a posture that is only held.

    Phrase p has the states ``bounds[p]:bounds[p + 1]``.
    """

    def __init__(self, network: Network, phrases: Sequence[str], own_words: OwnWords = ()) -> None:
        timing, own = network.timing, own_sounds(own_words)
        spellings: dict[Pronunciation, str] = {}
        for phrase in phrases:
            spellings.setdefault(pronounce(phrase, own), phrase)  # those that sound the same are one choice
        self.phrases = list(spellings.values())
        self.begins_another = _prefixes(list(spellings))
        graph = GraphBuilder()
        start = graph.chain([timing.rest()], [])
        _add_free_run(graph, timing)
        self.held_from = len(graph.states)
        _add_held_postures(graph, timing)
        bounds, complete_from = [len(graph.states)], []
        words_begun = [0] * len(graph.states)
        for pronunciation in spellings:
            exits = start
            for number, word in enumerate(pronunciation, 1):
                states = timing.word(word, last=number == len(pronunciation))
                exits = graph.chain(states, exits)
                words_begun += [number] * len(states)
            complete_from.append(min(state for state, _ in exits))
            bounds.append(len(graph.states))
        self.bounds, self.complete_from = np.array(bounds), np.array(complete_from)
        self.words_begun = np.array(words_begun)
        self.arcs = graph.arcs()
        self.quiet = np.array([state.quiet for state in graph.states])
        columns = {sound: column for column, sound in enumerate(dict.fromkeys(s.sound for s in graph.states))}
        self.columns = np.array([columns[state.sound] for state in graph.states])
        self.score = network.scorer(list(columns))


def _add_free_run(graph: GraphBuilder, timing: Timing) -> None:
    firsts, exits = [], []
    for symbol in range(len(PHONEMES)):
        firsts.append(len(graph.states))
        exits += graph.chain(timing.phoneme((UNKNOWN, symbol, UNKNOWN)), [])
    exits = graph.chain(timing.pause(), exits)
    for first in firsts:
        graph.join([(0, timing.rest().leave), *exits], first, FREE_PHONEME_WEIGHT)


def _add_held_postures(graph: GraphBuilder, timing: Timing) -> None:
    """A swallow or a yawn: effort, with the mouth in one place for as long as it lasts."""
    rest, gap = timing.rest(), timing.pause()[0]
    rising = graph.chain([gap], [(0, rest.leave)])
    postures = (
        State((UNKNOWN, symbol, UNKNOWN, 0.5), stay=0.0, leave=0.0) for symbol in range(len(PHONEMES))
    )
    graph.chain(
        timing.pause(last=True), [end for posture in postures for end in graph.chain([posture], rising)]
    )


def _prefixes(pronunciations: list[Pronunciation]) -> list[bool]:
    """Whether each sounds like the start of another. In sorted order, that other comes right after it."""
    sounds = [sum(pronunciation, ()) for pronunciation in pronunciations]
    found = {short for short, long in pairwise(sorted(set(sounds))) if long[: len(short)] == short}
    return [sound in found for sound in sounds]
