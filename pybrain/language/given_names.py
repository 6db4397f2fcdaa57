"""Common given names. They keep "he" and "she" from the wrong person; any other name may take either."""

from __future__ import annotations

from pybrain.language.lexicon import Gender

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
