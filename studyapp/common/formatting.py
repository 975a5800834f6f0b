"""Formats counts, choice labels and setting values for display."""

import re
from typing import Any

_MAX_SORTED_DIGITS = 20
_SPELLINGS = {
    **{
        word.lower(): word
        for word in ("ReLU", "RMSprop", "He", "LeCun", "McCulloch", "Pitts", "PyTorch")
    },
    **{
        word: word.upper()
        for word in ("sgd", "mse", "mae", "sse", "xor", "rnn", "lstm", "cnn", "mlp", "ddpm", "ddim")
    },
    **{
        word: word.upper()
        for word in ("csv", "gru", "mnist", "l1", "l2", "and", "or", "nand", "nor")
    },
    **{"x1": "x₁", "x2": "x₂", "x1x2": "x₁x₂", "squared": "²"},
    **{"tiny": "Tiny: 0.01 × N(0, 1)", "normal": "Normal: N(0, 1)", "sin": "sin 2"},
    **{"typed": "Custom", "own": "Custom", "fashion": "Fashion-MNIST"},
}


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def truncate_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else f"{text[: max_length - 1]}…"


def get_natural_sort_key(text: str) -> str:
    """Ignores letter case, and orders numbers by value: "Student 2" precedes "Student 10"."""
    return re.sub("[0-9]+", lambda match: match[0].zfill(_MAX_SORTED_DIGITS), text.casefold())


def format_choice_label(choice: Any) -> str:
    """Convert an enum value to its label: `leaky_relu` becomes "Leaky ReLU"."""
    first_word, *other_words = str(choice).split("_")
    words = [_SPELLINGS.get(first_word, first_word[:1].upper() + first_word[1:])]
    words += [word if word in ("and", "or") else _SPELLINGS.get(word, word) for word in other_words]
    text = re.sub(" (?=²|x[₁₂])", "", " ".join(words))
    return re.sub(" (?=Pitts|entropy)", "-", text)


def format_setting_value(value: Any) -> str:
    """Format `value` for display: `[[1, 0.9], [0, 0.2]]` becomes "(1, 0.9), (0, 0.2)"."""
    if isinstance(value, list | tuple):
        return ", ".join(map(_format_item, value)) or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return f"{value:z.15g}".replace("-", "−")
    # A single letter, such as w, is a formula and not an enum value.
    return format_choice_label(value) if re.fullmatch(r"\w\w+", str(value)) else str(value)


def _format_item(item: Any) -> str:
    text = format_setting_value(item)
    return f"({text})" if isinstance(item, list | tuple) else text


def format_metric_name(name: str) -> str:
    """`accuracy_with` gives "accuracy (with)"."""
    return re.sub(r"_(with|without)$", r" (\1)", name).replace("_", " ")
