"""Two of the table tools as a FastMCP server."""

from typing import Any

import numpy as np
from fastmcp import FastMCP
from numpy_rates import column_rates
from pydantic_types import Labels, Matrix, SampleLabels
from sklearn import metrics

server = FastMCP("peer")


@server.tool
def confusion_column_rates(matrix: Matrix, labels: Labels) -> dict[str, Any]:
    """Each cell as a share of its column."""
    rates = column_rates(matrix, labels)
    return {"result": {"rates": np.where(np.isnan(rates), None, rates).tolist()}}


@server.tool
def confusion_matrix(actual: SampleLabels, predicted: SampleLabels) -> dict[str, Any]:
    """Counts each pair of an actual and a predicted label."""
    labels = sorted({*actual, *predicted})
    return {
        "result": {
            "labels": labels,
            "matrix": metrics.confusion_matrix(actual, predicted, labels=labels).tolist(),
        }
    }


# Showing the banner also asks the network for a newer version.
server.run(show_banner=False, log_level="WARNING")
