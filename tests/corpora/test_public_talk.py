"""Talk is public only where it is plainly so. The rest is left out, or --public settles it."""

import csv
import io
import json
import random
import re

import docx
import openpyxl
import pytest

from multimind.corpora import Notes, read_games
from multimind.corpora.files import visible_length
from multimind.game import InputError

TALK = [
    ("Ann", "I am the Seer and I saw the centre."),
    ("Bo", "I am a Villager, I did nothing."),
    ("Cy", "I robbed Bo, so he is fine."),
    ("Dee", "I think Cy is lying."),
    ("Ann", "I trust Dee on this."),
    ("Bo", "I think Ann is honest."),
    ("Cy", "I will vote for Dee."),
    ("Dee", "That is not fair."),
]
SECRET = "I hold the wolf card, so cover for me."
TYPED = "{name}: {text}\n"
ZOOM = "10:01:15 From {name} to Everyone:\n\t{text}\n"
WHATSAPP = "3/4/26, 18:00 - {name}: {text}\n"
OTTER = "{name}  1:05\n{text}\n\n"
CUE = "00:00:01.000 --> 00:00:02.000\n"
CARDS = "Ann: Seer\nBo: Werewolf\nCy: Robber\nDee: Villager\n"


def lines(talk=TALK, form=TYPED):
    return "".join(form.format(name=name, text=text) for name, text in talk)


def table(*rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def with_column(header, public, secret=None):
    rows = [(*said, public) for said in TALK]
    rows[4:4] = [] if secret is None else [("Bo", SECRET, secret)]
    return table(("speaker", "text", header), *rows)


def captions(*cues):
    return "WEBVTT\n" + "".join(f"\n{CUE}{cue}\n" for cue in cues)


def between(middle):
    return lines(TALK[:4]) + middle + lines(TALK[4:])


def heard(path, notes=None, **options):
    games = read_games(path, notes, **options)
    return [(game.players[said.speaker], said.text) for game in games for said in game.statements]


def written(tmp_path, content):
    """A file of this text, of a workbook's sheets by their titles, or of Word's paragraphs."""
    if isinstance(content, str):
        (path := tmp_path / "game.txt").write_text(content, "utf-8")
    elif isinstance(content, dict):
        book = openpyxl.Workbook()
        for title, rows in content.items():
            sheet = book.create_sheet(title)
            for row in [("Speaker", "Text"), *rows]:
                sheet.append(row)
        book.save(path := tmp_path / "game.xlsx")
    else:
        document = docx.Document()
        for paragraph in content:
            document.add_paragraph(paragraph)
        document.save(path := tmp_path / "game.docx")
    return path


ORLA = [("Orla", "I am the Seer."), ("Bram", "Orla is lying."), ("Tilda", "I trust Bram.")]
SAMPLES = {
    **dict.fromkeys(["phase.csv", "private-column.csv", "channel.csv", "aside.txt"], TALK),
    **dict.fromkeys(["night-heading.txt", "roles-under-date.txt", "roles-below-zoom.txt"], TALK),
    "roles-unknown-card.txt": TALK,
    "private-thoughts.md": [
        ("Orla", "I looked at a card last night."),
        ("Bram", "I am only a Villager."),
        ("Tilda", "I have nothing to add yet."),
    ],
    "vote-phase.md": [ORLA[0], ("Bram", "I am a Villager."), ("Tilda", "I slept well.")],
    "short-claims.txt": [
        ("Ann", "Seer, saw two Villagers in the middle."),
        ("Bo", "Villager."),
        ("Cy", "Robber, took Bo's card."),
        ("Dee", "Insomniac, still Insomniac."),
        *TALK[5:],
        ("Ann", "I think Bo is lying."),
    ],
    "word-highlights.srt": ORLA,
    "rolling.vtt": [("Orla", "I am the Seer and I saw that Bram is a Werewolf."), *ORLA[1:]],
    "meet-one-line.txt": [
        ("Orla Fenn", "I am the Seer."),
        ("Bram Oakes", "I am a Villager."),
        ("Tilda Rook", "It is all a bit odd. Um,"),
        ("Hugo Marsh", "Agreed."),
        ("Orla Fenn", "What is odd?"),
        ("Bram Oakes", "Let her speak."),
        ("Tilda Rook", "Your story."),
    ],
    "front-matter.md": [*ORLA, ("Orla", "Then you are both wrong.")],
    "iphone-mark.txt": [
        ORLA[0],
        ("Bram", "I am sure that Orla is lying!"),
        ORLA[2],
        ("Bram", "Good."),
    ],
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_gives_its_public_talk_with_no_option(samples, name):
    path = samples / "audience" / name
    assert heard(path, notes := Notes()) == SAMPLES[name]
    assert notes.characters.total() == visible_length(path.read_text("utf-8"))


def test_names_inside_the_text_are_an_error_that_says_so(samples):
    with pytest.raises(InputError, match="names are inside the text, in column 4"):
        heard(samples / "audience/names-in-text.csv")


def test_a_day_of_slack_is_named_by_its_channel(samples):
    ids = [game.id for game in read_games(samples / "audience/slack")]
    assert ids == ["table-one/2026-03-04", "table-two/2026-03-04"]


def hiding_places(rng):
    """Each layout with a secret somewhere in its talk, under a label that is made up."""
    label, header, other = (
        "".join(rng.choice("bdfgkpvz") + rng.choice("aeiou") for _ in range(3)) for _ in range(3)
    )
    label = rng.choice([label, label.title(), label.upper(), f"{label.title()} {other}"])
    title, at = label[0].upper() + label[1:], rng.randint(1, len(TALK))
    before, after, name = TALK[:at], TALK[at:], rng.choice(TALK[:at])[0]
    secret = [(name, SECRET)]
    note = rng.choice(["{} ({})", "{} [{}]", "[{1}] {0}"]).format(name, label)
    noted, aside = [*before, (note, SECRET), *after], [(name, f"({label}) {SECRET}")]
    heading = rng.choice(["{}", "\n{}\n", "**{}**", "--- {} ---", "[{}]", "{}:"]).format(title)
    public, hidden = rng.choice([("", "x"), ("0", "1"), ("yes", "no"), ("day", label), (other, "")])
    rows = [(*said, hidden if said in secret else public) for said in [*before, *secret, *after]]
    cards = "".join(f"{name}: {other.title()}{n} Card\n" for n, (name, _) in enumerate(TALK[:4]))

    def headed(form, heading=heading, day="Day 2"):
        return (
            f"{lines(before, form)}\n{heading}\n{lines(secret, form)}\n{day}\n{lines(after, form)}"
        )

    def messages(name, text, **fixed):
        return [fixed | {name: who, text: said, header: cell} for who, said, cell in rows]

    return {
        "typed, a note": lines(noted),
        "typed, an aside": lines([*before, *aside, *after]),
        "typed, a verb": lines([*before, (f"{name} {other}s", SECRET), *after]),
        "typed, a tag": lines([*before, (name, f"<{other}>\n{SECRET}\n</{other}>"), *after]),
        "typed, a heading": headed(TYPED),
        "typed, a first heading": f"{heading}\n{lines(secret)}\n{lines()}",
        "typed, cards above": cards + lines(),
        "typed, cards below": f"{lines()}\n{cards}Winner: village\n",
        "Markdown, a heading": headed("**{name}:** {text}\n\n", f"## {label}", "## Day 2"),
        "Markdown, a table": "| speaker | text | " + header + " |\n|--|--|--|\n"
        "" + "".join(f"| {' | '.join(row)} |\n" for row in rows),
        "sheet, a column": table(("speaker", "text", header), *rows, separator=rng.choice(",;\t")),
        "sheet, a note": table(("speaker", "text"), *noted),
        "sheet, a heading": table(("speaker", "text"), *before, [label], *secret, ["Day"], *after),
        "workbook": {"Day": TALK, label: [*secret, *TALK[:3]]},
        "Word": headed(TYPED).split("\n"),
        "captions, a note": captions(*(f"{name}: {text}" for name, text in noted)),
        "captions, a voice": captions(*(f"<v {name}>{text}" for name, text in noted)),
        "captions, a heading": captions(*filter(None, headed(TYPED, f"[{label}]").split("\n"))),
        "Zoom, an audience": lines(before, ZOOM)
        + lines(secret, ZOOM.replace("Everyone", label))
        + lines(after, ZOOM),
        "Zoom, a heading": headed(ZOOM, title),
        "Zoom, cards below": f"{lines(form=ZOOM)}\n{cards}",
        "WhatsApp, a note": lines(noted, WHATSAPP),
        "WhatsApp, a heading": headed(WHATSAPP, f"--- {label} ---"),
        "Otter, a note": lines([*before, (f"{name} ({label})", SECRET), *after], OTTER),
        "Slack, a field": json.dumps(messages("user", "text", type="message")),
        "log, a field": json.dumps(
            {"messages": messages("agent_name", "content", visible_to="all")}
        ),
    }


@pytest.mark.parametrize("place", hiding_places(random.Random(0)))
def test_a_secret_under_a_new_label_is_left_out_or_asked_about(tmp_path, place):
    for seed in range(5 if place in ("workbook", "Word") else 25):
        path = written(tmp_path, hiding_places(random.Random(seed))[place])
        try:
            assert heard(path) == TALK, seed
        except InputError as question:
            assert "--public" in str(question), seed
            talk = heard(path, Notes(), public=[], fill=True)
            assert not re.search("wolf card| Card", str(talk)), seed
            assert re.search("wolf card| Card", str(heard(path, public=["all"]))), seed


@pytest.mark.parametrize(
    "text",
    [
        with_column("private", "0", "1"),
        with_column("private", "N", "Y"),
        with_column("is_private", "False", "True"),
        with_column("isPublic", "yes", ""),
        with_column("phase", "day phase", "night phase"),
        with_column("type", "speech", "thought"),
        with_column("channel", "table-3", "whisper"),
        table(("player", "thought", "line"), *((name, SECRET, text) for name, text in TALK)),
        between(f"Bo (in secret): {SECRET}\n"),
        between(f"Bo's reasoning: {SECRET}\n"),
        between(f"[Bo's reasoning] {SECRET}\n"),
        between(f"Thought: {SECRET}\n"),
        between(f"Werewolf chat\nBo: {SECRET}\nDay 2\n"),
        between(f"Night\nRound 1\nBo: {SECRET}\nRound 2\nCy: {SECRET}\nDay\n"),
        f"# Log\n## Night\n### Talk\nBo: {SECRET}\n## Day\n{lines()}",
        f"Night\nBo: {SECRET}\n\nCy: {SECRET}\n\nDay\n{lines()}",
        f"{lines()}\n{CARDS}Winner: village\n",
        lines(form="{name}: <think>\nBo: " + SECRET + "\n</think> {text}\n"),
        lines(form="{name}: {text} (Thinks: " + SECRET + ")\n"),
        lines(form="[{name} -> all]: {text}\n") + f"[Bo -> Cy]: {SECRET}\n",
    ],
)
def test_what_is_plainly_private_is_left_out_with_no_question(tmp_path, text):
    assert heard(written(tmp_path, text), notes := Notes()) == TALK
    assert notes.characters.total() == visible_length(text)


@pytest.mark.parametrize(
    "text, asked, public",
    [
        (with_column("room", "attic", "cellar"), "'room=attic' .line 2., 'room=cellar'", "attic"),
        (with_column("hush", "0", "1"), "'hush=0' .line 2., 'hush=1' .line 6.", "hush=0"),
        (between(f"Bo (to Cy): {SECRET}\n"), "'to Cy' .line 5.", "none"),
        (between(f"> Bo: {SECRET}\n"), "'in a quotation' .line 5.", "none"),
        (between(f"Bo PONDERS: {SECRET}\n"), "'PONDERS' .line 5.", "none"),
        (f"Night 1: the pack meets.\nBo: {SECRET}\nDay\n{lines()}", "'Night 1: the pack", "none"),
        (between(f"Bo -> Cy: {SECRET}\n"), "'to Cy' .line 5.", "none"),
        (f"Night\nBo: {SECRET}\n\n{lines()}", "'after Night' .line 4.", "After night"),
        (f"Bo: {SECRET}\nDay 1\n{lines()}", "'before Day 1' .line 1.", "none"),
        (
            between(f"Narrator: Night falls.\nBo: {SECRET}\nNarrator: Wake up.\n"),
            "'Night f",
            "none",
        ),
        (lines(form=f"[{{name}}'s reasoning]\n{SECRET}\n{TYPED}"), "after Ann's reasoning", "all"),
        (lines(TALK[:4]) + "## Pleas, at last\n" + lines(TALK[4:]), "'Pleas at", "Pleas at last"),
    ],
)
def test_a_doubt_is_named_and_one_option_settles_it(tmp_path, run, text, asked, public):
    status, _, err = run("perceive", path := written(tmp_path, text))
    assert status == 1 and re.search(f"{asked}.*--public", err)
    status, rows, _ = run("perceive", path, "--public", public, "--json")
    assert status == 0 and [(row["speaker"], row["text"]) for row in rows] == TALK
    assert heard(path, public=[public]) == TALK


def test_one_question_covers_every_game_and_a_private_sheet_is_no_game(tmp_path):
    text = f"Game 1\n{lines()}Bo (hushed): Hm.\nGame 2\n{lines()}Cy (in the hall): Hm.\n"
    with pytest.raises(InputError, match="'hushed' .line 10., 'in the hall' .line 20."):
        heard(written(tmp_path, text))
    assert heard(written(tmp_path, {"Night": [("Bo", SECRET)], "Day": TALK})) == TALK


def test_a_private_part_comes_back_only_by_its_own_name(tmp_path):
    path = written(tmp_path, with_column("channel", "general", "wolves"))
    assert heard(path, public=["all"]) == TALK
    assert ("Bo", SECRET) in heard(path, public=["channel=wolves"])
    with pytest.raises(InputError, match="must each be a list"):
        heard(path, public="wolves")


def test_a_head_that_comes_with_every_turn_may_be_no_player(tmp_path):
    path = written(tmp_path, lines(form=f"{TYPED}Hunch: {SECRET}\n"))
    with pytest.raises(InputError, match="'Hunch' may be a player.*--players Ann,Bo,Cy,Dee if"):
        heard(path)


@pytest.mark.parametrize(
    "text",
    [
        f"Werewolf night at the club\n\n{lines()}THE END\n",
        f"# Friday\n## Round 1\n{lines(TALK[:4])}## Final statements\n{lines(TALK[4:])}",
        f"Narrator: Welcome to One Night Ultimate Werewolf.\n{lines()}",
        f"Narrator: Close your eyes.\nNarrator: Everyone, wake up!\n{lines()}",
        between("[laughter]\n(Cy takes a sip of water)\n[2 minutes left]\n\nPage 2 of 2\n\n"),
        lines(TALK[:2], "{name} (laughing, pointing at Cy): {text}\n") + lines(TALK[2:]),
        lines(form="{name} (gpt-4o): {text}\n"),
        lines(form="[Day 1] {name}: {text}\n"),
        with_column("channel", "#table-3"),
        with_column("private", "no"),
        table(
            ("round", "speaker", "role", "text", "confidence", "notes"),
            *(
                (
                    n // 4,
                    name,
                    "Werewolf" if name == "Bo" else "Seer",
                    text,
                    n / 9,
                    "laughs" * (n == 2),
                )
                for n, (name, text) in enumerate(TALK)
            ),
        ),
        captions("[upbeat music]", *lines().splitlines(), "(dog barking)"),
    ],
)
def test_what_divides_nothing_needs_no_option(tmp_path, text):
    assert heard(written(tmp_path, text)) == TALK


@pytest.mark.parametrize("form", [ZOOM, WHATSAPP])
@pytest.mark.parametrize("more", ["\n\nBest wishes", " (only one) [sic]", "\nAnn: Seer", " *hugs*"])
def test_a_chat_s_message_is_public_whatever_it_holds(tmp_path, form, more):
    talk = [(name, text + more) for name, text in TALK[:-1]] + TALK[-1:]
    expected = [(name, " ".join(text.split())) for name, text in talk]
    assert heard(written(tmp_path, lines(talk, form))) == expected


def test_captions_that_grow_give_each_word_once_and_words_said_again_stay(tmp_path):
    cues = [(0, "Ann: I am"), (1, "Ann: I am the Seer."), (2, "Bo: No."), (5, "Bo: No.")]
    cues += [(6, "Cy: No.")]
    text = "".join(f"\n00:00:0{at}.000 --> 00:00:0{at + 1}.000\n{cue}\n" for at, cue in cues)
    talk = [("Ann", "I am the Seer."), ("Bo", "No."), ("Bo", "No."), ("Cy", "No.")]
    assert heard(written(tmp_path, "WEBVTT\n" + text)) == talk
