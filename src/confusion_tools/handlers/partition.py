"""Splits the column of rejections off a table. Every actual row stays, so no sample is lost."""

from confusion_tools.handlers.tables import Json, label_index, square_matrix


def reject_column_partition(table: Json) -> Json:
    matrix, labels = square_matrix(table), table["labels"]
    column = label_index(labels, table["rejectLabel"], "/rejectLabel")
    return {
        "actualLabels": labels,
        "predictedLabels": labels[:column] + labels[column + 1 :],
        "accepted": [row[:column] + row[column + 1 :] for row in matrix],
        "rejected": [row[column] for row in matrix],
    }
