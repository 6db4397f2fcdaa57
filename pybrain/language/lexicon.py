"""The English words that the grammars know, by class. A noun, a verb or an adjective that is missing here is still
read, with more caution. `inflection` and `model.nouns` have their forms.
"""

from __future__ import annotations

from typing import Literal, TypeAlias

from pybrain.model.numerals import NUMBER_WORDS
from pybrain.model.time_words import WEEKDAYS
from pybrain.model.word_lists import word_set

Gender: TypeAlias = Literal["male", "female", "person"]
"""`person` is somebody who may be called "he" or "she"."""
Kind: TypeAlias = Literal[Gender, "place", "vehicle", "thing", "container", "fixture", "abstract"]

PEOPLE: frozenset[Kind] = frozenset({"male", "female", "person"})
PLACES: frozenset[Kind] = frozenset({"place", "vehicle"})
THINGS: frozenset[Kind] = frozenset({"thing", "container"})


# Pronouns and determiners

_CASES = {"he": "him his himself", "she": "her hers herself", "it": "its", "they": "them their themselves"}
PRONOUNS = {form: subject for subject, forms in _CASES.items() for form in (subject, *forms.split())}
"""Each pronoun of the third person, with its subject form."""
GENDERS: dict[str, Gender] = {"he": "male", "she": "female"}
SUBJECT_PRONOUNS = word_set("i we you he she they")
FIRST_PERSON = word_set("i we me us my our let's")
SECOND_PERSON = word_set("you your")
REFLEXIVES = word_set("itself himself herself themselves")
RELATIVES = word_set("who which that whom whose")
EVERYBODY = word_set("everyone everybody all both others we us")
SOMEBODY = word_set("someone somebody another")

ARTICLES = word_set("the a an")
POSSESSIVES = word_set("his her")
"""The possessives whose owner a story can work out."""
DETERMINERS = ARTICLES | POSSESSIVES | word_set("my your its our their this these those some")

# Numbers and times

SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SMALL_NUMBERS = frozenset(word for word, number in NUMBER_WORDS.items() if 1 <= number <= 10)

OTHER_TIMES = word_set("""
    yesterday tomorrow tonight ago earlier previously formerly originally initially beforehand someday
""")

# Adverbs

FREQUENCIES = word_set("usually often sometimes seldom rarely")
HEDGING_ADVERBS = word_set("""
    maybe perhaps possibly probably apparently allegedly supposedly reportedly presumably hopefully likely
""")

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

MANNERS = word_set("""
    angrily bravely briskly calmly carefully carelessly casually cautiously cheerfully eagerly gently gladly happily
    hastily hurriedly immediately kindly nervously politely promptly proudly quickly quietly reluctantly sadly safely
    secretly silently slowly softly stealthily suddenly swiftly wearily accidentally directly
""")

PROSE_ADVERBS = word_set("""
    still already currently actually really certainly definitely obviously simply promptly abruptly boldly briefly
    clumsily crossly deftly duly firmly furtively gingerly gratefully grimly hesitantly impatiently instantly loudly
    neatly noisily obediently roughly sheepishly shyly solemnly steadily tenderly timidly unexpectedly warily
    himself herself
""")
"""More adverbs that change nothing. They are passed over only in a clause that a model has proposed."""

# Other function words

MODAL_VERBS = word_set("will would shall should can could may might must")
AUXILIARIES = MODAL_VERBS | word_set("is are am was were has have had do does did")
DENIALS = word_set("not no never neither nor nobody nothing")
CONDITIONALS = word_set("if unless provided whenever")
COORDINATORS = word_set("and but then so yet")
SUBORDINATORS = word_set("when while after before because since although though once as whereupon where until")
PREPOSITIONS = word_set("""
    about above across after against around as at before behind below beside between by during for from in inside into
    near of on onto over through to toward towards under via with within without
""")
COURTESIES = "please|is it true that|can you tell me|could you tell me|do you know|tell me|and|so|,"
"""What may open a question without changing it."""
NAME_LINKS = ("of", "the", "'s")
NAME_PARTICLES = word_set("van von de del della der den di da du la le bin")

LINKING_WORDS = word_set("""
    my your his its our their and or nor but if unless whether whereas than among till either neither not never be been
    said says say thought thinks think believed believes claimed claims dreamed dreamt dreams hoped hopes wished
    wishes heard hears knew knows told tells asked asks denied denies imagined imagines suppose supposed pretended
    pretends wanted wants tried tries suspected suspects doubted doubts feared fears
""").union(
    ARTICLES,
    AUXILIARIES,
    RELATIVES,
    SUBORDINATORS - {"once", "whereupon"},
    PREPOSITIONS - word_set("above against around below inside over via within"),
)
"""Words that need more after them, so that a line which ends in one goes on."""

FUNCTION_WORDS = word_set("""
    's me myself yourself what why how whoever whatever wherever there here none nowhere noone anyone anybody anything
    anywhere something somewhere everything everywhere elsewhere each every any many much more most few fewer several
    other such same own else dozen half couple pair lots
    up down out off away outside beneath along past per upon beyond despite except besides instead like unlike plus
    versus aside apart ahead
    also too only even just still already again ever always once twice almost nearly hardly barely scarcely rather
    quite very anyway together alone anymore
    now currently today later afterwards afterward meanwhile soon sometime overnight last next early late daily
    being having cannot ought let please imagine assume assuming supposing otherwise lest yes
    dead alive located carrying holding
""").union(
    *(PRONOUNS, SUBJECT_PRONOUNS, REFLEXIVES, EVERYBODY, SOMEBODY, DETERMINERS, SMALL_NUMBERS, WEEKDAYS, OTHER_TIMES),
    *(FREQUENCIES, HEDGING_ADVERBS, DENIALS, CONDITIONALS, COORDINATORS, PREPOSITIONS, LINKING_WORDS),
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


NOT_NOUNS = word_set("""
    afraid angry asleep ate awake awoke back barefoot became becomes began bit blew broke built burst caught changed
    changes chose clean cut downstairs drank drew drunk dry empty fast felt first forgot fought found free froze
    full grew happy hit home hung hungry ill kept longer lost met naked open paid rang read ready sad sang sank saw
    sent shone shook shut sick slept spoke struck swore thirsty tore upset upstairs wept wet woke won wore wrote
""")
"""Words that, like those in -ly, -ed and -ing, tell more about a clause when they follow its last noun."""

# Verbs

STATIVE_VERBS = word_set("""
    admire adore allow apply border cause concern consist cost define depend deserve dislike distrust enjoy envy equal
    exceed exist extend fear fit forbid hate implement imply involve know last like love manage match matter mean
    mentor need outrank override permit prefer prevent qualify represent require resemble respect speak supervise
    support teach trust understand want weigh
""")
"""Verbs that move nobody and nothing."""

HAVING_VERBS = word_set("belong contain cover have include lack own")
"""Verbs of state that may yet say where a thing is."""

LASTING_VERBS = word_set("author build compose create design develop direct discover found invent paint publish write")
"""Verbs whose past stays true: whoever wrote a book is its writer for good."""

VERBS = (
    STATIVE_VERBS
    | HAVING_VERBS
    | LASTING_VERBS
    | word_set("""
        accept access add affect answer approve archive assign attack attend audit avoid bark bite block boil borrow
        break breathe bring buy call cancel carry catch change charge chase check choose clean climb close collect
        come compile connect consume control convert cook copy crash creep cross cry dance defeat delete deliver
        deploy destroy disable download draw drink drive drop earn eat edit employ enable encrypt end enter execute
        expire export fail fall feed fight find finish flee float fly follow freeze generate get give glow go grant
        greet grow guard handle hear help hide hit hold host hug hunt ignore import inherit install invite join jump
        keep kill laugh launch lay lead learn leave lend let limit listen live load lock log look lose maintain make
        meet melt merge migrate modify monitor move notify obey offer open operate orbit pass pay play prepare print
        process produce protect provide pull push put reach read receive reject release remove renew repair replace
        report request reset restart retain retry return review ride ring rise run save scare see sell send serve set
        share shine ship sign sing sink sit slay sleep smell smile smoke sneak stand start stay steal stop store
        stride study submit succeed swim take talk test throw touch track train travel trigger unlock update upload
        use validate verify view visit vote wait walk watch wear win withdraw work
    """)
)

REPORTING_VERBS = word_set("""
    allege announce appear argue assert assume believe claim deny doubt dream expect feel guess hope imagine insist
    intend mention plan pretend promise reckon say seem sound state suggest suppose suspect swear tell tend think try
    wish wonder become
""")
"""Verbs whose complement is only claimed, believed or intended."""

BEFORE_INFINITIVES = word_set("""
    able agree aim allowed attempt begin bound choose continue decide eager expected fail free hate have has learn like
    love manage need prefer prepare ready refuse required said start thought used want willing
""")

LIGHT_VERBS = word_set("take get give have hold leave pass lend receive accept")
"""Verbs that make an idiom with almost any noun after "a": "took a breather", "gave Bob a fright"."""

NOUN_OR_VERB = word_set("plan plans state states claims sound")
"""Forms of reporting verbs that are more often nouns."""

# Adjectives

HEDGES = word_set("""
    alleged apparent approximate certain countless doubtful false hypothetical imaginary improbable multiple numerous
    occasional possible potential presumed probable purported rumored rumoured so-called supposed uncertain unclear
    unlikely untrue various would-be typical
""")
"""Words that take back part of what is said, beside those that are function words."""

ADJECTIVES = word_set("""
    black blue brown golden gray green grey orange pink purple red silver white yellow
    big deep fat heavy high huge large little long low narrow short small tall thick thin tiny wide
    flat round square cold cool dry hot warm wet hard rough sharp smooth soft bitter sour spicy sweet bright dark dull
    angry brave calm clever friendly gentle happy honest kind lazy lonely loud mean nice polite proud quiet rude sad
    shy silly smart strong weak wise wild tame fierce ugly lovely pretty furry hairy healthy hungry thirsty sick
    fast quick slow new old young rich poor cheap clean dirty empty full fresh free safe secure open busy idle ready
    active inactive valid invalid public private internal external urgent critical optional mandatory stale overdue
    absent present eligible responsible compatible dependent afraid fond aware similar different equal adjacent
    male female wooden metallic mortal rare common good bad online offline due exempt
    bubbly burly chilly costly cowardly cuddly curly deadly elderly holy jolly lively oily prickly scaly sly smelly
    timely unfriendly unruly wily woolly
    bored excited interested married retired scared tired worried
""")
ADJECTIVE_ENDINGS = ("able", "ible", "ous", "ful", "less")
NATIONALITIES = word_set("french dutch greek german swiss thai czech welsh korean european")
NATIONALITY_ENDINGS = ("ish", "ese", "ian", "ican")

STATE_WORDS = word_set("alive dead alone away down early inside late off on out outside up")
"""Function words that can stand after "is" as an adjective does."""

DISPLACED = word_set("""
    aboard abroad absent adrift ashore asleep away back corpse deceased down downstairs free ghost gone home indoors
    inside lifeless loose lost missing off offstage out outdoors outside overboard overseas present underground up
    upstairs captive prisoner hostage empty full empty-handed bearer carrier holder
""")
"""What, said of somebody or something, may mean that they have moved, died or changed hands."""

PASSING_STATES = word_set("available busy idle late offline online open ready sick due overdue necessary")
"""After "a server is", these tell of one server and not of all."""

# Nouns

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

STAND_INS: dict[str, Gender] = {
    **dict.fromkeys(("man", "boy", "guy", "fellow"), "male"),
    **dict.fromkeys(("woman", "girl", "lady"), "female"),
    **dict.fromkeys(("former", "latter", "pair", "duo", "trio"), "person"),
}
"""After "the", these are likelier to mean somebody who has been named than somebody new."""

ABSTRACT_ENDINGS = ("tion", "sion", "ment", "ness", "ity", "ism", "ance", "ence", "hood", "ology", "ancy")
"""An unknown noun with such an ending is taken for neither a place nor a thing."""

NUMBERED = ("version", "release", "revision")
"""Attributes whose numerals are labels: version 1.10 is not version 1.1."""

PROPERTIES = word_set("""
    status state stage priority severity owner assignee colour color price cost size weight age mood role rank
    level score balance quantity address title temperature version
""")
"""Attributes that a plain "is" sets. Any other needs a verb of change, since "Ann's key is lost" sets nothing."""

NOUNS_IN_LY = word_set(
    "ally anomaly assembly belly bully butterfly dragonfly family firefly fly jelly lily reply supply"
)
PLURAL_MODIFIERS = word_set("accounts analytics arts customs operations payments sales savings settings sports systems")
NOUN_ENDINGS = ("ing", "tion", "sion", "ness", "ity", "ism", "ship")

KINDS_OF = word_set("kind kinds type types sort species instance")

SIDES = word_set("""
    north south east west northeast northwest southeast southwest north-east north-west south-east south-west
    left right
""")

ATTRIBUTES = word_set("""
    algorithm branch category currency encoding format language method mode name protocol region scheme theme
    timezone type unit zone level
""")
"""Nouns whose value may be a plain word, as in "The log format is text"."""

THRESHOLDS = word_set("allowance budget cap limit maximum minimum quota threshold timeout")
QUANTITIES = THRESHOLDS | word_set("""
    age amount balance capacity cost count delay depth distance duration fee height income interval latency length
    lifetime number period population price rate salary score size speed temperature time total value volume weight
    width
""")
"""Nouns that stand for an amount."""

# Names

TITLES: dict[Gender, str] = {
    "male": "mr mister sir lord king prince duke count baron uncle father brother grandpa fr",
    "female": "mrs ms miss madam madame dame lady queen princess duchess countess aunt mother sister grandma",
    "person": """
        mx dr doctor prof professor capt captain col colonel gen general lt lieutenant sgt sergeant major rev
        reverend judge officer inspector detective agent president senator mayor nurse chief old young little big
    """,
}

ABBREVIATIONS = word_set("mr mrs ms mx dr prof capt col gen lt sgt rev fr st mt jr sr vs e.g i.e")

GIVEN_NAMES: dict[Gender, str] = {
    "female": """
        abigail ada agnes aisha alice alicia alison amanda amelia amina amy ana angela anita ann anna anne annie
        april barbara beatrice bella beth betty brenda bridget camille carla carmen carol caroline catherine cathy
        charlotte chloe christina christine cindy claire clara cynthia daisy deborah diana diane donna doris dorothy
        edith eleanor elena eliza elizabeth ella ellen elsa emily emma erin esther eva eve faith fatima fiona
        frances freya gina gloria grace greta gwen hannah harriet heather heidi helen holly hope ida ines ingrid
        irene iris isabel isabella ivy jane janet jasmine jennifer jenny jessica jill joan joanna josephine joy
        joyce judith judy julia julie juliet june karen kate katherine kathleen katie kimberly laura lauren layla
        leah leila lena lily linda lisa liz lois louise lucia lucy lydia maggie margaret maria marie marta martha
        mary maya megan melissa mia michelle mira miriam molly monica nadia nancy naomi natalie natasha nicole nina
        nora olga olivia pamela patricia paula penny polly priya rachel rebecca rita rosa rose ruby ruth sally
        samantha sandra sara sarah sharon shirley sofia sonia sophia sophie stella stephanie sue susan sylvia tanya
        teresa tina ursula valerie vanessa vera violet wendy yvonne zara zoe zoë
    """,
    "male": """
        aaron adam ahmed alan albert alexander alfred ali andrew andy anthony antonio arjun arthur barry ben benjamin
        bernard bill billy bob bobby brandon brian bruce carl carlos charles christopher colin craig dan daniel danny
        dave david dennis derek diego dmitri donald douglas ed eddie edgar edward eric ethan eugene felix frank fred
        frederick gary geoffrey george gerald gordon graham greg gregory hans harold harry hassan henry hiroshi
        howard hugh hugo ian igor isaac ivan jack jacob jake james jason jeff jeffrey jeremy jim jimmy joe joel john
        johnny jon jonathan jorge jose josé joseph josh joshua juan justin karl keith ken kenneth kevin kyle larry
        lawrence leo leonard liam louis luca lucas luis luke marco marcus mario mark martin matt matthew michael
        miguel mike mohammed muhammad nathan ned neil nicholas nick noah oliver omar oscar otto owen pablo patrick
        paul pedro pete peter phil philip pierre rahul raj ralph ravi raymond richard rick rob robert roger ron
        ronald roy russell ryan samuel scott sean sebastian simon stanley stephen steve steven ted theo thomas tim
        timothy todd tom tommy tony victor vincent walter wayne will william yusuf zachary
    """,
    "person": "alex ashley casey charlie chris dana jamie jesse jo kelly kim lee leslie max may morgan pat robin sam",
}
"""They keep "he" and "she" from the wrong person. Any other name may take either."""
