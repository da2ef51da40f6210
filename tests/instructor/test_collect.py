"""No downloaded file is lost, each goes to the right student, and the right one is graded."""

import re

import pytest

from instructor.__main__ import main
from tests.instructor.classroom import FIFTH, FIRST, PAGE, save, zipped
from tools.notebooks import ROOT


@pytest.fixture
def hand_in(desk):
    """Collect files, each a notebook with the given answer, or bytes. Return who has which."""

    def hand_in(files, name=FIRST):
        cell = "tents" if name == FIRST else "prepare"
        notebooks = {
            path: desk.blank(name, **{cell: text}) if isinstance(text, str) else text
            for path, text in files.items()
        }
        desk.collect(notebooks, name)
        return answers(desk, name)

    return hand_in


def answers(desk, name=FIRST):
    entries = desk.entries(name).items()
    return {who: "".join(entry.work.answers.values()) for who, entry in entries if entry.work}


def attempt(label, hour=9, ending="_work.ipynb"):
    return f"{label}_attempt_2027-03-01-{hour:02}-00-00{ending}"


def moodle(label):
    return f"{label}_assignsubmission_file/work.ipynb"


NAMES_IN_MANUAL = re.findall(r"^\| [\w ,]+ \| `(.*\.ipynb)` \| `(.*)` \|$", PAGE, re.MULTILINE)


@pytest.mark.parametrize("row", range(5))
def test_the_names_in_the_manual_give_its_ids(hand_in, row):
    names, student = NAMES_IN_MANUAL[row]
    assert hand_in(dict.fromkeys(names.split("` or `"), "work")) == {student: "work"}


def test_similar_names_stay_apart(hand_in):
    names = ["José Núñez.ipynb", "Jose Nunez.ipynb", "jose-nunez.ipynb", "李明.ipynb", "王明.ipynb"]
    names += [moodle("Ann Lee_1"), moodle("Ann Lee_2")]
    assert sorted(hand_in({name: name for name in names}).values()) == sorted(names)


def test_an_accent_stored_either_way_is_one_student(hand_in):
    hand_in({"Jos\u00e9.ipynb": "first"})
    assert list(hand_in({"Jose\u0301.ipynb": "second"}).values()) == ["second"]


@pytest.mark.parametrize("title", ["Bases", "HW_1", "Homework 1"])
@pytest.mark.parametrize("users", [["j_smith", "a_smith", "smith"], ["j_smith", "j_jones"]])
def test_blackboard_usernames_keep_their_underscores(hand_in, title, users):
    assert hand_in({attempt(f"{title}_{u}"): u for u in users}) == {u: u for u in users}


def test_blackboard_students_collected_one_at_a_time_stay_apart(hand_in):
    hand_in({attempt("Bases_j_smith"): "j"})
    assert hand_in({attempt("Bases_a_smith"): "a"}) == {"j_smith": "j", "a_smith": "a"}


def test_a_receipt_or_the_roster_settles_where_the_title_ends(desk, hand_in):
    receipt = {attempt("HW_1_van_dam", ending=".txt"): b"Name: Jo van Dam (van_dam)\r\n"}
    assert hand_in(receipt | {attempt("HW_1_van_dam"): "work"}) == {"van_dam": "work"}
    desk.roster("Last Name,Username\nLa Rue,la_rue\n", name=FIFTH)
    assert hand_in({attempt("HW_5_la_rue"): "work"}, FIFTH) == {"la_rue": "work"}


def test_the_latest_attempt_is_graded_whenever_it_was_collected(desk, hand_in):
    hand_in({"lee_LATE_7_1000_a-1.ipynb": "second"})
    assert hand_in({"lee_7_999_a.ipynb": "first"}) == {"lee-7": "second"}
    assert "lee_7_999_a.ipynb" in desk.entries()["lee-7"].notes[0]


@pytest.mark.parametrize(
    "names",
    [
        ["ann.ipynb"] * 3,
        [moodle("Ann_1")] * 3,
        [f"ann_1_{number}_work.ipynb" for number in (100, 101, 102)],
        [attempt("Bases_ann", hour) for hour in (9, 10, 11)],
    ],
)
def test_going_back_to_an_earlier_file_counts(desk, hand_in, names):
    for name, answer in zip(names, "ABA", strict=True):
        assert list(hand_in({name: answer}).values()) == [answer]
    assert not any(entry.doubts for entry in desk.entries().values())


def test_collecting_an_old_download_again_changes_nothing(desk, hand_in):
    old = desk.collect({moodle("Ann_1"): desk.blank(tents="A")})
    hand_in({moodle("Ann_1"): "B"})
    before = desk.snapshot()
    desk.run("collect", FIRST, old)
    assert desk.snapshot() == before


@pytest.mark.parametrize("upload", ["ann_1_100_work.ipynb", moodle("Ann_1")])
def test_an_emailed_correction_outlasts_a_new_download_of_the_upload(desk, hand_in, upload):
    hand_in({upload: "upload"})
    assert hand_in({"ann-1.ipynb": "email"}) == {"ann-1": "email"}
    assert hand_in({upload: "upload"}) == {"ann-1": "email"}
    assert not desk.entries()["ann-1"].doubts


def test_the_instructor_can_choose_any_file_until_a_newer_one_comes(desk, hand_in):
    hand_in({"ann_1_100_a.ipynb": "A", "ann_1_101_b.ipynb": "B"})
    desk.run("choose", FIRST, "ann-1", "ann_1_100_a.ipynb")
    assert answers(desk) == {"ann-1": "A"}
    save(desk.home, {"email.zip": zipped({"x.ipynb": desk.blank(tents="C")}), "notes.txt": "Hi"})
    desk.run("choose", FIRST, "ann-1", desk.home / "email.zip")
    for unusable in (desk.home / "notes.txt", "nothing.ipynb"):
        with pytest.raises(SystemExit, match="not one usable notebook"):
            desk.run("choose", FIRST, "ann-1", unusable)
    assert not desk.entries()["ann-1"].doubts
    assert hand_in({"ann_1_102_d.ipynb": "D"}) == {"ann-1": "C"}
    assert "_d.ipynb" in desk.entries()["ann-1"].doubts[0]


def test_a_choice_that_is_not_plain_is_left_to_the_instructor(desk, hand_in):
    hand_in({"cy_3_100_a.ipynb": "upload"})
    hand_in({"cy-3.ipynb": "email"})
    files = {
        "two/a.ipynb": "A",
        "two/b.ipynb": "B",
        "one/a.ipynb": "A",
        "one/b.ipynb": desk.blank(),
    }
    files |= {"ann_1_100_a.ipynb": "A", "ann_1_101_b.ipynb": desk.blank()}
    files |= {"bo_2_100_a.ipynb": "A", "bo_2_101_b.ipynb": b"{", "cy_3_101_b.ipynb": "upload 2"}
    assert hand_in(files)["one"] == "A"
    in_doubt = {who for who, entry in desk.entries().items() if entry.doubts}
    assert in_doubt == {"two", "ann-1", "bo-2", "cy-3"}


@pytest.mark.parametrize(
    "content",
    [b"", b"%PDF\xff\xfe", b"[]", b'{"cells": [1]}', zipped({"a.py": "1"}), "other assignment"],
    ids=["empty", "pdf", "list", "bad cell", "zip of no notebook", "other assignment"],
)
def test_a_bad_file_is_reported_and_does_not_displace_a_good_one(desk, hand_in, content):
    content = desk.blank("2-forward") if isinstance(content, str) else content
    files = {"ann_1_100_a.ipynb": "good", "ann_1_101_b.ipynb": content, "bo.ipynb": content}
    assert hand_in(files) == {"ann-1": "good"}
    assert "_b.ipynb" in desk.entries()["ann-1"].notes[0]
    assert "bo.ipynb" in desk.entries()["bo"].notes[0]


def test_zips_are_opened_and_receipts_and_links_raise_no_alarm(desk):
    work = desk.blank(tents="work")
    inner = {"hw/a.ipynb": work, "hw/.ipynb_checkpoints/a.ipynb": desk.blank(tents="old")}
    files = {"ann_1_100_hw.zip": zipped(inner | {"__MACOSX/hw/._a.ipynb": b"\0"})}
    files |= {"ann_1_link.html": "<a>", "cy_LATE_3_text.html": "<p>", moodle("Di_4"): work}
    files |= {"Di_4_assignsubmission_onlinetext/onlinetext.html": "<p>"}
    files |= {attempt("Bases_bo"): work, attempt("Bases_bo", ending=".txt"): "Name: Bo (bo)"}
    desk.run("collect", FIRST, save(desk.home, {"all.zip": zipped(files)}) / "all.zip")
    assert answers(desk) == {"ann-1": "work", "bo": "work", "di-4": "work"}
    assert [who for who, entry in desk.entries().items() if entry.notes] == ["cy-3"]


@pytest.mark.parametrize("names", [["ann", "bo"], ["ann_1_100_a", "bo_2_101_a"]])
def test_a_class_inside_one_folder_is_not_taken_for_one_student(hand_in, names):
    with pytest.raises(SystemExit, match="Collect"):
        hand_in({f"unpacked/{name}.ipynb": name for name in names})


def test_a_class_inside_one_zip_is_not_taken_for_one_student(desk, hand_in):
    with pytest.raises(SystemExit, match="whole download"):
        hand_in({"submissions.zip": zipped({"ann_1_100_a.ipynb": desk.blank()})})


def test_without_a_worksheet_moodle_is_followed_by_name_but_never_for_namesakes(desk, hand_in):
    hand_in({moodle(label): label for label in ("Bo Li_1", "Ann Lee_2", "Participant_3")})
    second = ("Bo Li_51", "Ann Lee_52", "Ann Lee_53", "Participant_54")
    found = hand_in({moodle(label): label for label in second}, FIFTH)
    assert set(found) == {"bo-li-1", "ann-lee-52", "ann-lee-53", "participant-54"}
    desk.run("link", "ann-lee-53", "ann-lee-2")
    assert answers(desk, FIFTH)["ann-lee-2"] == "Ann Lee_53"


def test_worksheets_undo_a_wrong_match_by_name(desk, hand_in):
    hand_in({moodle("Ann Lee_1"): "first Ann"})
    hand_in({moodle("Ann Lee_52"): "second Ann"}, FIFTH)
    for name, base in [(FIRST, 0), (FIFTH, 50)]:
        rows = "".join(f"Participant {base + n},Ann Lee,{n}@example.org,,-\n" for n in (1, 2))
        headings = "Identifier,Full name,Email address,Grade,Last modified (grade)\n"
        desk.roster(headings + rows, name=name)
    assert answers(desk) == {"ann-lee-1": "first Ann"}
    assert answers(desk, FIFTH) == {"ann-lee-2": "second Ann"}


def test_a_course_cannot_start_in_the_book_or_over_other_files(tmp_path):
    (tmp_path / "grades.csv").touch()
    for folder, message in [(ROOT / "course", "outside"), (tmp_path, "in use")]:
        with pytest.raises(SystemExit, match=message):
            main(["start", str(folder)])


def test_a_file_named_by_its_id_joins_the_upload_whichever_comes_first(hand_in):
    assert hand_in({"lee-7.ipynb": "email", "lee_7_100_a.ipynb": "upload"}) == {"lee-7": "email"}
