"""Give each student one id, however many names and numbers the websites have for them."""

import difflib
import unicodedata
from collections import Counter

from instructor.records import Class
from instructor.senders import Sender
from instructor.storage import CourseError, fingerprint

HIDDEN_NAMES = {"", "participant"}  # what Moodle calls everyone while marking is anonymous


def enrol(people: Class, senders: list[Sender]) -> list[str]:
    """Return the id of each sender, and add to the class any who are new."""
    namesakes = Counter(name for name, _ in {(_plain(s.name), s.keys) for s in senders})
    for sender in senders:
        holders = [people.keys[key] for key in sender.keys if key in people.keys]
        found = [student for student in holders if _may_be(people, student, sender)]
        if not found and sender.site == "Moodle" and namesakes[_plain(sender.name)] == 1:
            found = _by_name(people, sender)
        if not found and _is_bare(people, sender.proposed_id):  # filed by hand under this very id
            found = [sender.proposed_id]
        student = found[0] if found else _add(people, sender)
        people.keys |= dict.fromkeys(sender.keys if sender.site else sender.keys[:1], student)
        for other in set(holders) - {student}:
            if _is_bare(people, other):
                merge(people, other, student)
    return [people.keys[sender.keys[0]] for sender in senders]


def merge(people: Class, old: str, new: str) -> None:
    """Make two students one, under the second id."""
    if old != new:
        people.keys |= dict.fromkeys(_keys_of(people, old), new)
        del people.names[old]


def find(people: Class, typed: str) -> str:
    """Return the id of the student whom the instructor means by an id, username or address."""
    for key in (f"name:{typed}", f"name:{typed.lower()}", f"email:{typed.lower()}"):
        if key in people.keys:
            return people.keys[key]
    near = difflib.get_close_matches(typed, people.names)
    advice = f"Did you mean {' or '.join(near)}?" if near else "The ids are in grades.csv."
    raise CourseError(f"There is no student {typed!r}. {advice}")


def _keys_of(people: Class, student: str, prefix: str = "") -> list[str]:
    return [
        key for key, owner in people.keys.items() if owner == student and key.startswith(prefix)
    ]


def _is_bare(people: Class, student: str) -> bool:
    """Tell whether there is a student of whom nothing is known but the id."""
    return student in people.names and set(_keys_of(people, student)) <= {f"name:{student}"}


def _may_be(people: Class, student: str, sender: Sender) -> bool:
    """Tell whether the sender can be this student: not with another address or Canvas number."""
    kind = sender.keys[0].partition(":")[0]
    held = _keys_of(people, student, f"{kind}:") if kind in ("email", "canvas") else []
    return not held or sender.keys[0] in held


def _by_name(people: Class, sender: Sender) -> list[str]:
    """Find a Moodle student by name, since the number changes with each assignment."""
    name = _plain(sender.name)
    same = [student for student, known in people.names.items() if _plain(known) == name]
    if name in HIDDEN_NAMES or len(same) != 1 or not _may_be(people, same[0], sender):
        return []
    numbered = [key.rpartition(":")[0] + ":" for key in sender.keys if key.startswith("moodle:")]
    return [] if any(_keys_of(people, same[0], prefix) for prefix in numbered) else same


def _add(people: Class, sender: Sender) -> str:
    student = sender.proposed_id
    if f"name:{student}" in people.keys:
        student += f"-{fingerprint(sender.keys[0])}"
    people.names[student], people.keys[f"name:{student}"] = sender.name, student
    return student


def _plain(name: str) -> str:
    """Drop the punctuation, which Moodle leaves out of a folder's name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))
