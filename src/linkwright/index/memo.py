"""Keep what was worked out from an index, for no longer than the index is in use."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, cast
from weakref import WeakKeyDictionary, ref

from linkwright.index.index import Index
from linkwright.index.overlay import Overlay

_given: WeakKeyDictionary[Index, dict[Callable[..., Any], Any]] = WeakKeyDictionary()


def per_index[Function: Callable[..., Any]](most: int) -> Callable[[Function], Function]:
    """Cache a function whose first argument is an index. Its result must not hold the index.

    An overlay shares its built index's results, unless the next argument is a page that it revises.
    """

    def decorate(function: Function) -> Function:
        caches: WeakKeyDictionary[Index, Callable[..., Any]] = WeakKeyDictionary()

        @wraps(function)
        def cached(index: Index, *arguments: Any) -> Any:
            if isinstance(index, Overlay) and not (arguments and arguments[0] in index.revisions):
                index = index.built
            if not arguments and cached in (given := _given.get(index, {})):
                return given[cached]
            if (cache := caches.get(index)) is None:
                owner = ref(index)
                cache = caches[index] = lru_cache(most)(lambda *rest: function(owner(), *rest))
            return cache(*arguments)

        return cast(Function, cached)

    return decorate


def remember(index: Index, results: dict[Callable[..., Any], Any]) -> None:
    """Take what `per_index` functions, of the index alone, gave in another process."""
    _given[index] = results
