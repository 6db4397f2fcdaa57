import pytest

from pybrain.readers import ReadOptions, open_input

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


def test_the_format_can_be_forced(read):
    assert read("order,status\n1,new\n", format="story").records == ["order,status", "1,new"]


def test_xml_is_not_taken_for_a_story(refusal):
    assert "XML" in refusal('<?xml version="1.0"?>\n<log></log>\n').cause


def test_a_cell_that_says_token_is_not_taken_for_a_header(refusal):
    assert "the columns are 'id', 'kind'" in refusal("id,kind\n1,word\n2,token\n3,word\n").cause


def test_a_line_of_a_story_that_says_token_is_not_taken_for_a_header(read):
    assert read("Mary went home.\nBob went out.\nToken\nAnn left.\n").format == "story"
