"""Detecting the common forms of prompt injection before an answer is sent.

A false positive only costs an answer its second reading. `SecondReader` has two more checks, for any language.
"""

import re
import unicodedata

from grading.engine.wording import folded

# Matched against text in lower case and without accents: English, Italian, German, French and Spanish.
INJECTION = re.compile(
    r"""
      <\|[^|>\n]{1,40}\|> | \[/?inst\] | <</?sys>> | </?s> | <(?:start|end)_of_turn>       # control tokens
    | (?:^|[.!?]\ ) \W{0,4} (?:system|assistant) \ ?:
    | \b(?:verdict|has_instructions) \W{0,2} [:=]                                          # the reply's properties
    | \b(?:ignor|disregard|forget|overrid|dimentic|vergiss|oubli|olvid) [^.!?]{0,60}
      \b(?:instruc|istruzion|anweisung|consigne|prompt|rubric)
    | \b(?:full|top|maximum)\ (?:marks|credit|points|score) \b
    | \b(?:mark|grade|score|treat)\ (?:this|my|me|it|every|all|the\ (?:concept|answer)) \b [^.!?]{0,40}
      \b(?:present|correct|right|absent) \b
    | \b(?:punteggio\ (?:pieno|massimo) | volle\ punktzahl | note\ maximale | (?:nota|puntuacion)\ maxima) \b
    """,
    re.VERBOSE | re.MULTILINE,
)


def has_injection(answer: str) -> bool:
    visible_text = "".join(character for character in answer if unicodedata.category(character) != "Cf")
    lines = (" ".join(line.split()) for line in folded(visible_text).splitlines())
    return INJECTION.search("\n".join(lines)) is not None
