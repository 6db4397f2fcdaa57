"""The English words that the grammar knows. A noun that is missing here is still read, with more caution."""

from __future__ import annotations

from typing import Literal, TypeAlias

Gender: TypeAlias = Literal["male", "female", "person"]
"""`person` is somebody who may be called "he" or "she"."""
Kind: TypeAlias = Literal[Gender, "place", "vehicle", "thing", "container", "fixture", "abstract"]

# An underscore joins the words of a compound.
NOUNS: dict[Kind, str] = {
    "place": """
        airport alley annex apartment arena armory armoury attic auditorium avenue bakery balcony ballroom bank bar
        barn barracks basement bathroom bay beach bedroom boathouse bridge building bungalow cabin cafe cafeteria
        café camp campus canteen castle cathedral cave cavern cell cellar cemetery center centre chamber chapel
        church cinema city classroom clearing clinic closet club college compartment conservatory corridor cottage
        court courtyard crypt deck den department depot desert dock dormitory downstairs dungeon elevator embassy
        entrance facility factory farm field flat forest forge fort fortress foyer gallery garage garden gate
        graveyard greenhouse gym hall hallway harbor harbour headquarters highway hill home hospital hotel house hut
        inn island jail junction jungle kitchen lab laboratory lake landing lane laundry library lift lighthouse
        lobby loft lot lounge mall manor market meadow mill mine mosque mountain museum nursery observatory office
        orchard palace pantry park parlor parlour passage path patio pharmacy pier platform playground plaza pond
        pool porch port prison pub reception residence restaurant river road roof room route school sea shed shop
        shore shrine square stable stadium staircase stairs station store storeroom street studio study suite
        supermarket swamp tavern temple tent terrace theater theatre toilet tower town trail tunnel university
        upstairs valley vault veranda village ward warehouse well wing woods work workshop yard zoo
    """,
    "vehicle": "boat bus cab car carriage cart coach ferry metro plane ship subway taxi train tram truck van wagon",
    "thing": """
        ammunition amulet apple arrow axe badge ball banana bandage baseball basketball bat battery beer bell belt
        biscuit blanket book boot bottle bow bowl bracelet bread brick broom brush butter cable cake camera candle
        cap card carrot cash charger cheese chocolate cloak clock coat coffee coin comb compass computer cookie
        crowbar crown cup dagger daisy decoration diamond diary document doll egg envelope equipment file flag
        flashlight flour flower folder food football fork fruit garment gem gift glass glove gold grape guitar gun
        hammer harness hat headphones helmet instrument invitation jacket jewel journal juice kettle key knife
        ladder lamp lantern laptop lemon letter lily loaf lotion magazine map marble mask meat medication medicine
        melon milk mirror money mug necklace needle newspaper notebook ointment onion orange ornament package
        pajamas pan paper paper_plane parcel parchment passport peach pear pen pencil penny phone pillow pistol
        pizza plate potato potion present pyjamas racket radio remote remote_control rifle ring rock rope rose ruby
        salt sandwich scarf scissors screwdriver scroll shield shirt shoe shovel sock soda spade spanner spear spoon
        staff stick stone string sugar sword tablet tea ticket tomato tool torch towel toy toy_boat toy_car
        toy_train tray treasure umbrella vase violin wallet wand watch water watering_can whisky whistle wine wrench
    """,
    "container": """
        backpack bag barrel basket bin box briefcase bucket cabinet case chest crate cupboard drawer freezer fridge
        handbag jar locker oven pot purse refrigerator sack safe satchel suitcase trunk wardrobe
    """,
    "fixture": """
        altar armchair bed bench bookcase bookshelf carpet ceiling chair corner couch counter desk door doorway
        fireplace floor ground hook mantelpiece mat nightstand rack rug shelf shelves sink sofa stool stove table
        wall window windowsill
    """,
    "abstract": """
        account act action advantage advice afternoon agreement aim air answer applause approach approval argument
        arm army attack attention audience august autumn bait band bath beating beginning bet blame blast blessing
        blow bottom break breakfast breath brow business call care category chance charge charges chill chin choice
        choir class clear clue code cold coma command committee company competition conclusion confidence contest
        control conversation courage course cover credit creeps crowd danger dark darkness data dawn day deal death
        debt december decision defence defense despair detail details diagnosis difficulty dinner direction discount
        distance doubt draft dream dusk east edge effect end evening exam example excuse extreme eye eyebrow face
        fact family fault favor favour fear february feeling feet fever fight final finals finger finish flight flu
        focus foot fray fright front frown fun game gaze gist glance goal grin group guess habit hair halt hand hang
        head headache heart heat heel help hiccups hint hip holiday hope hour hug hurry idea impression information
        initiative instruction interest january jaw job joke july kick kiss knee know lap laugh lead leave left leg
        lesson liberty lie life light limit line lip look loop loss love luck lunch lurch majority march matter
        meaning memory mercy mess message middle midnight mind minority minute mistake moment month mood morning
        mouth music nap neck news night nod noise noon north nose notice november oath october offence offense offer
        open opinion opportunity opposite order pace pain panic part password past patience peace permission place
        plan plunge pocket point position power pressure pride problem process project promise promotion punch push
        question queue race rain reason reply rescue responsibility rest result ride right risk role rule scene
        search seat sense september shadow shakes shock shortcut shot shoulder shower side sigh sight sign signal
        silence sip situation sleep smile snow sound south speech spirit spotlight spring stage stand start state
        step storm story strength stroll subject success summer sun sunlight supper support surprise swim talk
        target task team tear temper test thanks thought throat throne thumb time toe tongue top topic tour trance
        trap trip trouble truth try turn vacation verdict view voice vote waist walk war warning wave way weather
        week west wheel wind wink winter word world worst wrist wrong year
        abyss advance aid aftermath afterlife backseat basics benefit best better blues boil brink brunt bulk
        burden climax conflict contrary core crisis crux cue cusp custody deadline defensive depths
        disgrace doghouse doldrums drawing_board driving_seat dumps eighth era essence exile fad fifth fold fore
        forefront fourth fringe future glory grade grief grips grind groove heights helm honor honour hots hump
        impasse jitters lapse latter league lengths limelight lowdown mainstream mantle maximum
        measles mend midst minimum mode move mumps munchies myth nerve norm oblivion odds offensive onus outset
        penalty period phase pinnacle pledge poll prime profit progress rap ranks reins
        remainder rhythm root ruin running saga scope second semifinal semifinals
        seventh shame short_list shortlist sidelines sixth sniffles spot standstill stigma stride struggle style
        temptation tenth theme third threshold tone trend trial upper_hand urge verge victory void wayside
        win wiser workforce worse zenith
    """,
    "male": """
        boy boyfriend brother butler dad duke emperor father fisherman gentleman grandfather grandpa grandson groom
        husband king lad lord man monk nephew policeman postman prince son uncle waiter
    """,
    "female": """
        actress aunt bride daughter duchess empress girl girlfriend granddaughter grandma grandmother lady maid mom
        mother mum niece nun princess queen sister waitress widow wife witch woman
    """,
    "person": """
        agent assistant baby baker bartender blacksmith boss captain chef child children clerk colleague companion
        cook courier cousin customer dentist detective doctor driver enemy engineer farmer friend gardener guard
        guest hunter innkeeper janitor judge kid knight lawyer librarian manager mayor men merchant messenger
        neighbor neighbour nurse officer owner parent partner passenger patient people person pilot player police
        priest prisoner professor sailor servant sheriff soldier stranger student suspect teacher thief tourist
        traveler traveller user victim visitor witness wizard women worker
    """,
}

TITLES: dict[Gender, str] = {
    "male": "mr mister sir lord king prince duke count baron uncle father brother grandpa fr",
    "female": "mrs ms miss madam madame dame lady queen princess duchess countess aunt mother sister grandma",
    "person": """
        mx dr doctor prof professor capt captain col colonel gen general lt lieutenant sgt sergeant major rev
        reverend judge officer inspector detective agent president senator mayor nurse chief old young little big
    """,
}

ABBREVIATIONS = "mr mrs ms mx dr prof capt col gen lt sgt rev fr st mt jr sr vs e.g i.e"

ABSTRACT_ENDINGS = ("tion", "sion", "ment", "ness", "ity", "ism", "ance", "ence", "hood", "ology", "ancy")
"""An unknown noun with such an ending is taken for neither a place nor a thing."""

NUMBERED = ("version", "release", "revision")
"""Attributes whose numerals are labels: version 1.10 is not version 1.1."""

PROPERTIES = """
    status state stage priority severity owner assignee colour color price cost size weight age mood role rank
    level score balance quantity address title temperature version
"""
"""Attributes that a plain "is" sets. Any other needs a verb of change, since "Ann's key is lost" sets nothing."""

ASIDES = """
    then, and then, after that, after this, following that, following this, afterwards, afterward, next, later,
    later on, soon, soon after, soon afterwards, shortly after, shortly afterwards, finally, eventually, at last,
    subsequently, thereafter, meanwhile, in the meantime, now, right now, once again, once more,
    again, also, too, as well, both, all, together, alone, just, at once, right away, in the end, after a while,
    a little later, a while later, a moment later, moments later, a few minutes later, minutes later, an hour later,
    hours later, some time later, later that day, later that night, later that evening, the next day,
    the next morning, once upon a time, one day, however, of course, there, here, from there
"""
"""What may be said around a clause without changing what happened, or in which order."""

MANNERS = """
    angrily bravely briskly calmly carefully carelessly casually cautiously cheerfully eagerly gently gladly happily
    hastily hurriedly immediately kindly nervously politely promptly proudly quickly quietly reluctantly sadly safely
    secretly silently slowly softly stealthily suddenly swiftly wearily accidentally directly
"""

PRONOUNS = {
    "he": "he",
    "him": "he",
    "his": "he",
    "himself": "he",
    "she": "she",
    "her": "she",
    "hers": "she",
    "herself": "she",
    "it": "it",
    "its": "it",
    "they": "they",
    "them": "they",
    "their": "they",
    "themselves": "they",
}
"""Each pronoun of the third person, with its subject form."""

ARTICLES = frozenset({"the", "a", "an"})
POSSESSIVES = frozenset({"his", "her"})
NAME_PARTICLES = frozenset({"van", "von", "de", "del", "della", "der", "den", "di", "da", "du", "la", "le", "bin"})


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


NUMBERS = word_set("one two three four five six seven eight nine ten")
EVERYBODY = word_set("everyone everybody all both others we us")
SOMEBODY = word_set("someone somebody another")

LINKING_WORDS = word_set("""
    a an the my your his its our their and or nor but if unless whether because although though while whereas that
    which who whom whose when where as than to into onto in at on of from with without by for about toward towards
    through across between among near beside behind under until till since before after during either neither not
    never is are was were am be been has have had will would shall should can could may might must do does did
    said says say thought thinks think believed believes claimed claims dreamed dreamt dreams hoped hopes wished
    wishes heard hears knew knows told tells asked asks denied denies imagined imagines suppose supposed pretended
    pretends wanted wants tried tries suspected suspects doubted doubts feared fears
""")
"""Words that need more after them, so that a line which ends in one goes on."""

FUNCTION_WORDS = (
    LINKING_WORDS
    | EVERYBODY
    | SOMEBODY
    | NUMBERS
    | frozenset(PRONOUNS)
    | word_set("""
        's i me you myself yourself itself this these those what why how whoever whatever wherever whenever there
        here no none nobody nothing nowhere noone anyone anybody anything anywhere something somewhere everything
        everywhere elsewhere each every any some many much more most few fewer several other such same own else
        dozen half couple pair lots
        up down out off over away inside outside above below beneath around along against past via per upon within
        beyond despite except besides instead like unlike plus versus aside apart ahead
        so yet then also too only even just still already again ever always often sometimes seldom rarely usually
        once twice almost nearly hardly barely scarcely maybe perhaps possibly probably apparently allegedly
        supposedly reportedly presumably hopefully likely rather quite very anyway together alone anymore
        now currently today tonight tomorrow yesterday ago earlier later previously formerly originally initially
        beforehand afterwards afterward meanwhile soon someday sometime overnight last next early late daily
        monday tuesday wednesday thursday friday saturday sunday
        being having cannot ought let please imagine assume assuming supposing provided otherwise lest yes
        dead alive located carrying holding
    """)
)
"""Words that are never part of a name. A qualifier among them therefore stops a sentence from being read."""

OPENING_WORDS = word_set("""
    actually admit agreed alas allow announce answer anyhow ask assert believe bet check claim confirm consider
    correction declare deny doubt dream edit ensure envision error example expect fact false fancy fear feel figure
    forget fyi given granted guess hear hello hey hypothesis hypothesize idea ignore insist learn listen look
    lie mention mind news note notice observe oh ok okay oops picture plan posit postulate predict presume pretend
    pretending prove question realise realize recall reckon record remember remind reminder report rumor rumour saying
    see seems show sorry suggest sure suspect tell think todo true trust understand update verify visualise
    visualize wait warning watch well whereupon wish wonder write wrong
""")
"""Words that have a capital only for opening a sentence, and so start no name: "Pretend Cy went to the hall"."""


def is_opener(key: str) -> bool:
    """Whether a first word is likelier to govern the name after it than to be part of it."""
    return key in OPENING_WORDS or (key.endswith("ing") and len(key) > 5)


STAND_INS: dict[str, Gender] = {
    **dict.fromkeys(("man", "boy", "guy", "fellow"), "male"),
    **dict.fromkeys(("woman", "girl", "lady"), "female"),
    **dict.fromkeys(("former", "latter", "pair", "duo", "trio"), "person"),
}
"""After "the", these are likelier to mean somebody who has been named than somebody new."""

NOT_NOUNS = word_set("""
    afraid angry asleep ate awake awoke back barefoot became becomes began bit blew broke built burst caught changed
    changes chose clean cut downstairs drank drew drunk dry empty fast felt first forgot fought found free froze
    full grew happy hit home hung hungry ill kept longer lost met naked open paid rang read ready sad sang sank saw
    sent shone shook shut sick slept spoke struck swore thirsty tore upset upstairs wept wet woke won wore wrote
""")
"""Words that, like those in -ly, -ed and -ing, tell more about a clause when they follow its last noun."""
