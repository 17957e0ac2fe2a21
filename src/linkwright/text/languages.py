"""The languages of `languages.toml`: their function words, and the case forms of their nouns."""

import re
import tomllib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

lazy from snowballstemmer import stemmer

from linkwright.text.alphabet import fold

_WORD = re.compile(r"\w+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_VOWEL_MARKS = re.compile("[\u064b-\u0652\u0670]")
_SHORTEST_STEM = 3


@dataclass(frozen=True, eq=False)
class Language:
    """One table of `languages.toml`, which describes the fields."""

    name: str
    see_also: list[str]
    function_words: str
    spellings: str = ""
    has_cases: bool = False
    alternations: list[list[str]] = field(default_factory=list)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Its function words, folded."""
        return frozenset(fold(self.function_words).split())

    def is_form_of(self, phrase: str, name: str) -> bool:
        """Is each word of the phrase a case form of that word of the name?"""
        words, bases = self._words(phrase), self._words(name)
        return len(words) == len(bases) and all(
            word == base or not _stems(self, word).isdisjoint(_stems_of_forms(self, base))
            for word, base in zip(words, bases, strict=True)
        )

    def _words(self, text: str) -> list[str]:
        text = _VOWEL_MARKS.sub("", unicodedata.normalize("NFC", text))
        if self.name == "turkish":
            text = text.replace("I", "\u0131").replace("\u0130", "i")
        return _WORD.findall(text.lower())


@cache
def languages() -> dict[str, Language]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: Language(name, **table) for name, table in tables.items()}


def votes_of_words(uses: Mapping[str, float]) -> Counter[str]:
    """Each language's count of function words, given the uses of some folded words."""
    votes = dict.fromkeys(languages(), 0.0)
    for word in uses.keys() & _speakers().keys():
        for name in _speakers()[word]:
            votes[name] += uses[word]
    return Counter({name: round(count) for name, count in votes.items()})


@cache
def _speakers() -> dict[str, list[str]]:
    """For each function word, the languages that have it."""
    speakers = defaultdict(list)
    for name, language in languages().items():
        for word in language.stop_words:
            speakers[word].append(name)
    return dict(speakers)


def votes_of_text(text: str) -> Counter[str]:
    """Each language's count of function words and telling spellings in a text."""
    text = unicodedata.normalize("NFC", text).lower()
    votes = votes_of_words(
        Counter(_WORD.findall(text) if text.isascii() else map(fold, _WORD.findall(text)))
    )
    for name, language in languages().items():
        if language.spellings:
            votes[name] += len(re.findall(language.spellings, text))
    return votes


def elected(votes: Counter[str]) -> Language:
    """The language with most votes. English, which is the first, wins a tie."""
    return languages()[max(languages(), key=votes.__getitem__)]


@lru_cache(maxsize=1 << 14)
def _stems(language: Language, word: str) -> frozenset[str]:
    """The word and its stem, without accents. A very short stem tells no words apart."""
    # A stemmer must not be shared between threads.
    forms = map(_unaccented, (word, stemmer(language.name).stemWord(word)))
    return frozenset(form for form in forms if len(form) >= _SHORTEST_STEM)


@lru_cache(maxsize=1 << 14)
def _stems_of_forms(language: Language, noun: str) -> frozenset[str]:
    """The stems that a noun's forms may have: "Helsinki" gives "helsing", for "Helsingissä"."""
    stems = set(_stems(language, noun))
    for before, after in language.alternations:
        if ending := re.search(f"{before}([aeiouyäö]?)$", noun):
            changed = noun[: ending.start()] + after
            stems |= {_unaccented(changed + vowel) for vowel in ("", "e", "ie", ending[1])}
    return frozenset(stems)


def _unaccented(word: str) -> str:
    return _ACCENTS.sub("", fold(word))
