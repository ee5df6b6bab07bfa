"""The names that drawings can have, for telling a user which one they may have meant."""

import json
from difflib import get_close_matches

from inkwise.analysis import FIGURE_NAMES, MARK_NAMES
from inkwise.batch.cache import Cache
from inkwise.batch.fingerprints import file_stamp
from inkwise.search.query import Query, drawing_name
from inkwise.stages.reading.folding import fold
from inkwise.weights import SHIPPED


def vocabulary(cache: Cache) -> list[str]:
    """It is kept in the cache, since a search of unchanged files loads no model."""
    (kept,) = cache.records("names", [SHIPPED])
    if kept is None:
        from inkwise.knowledge.vocabulary import known_names

        names = known_names(cache.settings.get("index"), cache.settings.get("weights"))
        kept = json.dumps(sorted({*names, *MARK_NAMES, *FIGURE_NAMES})).encode()
        cache.keep("names", SHIPPED, file_stamp(SHIPPED), kept)
    return list(json.loads(kept))


def nearest_names(query: Query, names: list[str], cutoff: float) -> list[str]:
    """The names most like the query, or none if it is made of names."""
    by_key = {fold(known): known for known in names}
    name, *terms = (drawing_name(term, in_text=False) for term in (query.whole, *query.terms))
    if name in by_key or by_key.keys() >= set(terms):
        return []
    related = [key for key in by_key if set(name.split()) & set(key.split())]
    alike = get_close_matches(name, by_key, 5, max(cutoff, 0.6))
    alike = alike or get_close_matches(name, by_key, 3, cutoff)
    return [by_key[key] for key in dict.fromkeys(related[:3] + alike)][:5]
