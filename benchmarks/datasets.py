"""Prediction files, made once and kept. Each value is a hash of its row, so a file never differs."""

from pathlib import Path

import duckdb

FOLDER = Path(__file__).parent / "data"


def _uniform(stream: int) -> str:
    return f"((hash(id * 8 + {stream}) + 0.5) / 2 ** 64)"


def _label(stream: int, classes: int) -> str:
    return f"printf('class_%02d', CAST(floor({_uniform(stream)} * {classes}) AS INT))"


def predictions(rows: int, classes: int = 20, suffix: str = "csv", free_text: bool = False) -> Path:
    """A fifth of the predictions are guesses: another class, or a sentence that no other row has."""
    guess = "'It may be about order ' || id" if free_text else _label(1, classes)
    columns = f"""{_label(0, classes)} AS actual, if({_uniform(2)} < 0.8, actual, {guess}) AS predicted,
        round({_uniform(3)}, 4) AS confidence"""
    return _kept(f"{'free_text' if free_text else 'predictions'}_{rows}_{classes}.{suffix}", rows, columns)


def scores(rows: int) -> Path:
    """Distinct scores: logistic noise, shifted for the three tenths that are positive."""
    noise = f"ln({_uniform(1)} / (1 - {_uniform(1)}))"
    columns = f"if({_uniform(0)} < 0.3, 'yes', 'no') AS actual, {noise} + if(actual = 'yes', 2, 0) AS score"
    return _kept(f"scores_{rows}.csv", rows, columns)


def decisions(rows: int) -> Path:
    """For every file tool. The models disagree on about half the rows, and only `spoilt` ends in a fault."""
    columns = f"""{_label(0, 20)} AS actual, if({_uniform(2)} < 0.5, actual, {_label(1, 20)}) AS predicted,
        if({_uniform(4)} < 0.5, actual, {_label(5, 20)}) AS baseline, round({_uniform(3)}, 9) AS score,
        if(id = {rows - 1}, 'high', '1') AS spoilt"""
    return _kept(f"decisions_{rows}.csv", rows, columns)


def _kept(name: str, rows: int, columns: str) -> Path:
    file = FOLDER / name
    if not file.exists():
        FOLDER.mkdir(exist_ok=True)
        unfinished = FOLDER / f"unfinished_{name}"
        with duckdb.connect() as database:
            database.execute("SET enable_progress_bar = false")
            database.execute(f"COPY (SELECT id, {columns} FROM range({rows}) t(id)) TO ?", [str(unfinished)])
        unfinished.rename(file)
    return file
