def test_a_class_that_may_have_another_name(folder):
    content = "actual,predicted\n1,1\n" + "0,Tie\n" * 10
    [warning] = folder.report(content)["warnings"]
    assert 'never predicts "0", but often says "Tie"' in warning
    assert "warnings" not in folder.report(rename=[{"from": "Tie", "to": "0"}])
    assert "warnings" not in folder.report(content + "0,0\n")


def test_counts_that_were_not_used(folder):
    content = "actual,predicted,N\na,a,900\na,b,100\n"
    assert '"N" counts samples' in folder.report(content)["warnings"][0]
    assert "warnings" not in folder.report(count="n")
    assert "warnings" not in folder.report(content + "a,a,3\n")


def test_the_probability_of_one_class_given_as_a_confidence(folder):
    content = "actual,predicted,a,b\n" + "a,a,0.9,0.1\nb,b,0.2,0.8\n" * 10
    assert 'No prediction of "b"' in folder.call("confidence", content, confidence="a")["warnings"][0]
    assert "warnings" not in folder.call("confidence", confidence="{predicted}")
