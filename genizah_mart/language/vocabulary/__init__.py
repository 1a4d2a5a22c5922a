"""One vocabulary across catalogues: words, names and passages in any spelling or script.

The rules of transliteration are the macros of sql/search/, which the mart also stores. What no
rule can derive is in the text files here. Each function takes a whole column.
"""

from genizah_mart.language.vocabulary.passages import read_passages
from genizah_mart.language.vocabulary.words import name_keys, text_keys, word_keys

__all__ = ["name_keys", "read_passages", "text_keys", "word_keys"]
