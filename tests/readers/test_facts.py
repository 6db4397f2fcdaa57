import gzip
import json

import pandas as pd
import pytest

from pybrain import Brain, Fact, Rule
from pybrain.errors import InputError

CAT = {"subject": "cat", "relation": "IS_A", "object": "animal"}
DOG = {"subject": "dog", "relation": "IS_A", "object": "animal"}
PURRS = Rule((Fact("?x", "IS_A", "cat"), Fact("?x", "IS", "sad", negated=True)), Fact("?x", "DOES", "purr"))


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        "cat\tIS_A\tanimal\ndog\tIS_A\tanimal\n",
        "# kinds\n\ncat, IS_A, animal\r\ndog, IS_A, animal",
        gzip.compress(b"cat|IS_A|animal\ndog|IS_A|animal\n"),
        "Subject;Predicate;Object\ncat;IS_A;animal\ndog;IS_A;animal\n",
        "tail,head,relation\nanimal,cat,IS_A\nanimal,dog,IS_A\n",
        lines(CAT, {"fact": DOG}),
        json.dumps({"triples": [CAT, DOG]}),
        pd.DataFrame([CAT, DOG]),
    ],
    ids=["tsv", "commented", "gzip", "header", "other names", "jsonl", "json", "table"],
)
def test_triples_are_read_with_or_without_a_header(read, content):
    assert read(content).content == [CAT, DOG]


def test_rows_without_a_header_keep_their_lines_and_are_noted(read):
    result = read("# kinds\ncat\tIS_A\tanimal\n\n'hood\tIS_A\tplace\n")
    assert (result.format, result.column("line"), result.column("subject")) == ("triples", [2, 4], ["cat", "'hood"])
    assert "there is no header" in result.notes


@pytest.mark.parametrize(
    "content",
    [
        "Ann,enters,hall\nBob,enters,yard\n",
        "Ann,MOVES_TO,hall\nBob,PICKS_UP,key\n",
        "12:00,INFO,started\n12:01,ERROR,stopped\n",
        "NAME,ROLES,CITY\nAnn,ADMINS,Lima\n",
        "name,part_of,city\nAnn,sales,Lima\nBob,legal,Oslo\n",
    ],
)
def test_three_columns_are_not_taken_for_triples_unless_the_second_holds_relations(refusal, content):
    assert "--format triples" in str(refusal(content))


def test_any_three_columns_are_triples_on_request(read):
    assert read("Ann,knows,Bob\n", format="triples").column("relation") == ["knows"]
    assert read("subject,relation,object\nAnn,knows,Bob\n", format="triples").column("relation") == ["knows"]


def test_columns_can_be_named(read):
    content = "a,link,b,denied,market\ncat,IS_A,animal,no,EU\n"
    options = {"subject": "a", "relation": "link", "object": "b", "negated": "denied", "qualifier": "market=region"}
    assert read(content, **options).content == [{**CAT, "negated": False, "qualifiers": {"region": "EU"}}]


@pytest.mark.parametrize(
    "content",
    [
        "cat\tIS_A\tanimal\t-\tversion=1.10\n",
        "subject,relation,object,polarity,version\ncat,IS_A,animal,negative,1.10\n",
        'subject,relation,object,negated,qualifiers\ncat,IS_A,animal,TRUE,"{""version"": 1.10}"\n',
        lines({**CAT, "negated": True, "qualifiers": {"version": "1.10"}}),
    ],
)
def test_a_fact_may_have_a_polarity_and_qualifiers(read, content):
    result = read(content)
    assert result.content == [{**CAT, "negated": True, "qualifiers": {"version": "1.10"}}]
    assert "not read" not in result.notes


def test_an_object_is_a_number_only_if_it_plainly_is_one(read):
    result = read("a\tHAS_VALUE\t0\nb\tHAS_VALUE\t2.5\nc\tHAS_VALUE\t5 kg\nd\tHAS_VERSION\t1.10\ne\tHAS_VALUE\t007\n")
    assert result.column("object") == [0, 2.5, "5 kg", "1.10", "007"]


def test_a_chain_of_numbered_things_joins_up(tmp_path):
    path = tmp_path / "ids.tsv"
    path.write_text("1\tIS_A\t2\n2\tIS_A\t3\n")
    brain = Brain()
    brain.ingest(path)
    assert brain.reasoner.fact_exists("1", "IS_A", "3").value is True


@pytest.mark.parametrize(
    "content",
    [
        lines({"if": "?x IS_A cat, not ?x IS sad", "then": "?x DOES purr"}),
        lines({"if": [["?x", "IS_A", "cat"], "not ?x IS sad"], "then": ["?x", "DOES", "purr"]}),
        lines(
            {
                "premises": [
                    {"subject": "?x", "relation": "IS_A", "object": "cat"},
                    {"subject": "?x", "relation": "IS", "object": "sad", "negated": True},
                ],
                "conclusion": {"subject": "?x", "relation": "DOES", "object": "purr"},
            }
        ),
        "if\tthen\n?x IS_A cat and not ?x IS sad\t?x DOES purr\n",
    ],
)
def test_a_rule_may_be_written_in_several_ways(read, content):
    result = read(content)
    assert result.content == [{"premises": PURRS.premises, "conclusion": PURRS.conclusion}]
    assert result.notes == ""


def test_a_triple_about_a_relation_is_a_declaration(read):
    result = read("PART_OF\tIS\ttransitive\nPART_OF\tINVERSE_OF\tHAS_PART\nwing\tIS\tsymmetric\n")
    assert result.content == [
        {"relation": "PART_OF", "property": "transitive"},
        {"relation": "PART_OF", "property": "inverse", "other": "HAS_PART"},
        {"subject": "wing", "relation": "IS", "object": "symmetric"},
    ]


def test_one_file_may_mix_events_facts_rules_and_declarations(tmp_path):
    path = tmp_path / "mixed.jsonl"
    path.write_text(
        lines(
            {"subject": "Ann", "action": "picks_up", "object": "key"},
            {"if": "?x HOLDS key", "then": "?x OUTRANKS Bob"},
            {"subject": "Bob", "relation": "OUTRANKS", "object": "Zed"},
            {"relation": "OUTRANKS", "property": "transitive"},
        )
    )
    brain = Brain()
    assert brain.ingest(path).notes == ()
    assert [evidence.line for evidence in brain.ask("Does Ann outrank Zed?").evidence] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"subject": "cat", "relation": "IS_A"}, "has no object"),
        ({**CAT, "negated": "maybe"}, "expected true or false"),
        ({**CAT, "negated": True, "polarity": "+"}, "disagree"),
        ({**CAT, "qualifiers": "new"}, "version=1.0"),
        ({**CAT, "subject": "?x"}, "cannot have a variable"),
        ({"if": "?x IS_A cat"}, "the rule has no conclusion"),
        ({"if": [], "then": "?x IS red"}, "one or more patterns"),
        ({"if": "?x IS_A", "then": "?x IS red"}, "is not a pattern"),
        ({"if": "?x IS not red", "then": "?x IS red"}, "is not a pattern"),
        ({"if": [{**CAT, "negate": True}], "then": CAT}, "cannot have 'negate'"),
        ({"if": "?x IS_A cat", "then": "?x IS red, ?x IS big"}, "one conclusion"),
        ({"if": "?x IS_A cat", "then": "?y IS red"}, r"variable \?y"),
        ({"if": "?x IS_A cat", "then": "?x IS red", "negated": True}, "a rule, which cannot have 'negated'"),
        ({"relation": "LIKES", "property": "reflexive"}, "expected one of transitive"),
        ({"relation": "LIKES", "property": "inverse"}, "of which other relation"),
    ],
)
def test_a_malformed_row_is_refused_with_its_line_or_skipped(tmp_path, row, cause):
    path = tmp_path / "facts.jsonl"
    path.write_text(lines(CAT, row, DOG))
    brain = Brain()
    with pytest.raises(InputError, match=f"facts.jsonl:2: .*{cause}"):
        brain.ingest(path)
    report = brain.ingest(path, skip_bad=True)
    assert ([skipped.line for skipped in report.skipped], len(brain)) == ([2], 2)
