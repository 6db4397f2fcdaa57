"""Forms of question to offer somebody whose own was not understood."""

from __future__ import annotations

from pybrain.language.words import MAX_SENTENCE, split_words

_COUNT = 3

EXAMPLES = {
    "Where is X?": "location place find whereabouts",
    "What is X carrying?": "have has hold holding inventory own owns items",
    "Who has the ITEM?": "holds holding whose owner owns",
    "Where was X at step 5?": "yesterday today earlier ago morning time t then",
    "Where was X before the PLACE?": "previously after earlier from",
    "Is X in the PLACE?": "was at inside or",
    "Who is in the PLACE?": "people anyone anybody everyone room with",
    "What is in the PLACE?": "things items objects inside",
    "How many things is X carrying?": "much count number",
    "Does X have the ITEM?": "has holding own",
    "Is X alive?": "dead died die killed kill living",
    "Who gave the ITEM to X?": "give gives handed passed whom",
    "What did X give to Y?": "gave hand pass receive received",
    "Who took the ITEM?": "take picked grabbed got dropped drop",
    "When did X go to the PLACE?": "time went why enter leave long",
    "Did X take the ITEM?": "ever happen happened",
    "What is the ATTRIBUTE of X?": "'s status value state which colour color",
    "Is X a KIND?": "an every all are sort type",
    "Can X open the ITEM?": "could able allowed may must",
    "If X is red, is Y safe?": "suppose would unless",
}
"""Each form, with words other than its own that suggest it."""


def suggest_questions(text: str) -> list[str]:
    """A few forms that are understood, nearest to `text` first. Capitals stand for names."""
    keys = [word.key for word in split_words(text[:MAX_SENTENCE], ())]

    def nearness(example: str) -> int:
        own = [word for word in example.rstrip("?").split() if not word.isupper() and word != "the"]
        own = [word.lower() for word in own]
        shared = 2 * len(set(own).intersection(keys)) + 3 * len(set(EXAMPLES[example].split()).intersection(keys))
        return shared + 3 * (keys[:1] == own[:1])

    return sorted(EXAMPLES, key=nearness, reverse=True)[:_COUNT]
