import pytest

ROWS = [
    ["cat", "cat", "0.9", "0.1", "0.9"],
    ["cat", " DOG", "0.3", "0,7", "0.7"],
    ["dog", "", "0.5", "0.5", ""],
]


@pytest.mark.parametrize("pattern", ["{predicted}", "p({predicted})"])
@pytest.mark.parametrize("options", [{}, {"id": "best"}])
def test_each_row_takes_the_column_of_its_prediction(folder, pattern, options):
    header = ["actual", "predicted", pattern.format(predicted="Cat"), pattern.format(predicted="dog"), "best"]
    chosen = folder.call("confidence", [header, *ROWS], confidence=pattern, **options)
    assert chosen == folder.call("confidence", confidence="best", **options)


def test_a_prediction_without_a_column_is_refused(folder):
    content = "actual,predicted,p_a\na,a,0.9\nb,b,0.2\n"
    assert "in row 2," in folder.refusal(content, tool="confidence", confidence="p_{predicted}").message
    assert "no column" in folder.refusal(tool="confidence", confidence="q_{predicted}").message
