"""The kernel against a direct transcription of its formula and its rules, on lines whose nature is known."""

import math
import os
import random
import re
import subprocess
import sys

import pytest

from pybrain import Line, extract_links
from pybrain.causal import ExcludedRange, build_eligibility_mask

NOUNS = ["door", "key", "rope", "well", "chest"]
# A template, the intent it has if a player says it, and whether it opens with a yes or a no.
TEMPLATES = [
    ("I open the {} by the {}.", "declare", False),
    ("Let's burn the {}.", "propose", False),
    ("Yes, I'll take the {}.", "declare", True),
    ("Is the {} near the {}?", "question", False),
    ("No, where is the {}?", "question", True),
    ("The {} is by the {}.", None, False),
    ("Now the {} creaks and groans and sways over the old {} in the wind.", None, False),
    ("No.", None, True),
    ("Odd.", None, False),
]
GAME = {
    "k_local": 8,
    "strong_threshold": 0.35,
    "weak_threshold": 0.1,
    "half_distance": 2,
    "steepness": 2.2,
    "lexical_weight": 0.5,
    "answer_boost": 0.15,
    "share_with_strong": False,
    "skip_questions": False,
    "yield_to_nearer": True,
    "idf": False,
    "penalize_monologues": False,
    "monologue_words": 60,
}
CHAT = GAME | {
    "k_local": 5,
    "weak_threshold": 0.25,
    "answer_boost": 0.4,
    "share_with_strong": True,
    "skip_questions": True,
    "yield_to_nearer": False,
}
OTHER_VALUES = {
    "k_local": [1, 3, 20],
    "strong_threshold": [0, 0.5, 0.9],
    "weak_threshold": [0, 0.5],
    "half_distance": [1, 5],
    "steepness": [0, 1],
    "lexical_weight": [0, 3],
    "answer_boost": [0, 0.6],
    "share_with_strong": [True, False],
    "skip_questions": [True, False],
    "yield_to_nearer": [True, False],
    "idf": [True],
    "penalize_monologues": [True],
    "monologue_words": [3, 8],
}


def model(lines, kinds, yes_no, gm, excluded, settings):
    """For each intent: the line that it claims and the score, or two Nones."""
    words = [re.findall(r"[a-z']+", line.text.lower()) for line in lines]

    def weight(some):
        if not settings["idf"]:
            return len(some)
        return math.fsum(math.log(1 + len(lines) / sum(word in line for line in words)) for word in some)

    def score(i, j):
        a, b = set(words[i]), set(words[j])
        near = 1 / (1 + ((j - i) / settings["half_distance"]) ** settings["steepness"])
        total = near * (1 + weight(a & b) / max(weight(a), weight(b)) * settings["lexical_weight"])
        if settings["penalize_monologues"] and len(words[j]) > settings["monologue_words"]:
            total *= settings["monologue_words"] / len(words[j])
        return total + (settings["answer_boost"] if yes_no[j] else 0)

    def choose(i, threshold, taken):
        options = [
            (score(i, j), -j)
            for j in range(len(lines))
            if 1 <= j - i <= settings["k_local"]
            and not any(between in excluded for between in range(i, j + 1))
            and (lines[j].speaker == gm if gm else lines[j].speaker != lines[i].speaker)
            and not (settings["skip_questions"] and kinds[j] == "question" and not yes_no[j])
            and not (
                settings["yield_to_nearer"] and any(i < k < j and lines[k].speaker != lines[i].speaker for k in intents)
            )
            and j not in taken
            and score(i, j) >= threshold
        ]
        return (-max(options)[1], max(options)[0]) if options else (None, None)

    intents = [i for i, line in enumerate(lines) if kinds[i] and line.speaker != gm and i not in excluded]
    claims = {}
    for i in intents:
        if kinds[i] != "question":
            claims[i] = choose(i, settings["strong_threshold"], [j for j, _ in claims.values()])
    taken = [] if settings["share_with_strong"] else [j for j, _ in claims.values()]
    claims |= {i: choose(i, settings["weak_threshold"], taken) for i in intents if kinds[i] == "question"}
    return [(i, kinds[i], *claims[i]) for i in intents]


def scene(rng):
    drawn = rng.choices(TEMPLATES, k=rng.randint(1, 40))
    speakers = [*rng.choices(["Sam", "Sam", "Mira", "Tobin", "Wren"], k=len(drawn) - 1), "Sam"]
    lines = [
        Line(who, text.format(*rng.choices(NOUNS, k=2))) for who, (text, _, _) in zip(speakers, drawn, strict=True)
    ]
    return lines, [kind for _, kind, _ in drawn], [yes_no for _, _, yes_no in drawn]


@pytest.mark.parametrize("gm", ["Sam", None])
def test_links_and_traces_are_those_of_the_formula_and_the_rules(gm):
    claimed = 0
    for seed in range(250):
        rng = random.Random(seed)
        lines, kinds, yes_no = scene(rng)
        options = {name: rng.choice(values) for name, values in OTHER_VALUES.items() if seed % 2 and rng.random() < 0.4}
        ranges = [(start, start + rng.randrange(3)) for start in rng.sample(range(40), rng.randrange(4))]
        excluded = {index for start, end in ranges for index in range(start, end + 1)}
        expected = model(lines, kinds, yes_no, gm, excluded, (GAME if gm else CHAT) | options)

        links = extract_links(lines, gm, exclude=ranges, emit_traces=True, match_uptake=False, **options)

        found = [(x.intent_anchor_index, x.intent_type, x.consequence_anchor_index, x.score) for x in links]
        assert found == expected, seed
        for link, trace in zip(links, links.traces, strict=True):
            free = [one for one in trace.candidates if one.taken_by is None and one.score >= trace.threshold]
            winner = max(free, key=lambda one: one.score).index if free else None
            assert winner == trace.claimed_index == link.consequence_anchor_index, seed
        claimed += sum(link.claimed for link in links)
    assert claimed > 500


def game(*turns, **options):
    """By the scores alone, in line order."""
    lines = [Line(*turn.split(": ", 1)) for turn in turns]
    return extract_links(lines, "Sam", yield_to_nearer=False, match_uptake=False, **options)


def anchors(links):
    return {link.intent_anchor_index: link.consequence_anchor_index for link in links}


@pytest.mark.parametrize(("distance", "score"), [(1, 0.821), (2, 0.5), (3, 0.291), (5, 0.118), (6, None)])
def test_distance_alone_scores_on_the_hill_curve(distance, score):
    (link,) = game("Mira: Where is he?", *["Tobin: Odd."] * (distance - 1), "Sam: In custody.")
    assert link.score == pytest.approx(score, abs=5e-4)


@pytest.mark.parametrize(
    ("reply", "boosted"),
    [("No.", True), ("Oh, yes!", True), ("(laughs) Nope.", True), ("Now then.", False), ("Nott nods.", False),
     ("No one answers.", False), ("He says yes.", False)],
)  # fmt: skip
def test_only_an_opening_yes_or_no_is_boosted(reply, boosted):
    (trace,) = game("Mira: Anybody home?", f"Sam: {reply}", emit_traces=True).traces
    assert trace.candidates[0].answer_boost == (0.15 if boosted else 0)


def test_each_reason_is_given_where_it_applies():
    links = game(
        "Mira: I open the door.", "Tobin: I hide.", "Sam: It creaks.",
        "Wren: I wait.", "Mira: Odd.", "Mira: Odd.", "Sam: Time passes.", "Wren: I leave.",
        emit_traces=True,
    )  # fmt: skip
    assert [trace.reason for trace in links.traces] == [
        "best_score",
        "strong_precedence",
        "score_threshold",
        "no_candidate",
    ]


def test_a_laugh_is_stepped_over_and_an_empty_line_is_not():
    assert anchors(game("Mira: I jump.", "Sam: (laughs)", "Sam: You land.")) == {0: 2}
    assert anchors(game("Mira: I jump.", "Sam:  ", "Sam: You land.")) == {0: None}


def test_a_mask_replaces_the_detected_one():
    turns = ["Mira: (ooc) I jump.", "Sam: You land.", "Mira: I run.", "Sam: You trip."]
    assert anchors(game(*turns)) == {2: 3}
    assert anchors(game(*turns, mask=build_eligibility_mask(turns, [ExcludedRange(3, 3)]))) == {0: 1, 2: None}


@pytest.mark.parametrize(
    ("turns", "plain", "matched"),
    [
        (["Mira: I hide.", "Tobin: I run.", "Sam: Tobin, the floor gives way."], {0: 2, 1: None}, {0: None, 1: 2}),
        (["Mira: I hide.", "Tobin: I run.", "Sam: You slip."], {0: 2, 1: None}, {0: None, 1: 2}),
        (["Mira: I hide.", "Tobin: Odd.", "Tobin: Odd.", "Sam: Well done, Mira."], {0: None}, {0: 3}),
        (["Mira: I hide.", "Tobin: Odd.", "Sam: You vanish behind Tobin."], {0: 2}, {0: 2}),
        (["Mira: Tobin, got a rope?", "Tobin: Here.", "Mira: Good.", "Sam: Night falls."], {0: 3}, {0: None}),
        (["Tobin: Odd.", "Mira: Are you hurt?", "Tobin: A bit.", "Mira: Oh.", "Sam: Night falls."], {1: 4}, {1: None}),
    ],
)
def test_addressees_are_matched_by_name_and_pronoun_only_when_asked(turns, plain, matched):
    assert anchors(game(*turns)) == plain
    assert anchors(game(*turns, match_addressees=True)) == matched


def test_an_alias_of_a_character_is_an_address():
    turns = ["Ann: I hide.", "Bo: I run.", "Sam: Toby, the floor gives way."]
    links = game(*turns, actors={"Ann": "Mira", "Bo": ["Tobin", "Toby"]}, match_addressees=True)
    assert [(link.actor, link.claimed) for link in links] == [("Mira", False), ("Tobin", True)]


def test_in_a_chat_a_question_back_is_no_answer_but_an_answer_may_go_on_to_ask():
    def first_answer(reply):
        return extract_links([Line("a", "where is the log"), Line("b", reply), Line("c", "in /var")])[0]

    assert first_answer("which log?").consequence_text == "in /var"
    assert first_answer("Under /srv. Anything else?").distance == 1


def test_the_hash_seed_changes_nothing():
    script = """
import random
from pybrain import Line
from pybrain.causal import extract_links, render_trace
rng = random.Random(0)
words = "I open the door key rope you Sam Mira , . ? yes attack damage can we".split()
lines = [Line(rng.choice(["Sam", "Mira", "mira"]), " ".join(rng.choices(words, k=7))) for _ in range(300)]
links = extract_links(lines, {"Sam"}, idf=True, match_addressees=True, combat_terms=14, emit_traces=True)
print(links.traces, links.mask, ascii(list(render_trace(links))))
"""
    outputs = {
        subprocess.check_output([sys.executable, "-P", "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1
    assert b"CLAIMED: " in outputs.pop()
