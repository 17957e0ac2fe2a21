"""The language of a collection, and of one text in it."""

from collections import Counter
from statistics import median

from linkwright.index.arrays import rows_of
from linkwright.index.index import Index
from linkwright.index.memo import per_index
from linkwright.index.reading import name_phrases
from linkwright.index.view import Query
from linkwright.text.alphabet import fold
from linkwright.text.languages import Language, elected, languages, votes_of_text, votes_of_words

_WORDS_READ = 200
_MANY_WORDS, _LEAST_RATE = 3000, 3e-4
"""In a collection of so many distinct words, half of its function words are at least so common."""
_COLLECTION_VOTES = 5
"""The most that the collection's language counts for, against the words of the text itself."""


def language_of_text(query: Query) -> Language:
    """The language of a text's first words. A very short text takes the collection's."""
    tokens, text = query.reading.tokens, query.page.text
    spans = zip(tokens.start[:_WORDS_READ].tolist(), tokens.end.tolist(), strict=False)
    votes = votes_of_text(" ".join(text[start:end] for start, end in spans))
    usual = elected(_votes(query.index)).name
    votes[usual] += min(_votes(query.index)[usual], _COLLECTION_VOTES)
    return elected(votes)


def is_function_word(index: Index, word: str) -> bool:
    """Is it a word such as "a" or "if", in English or in the collection's language?"""
    known = filter(None, (languages()["english"], known_language(index)))
    return any(fold(word) in language.stop_words for language in known)


@per_index(1)
def known_language(index: Index) -> Language | None:
    """The collection's language, unless it is another that only shares or quotes some words."""
    language, uses = elected(_votes(index)), _uses(index)
    rate = median(uses.get(word, 0) for word in language.stop_words) / (index.manifest["words"] + 1)
    is_small = len(index.tables.words.keys) < _MANY_WORDS
    return language if is_small or rate >= _LEAST_RATE else None


@per_index(1)
def _votes(index: Index) -> Counter[str]:
    return votes_of_words(_uses(index))


def _uses(index: Index) -> dict[str, int]:
    """How often the collection uses each function word that it has, of any language."""
    words = sorted({word for language in languages().values() for word in language.stop_words})
    rows = rows_of(index.tables.words, name_phrases(words).phrases["exact"])
    uses = index.tables.word_counts.of(rows)["uses"].tolist()
    return {word: count for word, count in zip(words, uses, strict=True) if count}
