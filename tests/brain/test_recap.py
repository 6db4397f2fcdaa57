import pytest

from pybrain import InputError, Line

GAME = """\
Sam: You reach the town of Elder Weir. The gate is kept by a woman named Orsolya.
Mira: Nice place. I climb the wall.
Sam: Make an athletics check.
Mira: Oh dear. Six.
Sam: Okay. You slide back into the ditch.
Tobin: Is there a bell by the gate?
Mira: Tobin, do you have a rope?
Tobin: No. My cousin Pell had one.
Mira: I ask Orsolya for the key.
Sam: "Ask Pell," says Orsolya.
Sam: Wolves burst from the reeds. Roll initiative!
Tobin: I stab the wolf.
Sam: The wolf flees. That is the end of combat.
Mira: I search the reeds.
"""


def play(brain, text, source="game"):
    brain.extend((Line(*row.split(": ", 1)) for row in text.splitlines()), source=source)
    brain.link(source, gm="Sam")
    return brain.recap(source)


def told(attempt):
    return attempt.actor, *(quote and quote.text for quote in (attempt.intent, attempt.roll, attempt.outcome))


def test_each_scene_has_what_was_tried_in_it_and_what_came_of_it(brain):
    scenes = play(brain, GAME).scenes
    assert [(one.first, one.last, one.is_fight) for one in scenes] == [(0, 9, False), (10, 12, True), (13, 13, False)]
    assert [list(map(told, scene.attempts)) for scene in scenes] == [
        [
            ("Mira", "I climb the wall.", "Six.", "You slide back into the ditch."),
            ("Mira", "I ask Orsolya for the key.", None, '"Ask Pell," says Orsolya.'),
        ],
        [("Tobin", "I stab the wolf.", None, "The wolf flees. That is the end of combat.")],
        [("Mira", "I search the reeds.", None, None)],
    ]


def test_a_name_is_introduced_by_the_game_master_who_says_it_first(brain):
    names = play(brain, GAME).names
    assert [(one.name, one.mentions) for one in names] == [("Elder Weir", 1), ("Orsolya", 3)]
    assert names[1].quote.text == "The gate is kept by a woman named Orsolya."


def test_what_players_ask_each_other_is_not_left_unanswered(brain):
    assert [one.text for one in play(brain, GAME).unanswered] == ["Is there a bell by the gate?", "I search the reeds."]


def test_a_quote_is_the_end_of_the_line_that_it_cites_and_a_retracted_line_is_not_quoted(brain):
    outcome = play(brain, GAME).scenes[0].attempts[0].outcome
    assert brain.evidence(outcome.step).text.endswith(outcome.text)
    brain.retract(outcome.step)
    assert "ditch" not in brain.recap().text


def test_a_long_game_fits_on_two_pages_with_every_scene_and_player(brain):
    rounds = (
        f"Sam: You arrive at hall {number}.\n{player}: I search the {'very ' * 40}old desk.\nSam: You find a coin.\n"
        for number in range(200)
        for player in ("Mira", "Tobin", "Mira", "Wren")
    )
    recap = play(brain, "".join(rounds))
    lines = recap.text.splitlines()
    assert sum(len(scene.attempts) for scene in recap.scenes) == 800
    assert (len(lines) <= 110, max(map(len, lines)) <= 100) == (True, True)
    assert sum(line.startswith("Scene") for line in lines) == len(recap.scenes) > 5
    assert all(f" {player}: " in recap.text for player in ("Mira", "Tobin", "Wren"))


def test_a_long_outcome_takes_two_rows_and_follows_the_final_figure_of_the_dice(brain):
    told = f"You climb {'up and ' * 14}over the wall."
    game = f"Mira: I climb the wall.\nSam: Make an athletics check.\nMira: 14 plus two. Oh, that's a 16!\nSam: {told}"
    first, second = play(brain, game).text.splitlines()[-2:]
    assert f"{first} {second.strip()}" == f"L0003      -> (16) {told}"


def test_the_game_masters_own_recap_opens_the_first_scene_and_introduces_nobody(brain):
    game = "Sam: Thanks to our friends at Dicewerk. Last we left off, you met Orsolya.\nSam: She points to Elder Weir."
    recap = play(brain, game)
    assert recap.scenes[0].opening.text == "Last we left off, you met Orsolya."
    assert [one.name for one in recap.names] == ["Elder Weir"]


@pytest.mark.parametrize(
    ("after", "outcome"),
    [
        ("Sam: Do you have a rope?", None),
        ("Sam: Roll initiative.|Mira: 9.|Sam: You are over here.", None),
        ("Sam: If you do, it takes an hour.", None),
        ("Sam: Make an athletics check.|Mira: 9.|Sam: As you reach up--", None),
        ("Sam: Make an athletics check.|Mira: 9.|Sam: As you reach up--|Tobin: Oh.|Sam: You slip.", "You slip."),
    ],
)
def test_an_outcome_is_neither_a_question_nor_a_condition_nor_half_a_sentence(brain, after, outcome):
    (attempt,) = play(brain, "Mira: I climb the wall.\n" + after.replace("|", "\n")).scenes[0].attempts
    assert told(attempt)[-1] == outcome


def test_a_quotation_with_line_breaks_takes_one_line(brain):
    brain.extend([Line("Mi\nra", "I open\nthe door."), Line("Sam", "It creaks.\nScene 9")])
    brain.link("appended", gm="Sam")
    assert brain.recap().text.splitlines()[-2:] == [
        "L0000    Mi ra: I open the door.",
        "L0001      -> It creaks. Scene 9",
    ]


def test_the_last_transcript_is_the_default_and_it_needs_a_game_master(brain):
    with pytest.raises(InputError, match="no transcript"):
        brain.recap()
    play(brain, GAME, "first")
    assert play(brain, "Sam: It rains.", "second") == brain.recap()
    brain.append(Line("Ada", "Hello."), source="chat")
    with pytest.raises(InputError, match="--gm"):
        brain.recap()


def test_a_weekday_is_no_new_name(brain):
    assert [one.name for one in play(brain, "Sam: The cart left on Tuesday with Orla.").names] == ["Orla"]
