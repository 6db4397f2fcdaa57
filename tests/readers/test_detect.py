import pytest

from pybrain.readers import ReadOptions
from pybrain.readers.inputs import open_input

EVENT = '{"subject": "Ann", "action": "dies"}'
FORMATS = {
    "story": [
        "Mary went to the kitchen.",
        "Mary went home, and slept.\nBob went out, and ran.\nAnn came back, and ate.\n",
        "Mary went home, and slept\nBob went out, and ran\nAnn came back, and ate\n",
        "Later, Mary left.\nThen, Bob left.\nFinally, Ann left.\n",
        "Mary left; Bob stayed.\nAnn left; Tom stayed.\n",
        "Mary has 1,000 coins.\nBob has 2,500 coins.\n",
        "Mary picked up the key, token, and map.\nBob took the pen, cup, and hat.\n",
        '"Hello," said Mary.\n"Goodbye," said Bob.\n',
        "Mary went home,then slept.\nBob went out,then ran.\n",
        "\tMary went home.\n\tBob went out.\n",
        "Chapter 1\n\nMary went home.\nBob went out.\n",
        "Hello, world",
        "Mary bought\napples,pears,plums\nand then, tired, went home, where\nBob, who was there, slept.\n",
        "Mary, tired, went to the\nkitchen, where\nBob, her brother, was cooking, and\nthen, later, she left.\n",
        "[music]\nMary went home.\n",
        "Mary said: hello.\nJohn said: goodbye.\nMary said: wait.\nJohn said: no.\n",
        "Note: Mary went home.\nBob went out.\n",
        "Mary: a life\nMary went home.\nBob went out.\n",
        "Monday: Mary went home.\nTuesday: Bob went out.\n",
        "Day 1: Mary went home.\nDay 2: Bob went out.\nDay 2: Ann left.\nDay 1: Tom left.\n",
        "Chapter One: Home\nMary went home.\nChapter Two: Away\nBob went out.\n",
        "Title: The Key\nAuthor: Jo\nGenre: Mystery\n\nMary went home.\n",
        "Mary went home.\nMary: Hello!\nBob: Hi.\nMary took the key.\nBob left.\nMary: Bye.\nAnn came in.\n",
        "Morning: Mary went home.\nBob went out.\nEvening: Ann left.\n",
        "At 10:30 Mary went home.\nAt 11:15 Bob went out.\nAt 12:00 Ann left.\n",
        "Mary woke at 7:30\nBob woke at 8:15\n",
        "10:30 Mary went home.\n11:15 Bob went out.\n",
        "[10:30] Mary went home\nand slept\n[11:15] Bob went out\nand ran\n",
        "Mary saw three things: a key, a map and a hat.\nBob saw one: a door.\n",
        "[1] Mary went home.\n",
        "{name} went home.\n",
        "# A story\nMary went home.\n",
        "1 Mary went home.\n2 Bob went out.\n3 Where is Mary?\thome\t1\n",
        "玛丽去了厨房。\n约翰去了花园。\n",
    ],
    "csv": [
        "subject,action\n",
        "subject, action, object\nAnn, moves_to, the kitchen.\n",
        "order,status\n1,new\n",
        "order,status,note",
        "order;status\n1;new\n",
        "order\tstatus\n1\tnew\n",
        "order, status\n1, new\n2, paid\n",
        "Number of the order, Status of the order\n1, new\n2, paid\n3, lost\n",
        "Ann,moves_to,kitchen\nBob,dies\nAnn,dies\n",
        "1,Mira,I open the chest.\n2,GM,It is empty.\n",
        "Orders of March.\n\norder,status\n1,new\n",
        'id,payload\n1,"{""a"": 1}"\n2,"{""a"": 2}"\n',
        'id\tpayload\n1\t{"a": 1}\n2\t{"a": 2}\n',
        "EventId\nE1\nE2\n",
        "subject,action,speaker,text\nAnn,dies,GM,Ann falls.\n",
        "case:concept:name,concept:name,org:resource\nA1,approve,Ann\n",
        "case id,activity,resource,message\nA1,approve,Ann,ok\n",
        "case id,activity,resource,text\nA1,approve,Ann,late\nA1,pay,Bob,\nA2,approve,Ann,\n",
        "time,level,user,message\n2026-01-01,INFO,ann,logged in\n",
        "subject,action,object\nAnn,says,speaker\nspeaker,text,x\n",
    ],
    "jsonl": [
        EVENT,
        f"\n\n{EVENT}\n{EVENT}\n",
        f'{{"subject": "Ann", "act\n{EVENT}\n',
        "{'subject': 'Ann', 'action': 'dies'}\n",
        f"// exported today\n{EVENT}\n",
        f"```json\n{EVENT}\n{EVENT}\n```\n",
        f'ction": "dies"}}\n{EVENT}\n{EVENT}\n',
        '{"subject": "Ann", "pybrain": 1}',
        '{"subject": "Ann", "action": "says", "role": "user", "content": "Hello."}\n' * 2,
        '{"subject": "Ann", "action": "says", "messages": [{"role": "user", "content": "Hello."}]}\n' * 2,
        '{"user": "ann", "message": "logged in"}\n' * 2,
        '{"token": "a", "start": 1, "end": 2, "text": "A"}\n' * 2,
    ],
    "json": [
        f"[{EVENT}]",
        f"[\n{EVENT},\n{EVENT}",
        "[]",
        "[",
        "[1, 2, 3]",
        '["a", "b"]',
        '{\n  "subject": "Ann",\n  "action": "dies"\n}',
        f'{{"events": [{EVENT}]}}',
        f'{{"events": [\n{EVENT}\n]}}',
        f"/* exported today */\n[{EVENT}]",
    ],
    "log": ["[10:02] Mira: I open the chest.\n[10:03] GM: It is empty, sadly.\n"],
    "chat-csv": ["id,speaker,text\n1,Mira,I open the chest.\n2,GM,It is empty.\n"],
    "export": ['{"pybrain": 1}\n{"token": 5}\n', '\ufeff{ "pybrain" : {"version": 1}}'],
}


@pytest.mark.parametrize(("format", "content"), [(name, each) for name in FORMATS for each in FORMATS[name]])
def test_the_format_is_found_from_the_content(tmp_path, format, content):
    (tmp_path / "input").write_bytes(content.encode())
    with open_input(tmp_path / "input", ReadOptions()) as file:
        assert file.format == format


@pytest.mark.parametrize("start", ["[1", "[", "{a", 'a"', "a,"])
def test_a_long_run_of_spaces_does_not_stall_detection(read, start):
    assert read(start + " " * 60_000 + "went home.").format == "story"


def test_content_outweighs_the_name(read):
    assert read(EVENT, name="events.csv").format == "jsonl"
    assert read("Mary went home.\n", name="story.csv").format == "story"


def test_the_name_settles_what_the_content_does_not(refusal):
    assert "no column for the subject" in refusal("the name\nMary Ann\nJo Smith\n", name="people.CSV").cause


def test_an_option_for_rows_keeps_a_conversation_as_rows(read):
    assert read("speaker,text\nAnn,Hello.\nBob,Hi.\n", token="speaker").column("token") == ["Ann", "Bob"]
    assert read('{"role": "user", "content": "Hi."}\n' * 2, subject="role", set="content").format == "jsonl"


def test_the_format_can_be_forced(read):
    assert read("order,status\n1,new\n", format="story").records == ["order,status", "1,new"]


def test_xml_is_not_taken_for_a_story(refusal):
    assert "XML" in refusal('<?xml version="1.0"?>\n<log></log>\n').cause


def test_a_cell_that_says_token_is_not_taken_for_a_header(refusal):
    assert "the columns are 'id', 'kind'" in refusal("id,kind\n1,word\n2,token\n3,word\n").cause


def test_a_line_of_a_story_that_says_token_is_not_taken_for_a_header(read):
    assert read("Mary went home.\nBob went out.\nToken\nAnn left.\n").format == "story"
