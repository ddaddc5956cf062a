"""The bounds of the table tools, as pydantic types."""

from typing import Annotated

from pydantic import Field

Label = Annotated[str, Field(max_length=8192)]
Labels = Annotated[list[Label], Field(max_length=128)]
SampleLabels = Annotated[list[Label], Field(max_length=100_000)]
Cell = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]
Matrix = Annotated[list[Annotated[list[Cell], Field(max_length=128)]], Field(max_length=128)]
