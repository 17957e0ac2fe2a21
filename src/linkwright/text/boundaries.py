"""Where words start and end in scripts that are cut into single characters.

Names are looked up character by character, so that none is missed for being new to a dictionary.
A match then counts only if it starts and ends where a word does. Chinese is left as it is: its
editors link the parts of what a dictionary calls a word.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
lazy from icu4py.breakers import WordBreaker

from linkwright.runtime.kernels import Array
from linkwright.text.alphabet import SOLO
from linkwright.text.roles import MASKED, ROLE, SILENT, SYNTAX
from linkwright.text.tokens import INSIDE_WORD, STARTS_PARTICLE, Tokens

_HAN = "\u3005-\u3007\u3400-\u9fff\uf900-\ufaff"
_KATAKANA = "\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_KANA = f"\u3041-\u309f{_KATAKANA}"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED_RUN = re.compile(f"[{_HAN}{_KANA}]+|[{_SOUTHEAST_ASIAN}]+")
_HAN_RUN, _KANA_RUN = re.compile(f"[{_HAN}]+"), re.compile(f"[{_KANA}]+")
_LOANWORDS = re.compile(f"[{_KATAKANA}\u3099\u309a]{{2}}")
_SHORTEST_LOANWORD, _LEAST_KANA = 3, 0.2
_CANNOT_START = frozenset("ァィゥェォッャュョヮーン")
_SOME_IDEOGRAPH, _LAST_OF_BMP = 0x3400, 0xFFFF

_HANGUL_RUN = re.compile("[\uac00-\ud7a3\u1100-\u11ff]+")
_FIRST_FINAL, _FINAL_RIEUL = "\u11a8", "\u11af"
_LONGEST_PARTICLES = 18
_ANYWHERE = (
    "의|에|에서|에게|에게서|한테|한테서|께|께서|도|만|부터|까지|마다|보다|처럼|만큼|조차|마저|밖에|뿐"
    "|대로|같이|하고|들|입니다|입니까|인|인데|인지|일|임"
    "|이(?:다|며|고|자|나|란|랑|든|든지|라|라고|라는|라도|라면|므로|지만|기도|면|어서|었다|었고|었던|었습니다|에요)"
)
_AFTER_VOWEL = (
    "가|는|를|와|다|며|나|란|랑|든|든지|라고|라는|라도|라면|지만|였다|였고|였던|였습니다|예요"
)
_AFTER_CONSONANT = "이|은|을|과"
_TOWARDS = "로|로서|로써|로부터"
_PARTICLE = re.compile(
    f"(?:{_ANYWHERE}|{_AFTER_VOWEL}|{_AFTER_CONSONANT}|으?(?:{_TOWARDS})){{1,3}}"
)
_NEEDS_VOWEL, _NEEDS_CONSONANT = re.compile(_AFTER_VOWEL), re.compile("은|을|과|이$")


def mark_boundaries(codes: Array, roles: Array, tokens: Tokens) -> None:
    """Flag the tokens that lie inside a Japanese, Thai, Lao, Khmer, Burmese or Korean word."""
    is_solo = tokens.words["kind"] == SOLO
    if (
        not np.count_nonzero(is_solo)
        or (tokens.words["letters"][is_solo, 0] >= _SOME_IDEOGRAPH).all()
    ):
        return
    text, offsets = _visible_text(codes, roles)
    flags = np.zeros(len(text), tokens.flags.dtype)
    for start, end in _unspaced_words(text):
        flags[start + 1 : end] = INSIDE_WORD
    for word in _HANGUL_RUN.finditer(text):
        flags[word.start() + 1 : word.end()] = INSIDE_WORD
        for at in _particle_starts(word[0]):
            flags[word.start() + at] |= STARTS_PARTICLE
    tokens.flags[:] |= flags[offsets.searchsorted(tokens.start)]


def _visible_text(codes: Array, roles: Array) -> tuple[str, Array]:
    """The text without its inline markup, and the offset of each of its characters."""
    role = roles & ROLE
    [offsets] = ((role != SYNTAX) & (role != SILENT)).nonzero()
    # ICU counts in UTF-16, where a rare ideograph or an emoji would take two places.
    shown = np.where(codes > _LAST_OF_BMP, _SOME_IDEOGRAPH, codes)
    shown = np.where(role == MASKED, ord(" "), shown)[offsets]
    return shown.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass"), offsets


def _unspaced_words(text: str) -> Iterator[tuple[int, int]]:
    kana, han = (sum(map(len, script.findall(text))) for script in (_KANA_RUN, _HAN_RUN))
    is_japanese = kana > _LEAST_KANA * han
    for run in _UNSPACED_RUN.finditer(text):
        if is_japanese or not _HAN_RUN.fullmatch(run[0]):
            yield from pairwise(run.start() + at for at in _breaks(run[0]))


def _breaks(run: str) -> Iterator[int]:
    """The offsets between a run's words by ICU's dictionaries, with its start and its end."""
    yield 0
    for (start, at), (_, end) in pairwise(WordBreaker(run, "und").segments()):
        # ICU cuts a loanword that it does not know into scraps, as プロ, パテ and ィ.
        is_scrap = min(at - start, end - at) < _SHORTEST_LOANWORD or run[at] in _CANNOT_START
        if not (is_scrap and _LOANWORDS.match(run, at - 1)):
            yield at
    yield len(run)


@lru_cache(maxsize=1 << 14)
def _particle_starts(word: str) -> list[int]:
    """The offsets at which a Korean word may be a noun followed by its particles."""
    cuts = range(max(1, len(word) - _LONGEST_PARTICLES), len(word))
    return [at for at in cuts if _may_follow(word[at - 1], unicodedata.normalize("NFC", word[at:]))]


def _may_follow(syllable: str, particles: str) -> bool:
    """Many particles have two forms, so 사과 is not 사 with the 과 that follows consonants."""
    if not _PARTICLE.fullmatch(particles):
        return False
    last = unicodedata.normalize("NFD", syllable)[-1]
    is_open = last < _FIRST_FINAL
    if particles.startswith(("로", "으로")):
        return particles.startswith("로") == (is_open or last == _FINAL_RIEUL)
    return not (_NEEDS_CONSONANT if is_open else _NEEDS_VOWEL).match(particles)
