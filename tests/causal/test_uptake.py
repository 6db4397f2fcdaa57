"""Which of a game master's lines take up an intent. A `>` marks the two lines of each strong link."""

import pytest

from pybrain import Line, extract_links

EXCHANGES = {
    "the nearer intent gets the reply": "Mira: I hide. | >Tobin: I run. | >Sam: You slip.",
    "unless the reply is about the first": ">Mira: I open the door. | Tobin: I hide. | >Sam: The door creaks.",
    "and not about both": "Mira: I ring the bell. | >Tobin: I kick the gate. | >Sam: The bell and gate fall.",
    "a bare okay is no outcome": "Mira: I cast a ward. | Sam: Okay, cool. Go for it.",
    "nor is a sound": "Mira: I poke him. | Sam: (snoring)",
    "nor the player's own words": "Mira: I cast Stone Skin on myself. | Sam: Stone Skin.",
    "nor the turn handed on": "Mira: I brew a potion. | Sam: Okay. Tobin, what are you doing?",
    "with an okay": "Mira: I sit in the front row. | Sam: The front row, okay.",
    "nor a false start": "Mira: I follow him. | Sam: You come up and--",
    "nor talk about the rules": "Mira: I help her. | Sam: That just means she has advantage.",
    "nor a choice confirmed": "Mira: I take the north road. | Sam: Okay, north it is.",
    "nor a request to confirm": "Mira: I turn back. | Sam: You sure?",
    "nor the answer to a question": "Mira: I guard the door. Is it late? | Sam: Nearly midnight.",
    "nor the deed asked back": "Mira: I run down the hall. | Sam: You run down the hall?",
    "a no is one": ">Mira: I take the crown. | >Sam: No.",
    "a bare permission is none": "Mira: Can I rest here? | Sam: Sure, you can do that.",
    "but what follows it is": ">Mira: Can I study him? | Sam: You may. | Mira: 14. | >Sam: He seems honest.",
    "as is a yes that says more": ">Mira: Can I rest here? | >Sam: Sure, the hay is dry.",
    "a promise in character is no deed": 'Sam: "Farewell." | Mira: We will write to you. | Sam: She shuts the gate.',
    "a player's later deed gets the reply": "Mira: I follow him. | Sam: Okay. | >Mira: I sneeze. | >Sam: Roll stealth.",
    "the dice show whose roll it was": ">Mira: I hide. | Tobin: I wave. | >Sam: Roll stealth. | Mira: 12.",
    "the rules may come first": ">Mira: I pick it. | Sam: You have advantage. | >Sam: Make a dexterity check.",
    "it may follow an okay": ">Mira: I follow them. | Sam: Okay. | Mira: Quietly. | >Sam: They lead you north.",
    "or a question back": ">Mira: I brew a potion. | Sam: With what? | Mira: Moss. | >Sam: Make a nature check.",
    "which is the reply if no more comes": ">Mira: I brew a potion. | >Sam: Do you have a kettle?",
    "an interruption is not": "Mira: I sip my ale. | Sam: At this point you hear a scream.",
    "a party that sets off is moved": ">Mira: Let's go. | Tobin: Fine. | >Sam: The sun is low when you reach the ford.",
    "a deed is told back past chatter": ">Mira: I play a jig. | Tobin: Oh no. | Wren: Again. | >Sam: You play well.",
    "narration after chatter is not": "Mira: I sit down. | Tobin: Odd. | Sam: The rain grows heavier.",
    "a yes after chatter answers that": "Mira: I walk on. | Tobin: Is the cart still-- | Sam: Yes, you still have it.",
    "another's dice are answered first": "Sam: Roll stealth. | Tobin: 18. | Mira: I wave. | Sam: He sees nothing.",
    "a roll is for who makes it": "Mira: I wave. | Sam: Make a perception check. | Tobin: 11.",
    "unless it is for any": ">Mira: I keep watch. | >Sam: One of you, make a perception check. | Tobin: 11.",
    "dice are no deed": ">Mira: I hide. | >Sam: Roll stealth. | Mira: Let's do a 16. | Sam: You do well, you vanish.",
    "what happens meanwhile is not": "Mira: I count the coins. | Sam: While you do that, a man comes in.",
    "a cut sentence is finished first": "Sam: The gate opens and-- | Mira: I wave. | Sam: --a cart rolls out of it.",
    "a proposal needs to be acted on": "Mira: Let's find an inn. | Sam: A dog barks.",
    "as here": ">Mira: Let's find an inn. | >Sam: You soon stand at a red door.",
    "so does an offer": "Mira: I'll take the last watch. | Sam: The fire dies down.",
    "a character answers who is spoken to": '>Mira: I ask for a room. | >Sam: "Which floor?"',
    "and not what is done aside": 'Mira: I cover my ears. | Sam: "The marsh is cursed, I tell you."',
    "unless they act on it": '>Mira: I bar the door. | >Sam: "Oh dear." He backs away.',
    "a subject may be left out": ">Mira: Going to check the desk. | >Sam: You find a key.",
    "a speech is an attempt": ">Mira: The duke sent us, and he hates to wait. | >Sam: Make a deception check.",
}  # fmt: skip


@pytest.mark.parametrize("exchange", EXCHANGES.values(), ids=EXCHANGES)
def test_a_strong_intent_is_linked_only_to_a_line_that_takes_it_up(exchange):
    turns = exchange.split(" | ")
    links = extract_links([Line(*turn.lstrip(">").split(": ")) for turn in turns], "Sam")
    linked = [at for link in links if link.claimed for at in (link.intent_anchor_index, link.consequence_anchor_index)]
    assert any(link.intent_strength == "strong" for link in links)
    assert linked == [at for at, turn in enumerate(turns) if turn.startswith(">")]


def test_without_matching_the_next_line_is_the_reply_whatever_it_says():
    (link,) = extract_links([Line("Mira", "I cast a ward."), Line("Sam", "Okay.")], "Sam", match_uptake=False)
    assert link.consequence_text == "Okay."
