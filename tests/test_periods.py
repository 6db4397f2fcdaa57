"""The days that words point to."""

import random
import re
import time
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from pybrain import Period
from pybrain.model.periods import has_time_words, periods_asked, periods_in

WEDNESDAY = datetime(2026, 3, 11, 15, tzinfo=UTC)


def table(text):
    return [tuple(cell.strip() for cell in row.split("|")) for row in text.strip().splitlines()]


def days(text, said=WEDNESDAY):
    return "; ".join(map(str, periods_in(text, said)))


POINTED = table("""
    I got home yesterday | 2026-03-10
    YESTERDAY's match | 2026-03-10
    slept badly last night😴 | 2026-03-10
    gym tonight, rested this morning | 2026-03-11; 2026-03-11
    dentist tmrw | 2026-03-12
    exam tmr morning lol | 2026-03-12
    saw it yday | 2026-03-10
    the day before yesterday | 2026-03-09
    day after tomorrow | 2026-03-13
    a week from today | 2026-03-18
    a year ago today! | 2025-03-11
    I saw her last Friday | 2026-03-06
    last Fri | 2026-03-06
    went out last sat night | 2026-03-07
    last Wednesday | 2026-03-04
    last Tues | 2026-03-03 to 2026-03-10
    this past Monday | 2026-03-09
    this Friday | 2026-03-13
    I got invited to a party this Friday | 2026-03-13
    I ran this Monday | 2026-03-09
    next Monday | 2026-03-16
    next Friday | 2026-03-13 to 2026-03-20
    this coming Friday | 2026-03-13
    Friday next week | 2026-03-20
    last week on Tuesday | 2026-03-03
    We painted the shed on Friday | 2026-03-06
    On Friday, we painted the shed | 2026-03-06
    Did you go on Friday? | 2026-03-06
    I went for a swim on Monday | 2026-03-09
    I'll paint the shed on Friday | 2026-03-13
    im flying out on fri | 2026-03-13
    The exam is on Friday | 2026-03-13
    The shop will be closed on Friday | 2026-03-13
    I have an interview on Monday | 2026-03-16
    see u friday | 2026-03-13
    I'm loving the book I got on Friday | 2026-03-06
    I was ill but I'm going to come on Friday | 2026-03-13
    We ate out Saturday night | 2026-03-07
    I went skiing Saturday | 2026-03-07
    Are you free on Friday? | 2026-03-13
    Last week I went hiking on Monday | 2026-03-02 to 2026-03-08
    Last week was slow but I'll run on Friday | 2026-03-02 to 2026-03-08; 2026-03-13
    We went in June, back in 2019 | 2019
    no coffee since Monday | 2026-03-09
    last week | 2026-03-02 to 2026-03-08
    this week | 2026-03-09 to 2026-03-15
    it's next wk | 2026-03-16 to 2026-03-22
    the week before last | 2026-02-23 to 2026-03-01
    last weekend | 2026-03-07 to 2026-03-08
    this past weekend | 2026-03-07 to 2026-03-08
    any plans this wknd? | 2026-03-14 to 2026-03-15
    We hiked over the weekend | 2026-03-07 to 2026-03-08
    next weekend | 2026-03-14 to 2026-03-22
    two weekends ago | 2026-02-28 to 2026-03-01
    last month | 2026-02
    the end of next month | 2026-04-19 to 2026-04-30
    this time last year | 2025
    last summer | 2025-06-01 to 2025-08-31
    this summer | 2026-06-01 to 2026-08-31
    next winter | 2026-12-01 to 2027-02-28
    the summer of 2019 | 2019-06-01 to 2019-08-31
    3 days ago | 2026-03-08
    twenty-one days ago | 2026-02-18
    two or three days ago | 2026-03-08 to 2026-03-09
    a few days ago | 2026-03-05 to 2026-03-09
    the other day | 2026-02-25 to 2026-03-10
    two weeks ago | 2026-02-22 to 2026-02-28
    a month ago | 2026-01-27 to 2026-02-26
    20 hrs ago | 2026-03-10
    I moved 2-3 days back | 2026-03-08 to 2026-03-09
    in the past 3 days | 2026-03-08 to 2026-03-11
    I'm leaving in three days | 2026-03-14
    ten days from now | 2026-03-21
    We moved in June | 2025-06
    We're getting married in June | 2026-06
    i left in may | 2025-05
    last October | 2025-10
    in June last year | 2025-06
    the first week of May 2024 | 2024-05-01 to 2024-05-07
    the last Friday of May 2024 | 2024-05-31
    I paid on the 15th | 2026-02-15
    I paid on the 31st | 2026-01-31
    It's due on the 15th. | 2026-03-15
    the 2nd of next month | 2026-04-02
    March 3rd | 2026-03-03
    march 20th works | 2026-03-20
    We met on Dec. 24 | 2025-12-24
    I'll be away April 3-5 | 2026-04-03 to 2026-04-05
    the fourth of July, 1976 | 1976-07-04
    Friday, 7 July 2023 | 2023-07-07
    July 7,2023 | 2023-07-07
    15-Mar-2024 | 2024-03-15
    2024-03-15T10:00:00Z | 2024-03-15
    29.12.2023 | 2023-12-29
    12/29/2023 | 2023-12-29
    03/03/2026 | 2026-03-03
    I'm back on 3/15 | 2026-03-15
    In 2019 Dana moved | 2019
    I was born in 1990. | 1990
    I took the kids to the zoo on Saturday | 2026-03-07
    dad had surgery in November | 2025-11
    they confirmed it on the 20th | 2026-02-20
    we tried curling on Sunday | 2026-03-08
    she said she saw him on Monday | 2026-03-09
    I'll take the exam on Monday | 2026-03-16
    I'll start in June | 2026-06
    I booked the flights for April 12 | 2026-04-12
    I will never forget that day in February | 2026-02
    I was sick this Friday | 2026-03-06
    I moved it to this Friday | 2026-03-13
    excited about the party this Saturday | 2026-03-14
    I'm off for two weeks tomorrow | 2026-03-12
    I worked 3 hours today | 2026-03-11
    we're moving in may and I'm nervous | 2026-05
    the first of may | 2026-05-01
    I fixed `date.today()` yesterday | 2026-03-10
    I`m off tomorrow, it`s true | 2026-03-12
    deployed api.py yesterday <3 | 2026-03-10
""")

# Each with a day that is meant. The words alone do not make it sure, so no period is right too.
MISLEADING = table("""
    I accepted a job starting in June | 2026-06-15
    they confirmed the surgery on the 20th | 2026-03-20
    just found out my sister arrives on Friday | 2026-03-13
    I got a reservation on Friday | 2026-03-13
    I bought flights leaving on Friday | 2026-03-13
    I made a dentist appointment on Tuesday | 2026-03-17
    snagged a campsite in July | 2026-07-15
    I won a trip to Hawaii in October | 2026-10-15
    they fitted me in on Friday | 2026-03-13
    we pushed the launch to June | 2026-06-15
    went to the doctor getting results on monday | 2026-03-16
    the school sent a note no classes on friday | 2026-03-13
    he asked if I was free on Saturday | 2026-03-14
    he forgot we had a test on Friday | 2026-03-13
    what if we went on Sunday | 2026-03-15
    game on Saturday was called off | 2026-03-14
    I will never forget that day in June | 2025-06-15
    I'll never forget what you did on May 3rd | 2025-05-03
    I'll be paying off that holiday in July | 2025-07-15
    you will love the video of the recital on Saturday | 2026-03-07
    I'm going to print the photos from June | 2025-06-15
    I have a scar from the crash in April | 2025-04-15
    I'm editing the footage shot on Sunday | 2026-03-08
    I need to expense the dinner on Monday | 2026-03-09
    I booked it in April | 2025-04-15
    so on Saturday I'm walking the dog and this guy comes up | 2026-03-07
    I repotted the ferns this Saturday | 2026-03-07
    a week tomorrow | 2026-03-19
    the wedding is 3 weeks today | 2026-04-01
    I'm leaving a week on Friday | 2026-03-20
    I'll be back on Tuesday week | 2026-03-24
    it was a year ago yesterday that he died | 2025-03-10
""")

NO_TIME = """
    the last week of the trip | the next day | my last year of school | it was her last week | Ann's last night
    one last night | every Friday | I went every Friday night | I usually swam on Friday | on Fridays
    I worked on Friday nights | We shopped on Black Friday | Black Friday was mad | I watched Saturday Night Live
    on Friday | I swim on Friday | I bought tickets for the concert on Friday | I was going to leave on Friday
    I'm recovering from the party on Friday | We left on a Friday | We left the Friday after | you may | this may help
    you may first ask | 2 may be enough | May I? | march on | we march 3 miles | I sat | I last sat here | the sun
    I lay on sun loungers | this sat on my desk | June called | I rode in April's car | the last summer
    We met in June that year | I was born on March 3rd | in September | I swim in the summer | this fall of prices
    version 1.2.2026 | v2.13.2020 | 3.11.2 | 10.0.19041 | we won 3-1 | 3/15 | it ran on 1/2 of them | $2019 | 20.19
    2048 bytes | it fits in 2048 bytes | in 2000 MB | Cyberpunk 2077 | 03/04/2026 | 30 February 2024 | 2024-13-01
    example.com/2023/05/08 | I lived on the 15th floor | I won on the first try | I read it in three days
    I haven't slept in two days | push it two weeks back | 1.5 years ago | half a year ago | years ago
    I put it off until June | I moved it to Friday | I got a job interview on Friday | I thought it was on Friday
    I loved Taco Tuesday | I spent a while there in the spring
    two years and three months ago | like there's no tomorrow | 999 decades ago | ٣ days ago | ² days ago
    the first may be wrong | the 3rd may not compile | opting in may take a while | on the first march we got lost
    const today = new Date() | date.today() | call `today` | if (yesterday > cutoff) | return today; | echo $today
    git log --since yesterday | self.tomorrow | parse("2026-03-03")
"""


@pytest.mark.parametrize(("text", "expected"), POINTED)
def test_a_phrase_points_to_its_days(text, expected):
    assert days(text) == expected
    assert all(period.text in text for period in periods_in(text, WEDNESDAY))


@pytest.mark.parametrize("text", [text for row in table(NO_TIME) for text in row])
def test_words_that_name_no_sure_time_give_none(text):
    assert days(text) == ""


@pytest.mark.parametrize(("text", "meant"), MISLEADING)
def test_a_misleading_sentence_gives_the_day_meant_or_none(text, meant):
    day = datetime.fromisoformat(meant).replace(tzinfo=UTC)
    assert [str(period) for period in periods_in(text, WEDNESDAY) if not period.start <= day < period.end] == []


@pytest.mark.parametrize("block", ["```sh\nrun today\n```", "~~~\nrun today\n~~~"])
def test_a_fenced_block_is_skipped_to_its_end_or_to_that_of_the_text(block):
    assert days(f"It broke yesterday:\n{block}\nI'll look tomorrow") == "2026-03-10; 2026-03-12"
    assert days(f"It broke yesterday:\n{block[:-3]}") == "2026-03-10"


@pytest.mark.parametrize(
    ("said", "text", "expected"),
    table("""
        2026-03-09 | We skied this weekend | 2026-03-07 to 2026-03-08
        2026-03-09 | I'm skiing this weekend | 2026-03-14 to 2026-03-15
        2026-03-09 | skiing this weekend |
        2026-03-12 | I went hiking this Saturday | 2026-03-07
        2026-03-12 | I'm going hiking this Saturday | 2026-03-14
        2026-03-13 | I swam on Friday |
        2026-03-14 | next weekend | 2026-03-21 to 2026-03-22
        2026-03-15 | last weekend | 2026-03-07 to 2026-03-08
        2026-03-15 | last week | 2026-03-02 to 2026-03-14
        2026-07-10 | last June |
        2026-07-10 | last summer | 2025-06-01 to 2025-08-31
        2026-01-02 | last month | 2025-12
        2026-01-02 | December 30th | 2025-12-30
        2024-03-01 | yesterday | 2024-02-29
    """),
)
def test_the_day_of_speaking_settles_a_phrase_or_leaves_it_open(said, text, expected):
    assert days(text, datetime.fromisoformat(said)) == expected


def test_without_a_time_only_dates_with_a_year_count():
    assert days("Yesterday, on March 3rd, as in 2019 and on 7 July 2023", None) == "2019; 2023-07-07"


def test_days_are_those_of_the_speakers_zone():
    zone = timezone(timedelta(hours=-8))
    said = datetime(2026, 3, 11, 20, tzinfo=zone)
    start = datetime(2026, 3, 10, tzinfo=zone)
    assert periods_in("It rained yesterday.", said) == (Period("yesterday", start, start + timedelta(1)),)
    assert days("yesterday", said.astimezone(UTC)) == "2026-03-11"


def test_the_day_when_clocks_change_has_23_hours():
    (period,) = periods_in("yesterday", datetime(2026, 3, 30, 9, tzinfo=ZoneInfo("Europe/Paris")))
    assert period.end.timestamp() - period.start.timestamp() == 23 * 3600


@pytest.mark.parametrize("said", [datetime.min, datetime.max, datetime.min.replace(tzinfo=timezone.max)])
def test_the_ends_of_the_calendar_give_fewer_periods_and_no_error(said):
    for text, _ in POINTED:
        found = periods_in(text, said) + periods_asked(text, said, range(said.year, said.year + 2))
        assert all(period.start < period.end for period in found)
    assert days("yesterday" if said.year == 1 else "tomorrow", said) == ""


def walk(day, step, until):
    day += timedelta(step)
    while not until(day):
        day += timedelta(step)
    return day


@pytest.mark.parametrize("seed", range(5))
def test_periods_agree_with_a_walk_through_the_calendar(seed):
    rng = random.Random(seed)
    for _ in range(100):
        zone = timezone(timedelta(minutes=15 * rng.randint(-48, 56)))
        said = datetime(1990, 1, 1, tzinfo=zone) + timedelta(minutes=rng.randrange(30_000_000))
        today, count = said.date(), rng.randint(1, 400)
        other = today + timedelta(rng.randint(1, 6))
        back, ahead = (walk(today, step, lambda day, like=other: day.weekday() == like.weekday()) for step in (-1, 1))
        last_month = walk(today, -1, lambda day, now=today: day.month != now.month)
        monday = walk(today, 1, lambda day: day.weekday() == 0)
        sunday = walk(today, -1, lambda day: day.weekday() == 6)
        for text, first, last in [
            (f"{count} days ago", today - timedelta(count), today - timedelta(count)),
            (f"I left on {other:%A}", back, back),
            (f"I will leave on {other:%A}", ahead, ahead),
            ("last month", last_month.replace(day=1), last_month),
            ("next week", monday, monday + timedelta(6)),
            ("last weekend", sunday - timedelta(1), sunday),
            (f"{other:%B} {other.day}", other, other),
            (f"{other.day} {other:%b %Y}", other, other),
        ]:
            (period,) = periods_in(text, said)
            assert (period.start.date(), period.end.date() - timedelta(1)) == (first, last), (text, said)
            assert (period.start.tzinfo, period.start.hour, period.start.minute) == (zone, 0, 0)
        for text, day in ((f"last {other:%A}", back), (f"next {other:%A}", ahead)):
            (period,) = periods_in(text, said)
            assert period.start.date() <= day < period.end.date()


@pytest.mark.parametrize("seed", range(5))
def test_any_jumble_of_time_words_is_read_without_error(seed):
    rng = random.Random(seed)
    words = " ".join(text for text, _ in POINTED).split() + NO_TIME.split() + ["0", "00/00", "İ", "\n", "0th"]
    for _ in range(400):
        text = " ".join(rng.choices(words, k=rng.randint(1, 12)))
        for period in periods_in(text, WEDNESDAY) + periods_asked(text, WEDNESDAY, range(2025, 2027)):
            assert period.text in text
            assert period.start < period.end


@pytest.mark.parametrize(
    "piece",
    [
        "on Friday ",
        "1-",
        "1,000",
        "last ",
        "a",
        "two or ",
        "May 3 and ",
        "twenty ",
        "`a ",
        "a.",
        "ab.",
        "f(",
        "--a",
        "I went up on Friday ",
    ],
)
def test_a_long_text_takes_time_in_proportion(piece):
    def seconds(characters):
        start = time.process_time()
        periods_in(f"today {piece * (characters // len(piece))}", WEDNESDAY)
        return time.process_time() - start

    assert seconds(24_000) < 40 * seconds(3000) + 0.05


@pytest.mark.parametrize(
    ("question", "expected"),
    table("""
        What did Ann cook on 7 July, 2023? | 2023-07-07
        Where was Ann in August 2023? | 2023-08
        Who called on 29.12.2023? | 2023-12-29
        Who called on 10.01.2024? | 2024-10-01; 2024-01-10
        What broke in the first week of May? | 2023-05-01 to 2023-05-07; 2024-05-01 to 2024-05-07
        What did I say last week? | 2026-03-02 to 2026-03-08
        What did I say on Friday? | 2026-03-06; 2026-03-13
        What happened in June? | 2023-06; 2024-06
        What happened on March 3? | 2023-03-03; 2024-03-03
        What happened on February 29? | 2024-02-29
        Who left in winter 2023? | 2022-12-01 to 2023-02-28; 2023-12-01 to 2024-02-29
        Who left the Friday before 9 June 2023? | 2023-06-02; 2023-06-09
        Who left the week before 9 June 2023? | 2023-05-30 to 2023-06-08; 2023-06-09
        Who left between 1 May 2023 and 9 May 2023? | 2023-05-01; 2023-05-09; 2023-05-01 to 2023-05-09
        Who was in the class of 2019? | 2019
        What may June like? |
        Who confirmed the surgery on the 20th? | 2026-02-20; 2026-03-20
        What did I start in June? | 2023-06; 2024-06
    """),
)
def test_a_question_gets_every_reading(question, expected):
    assert "; ".join(map(str, periods_asked(question, WEDNESDAY, range(2023, 2025)))) == expected


@pytest.mark.parametrize(
    "text",
    ["Tmrw!", "last night", "for 3 days", "a year now", "in may", "since 2019", "29.12.2023", "on the 15th", "on sat"],
)
def test_a_line_that_says_when_or_how_long_has_time_words(text):
    assert has_time_words(text)


@pytest.mark.parametrize("text", ["", "a nice day", "good night", "you may", "I sat in the sun", "2048 bytes", "😀"])
def test_other_lines_have_none(text):
    assert not has_time_words(text)


def test_the_manuals_table_of_phrases_is_true():
    page = (Path(__file__).parents[1] / "docs" / "agents.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| (.+) \| (\d{4}[-\d to]*) \|$", page)
    assert len(rows) >= 5
    assert [
        (phrase, days(phrase))
        for phrases, expected in rows
        for phrase in phrases.split(", ")
        if days(phrase) != expected
    ] == []
