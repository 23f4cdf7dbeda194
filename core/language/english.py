"""The English that is made from an id, where nobody has written a label."""


def worded(id: str) -> str:
    return id.rpartition(":")[2].replace("_", " ").capitalize()


def in_plural(kind: str) -> str:
    word = worded(kind)
    if word == "Music":
        return word
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
