import signal

import pytest
from agents.peers import RATES, TABLE, StdioPeer, call, complaints, message, started, wait_for


@pytest.fixture(scope="module")
def peer():
    with started() as process:
        yield StdioPeer(process)


@pytest.fixture
def own_peer():
    """For a test that ends the server."""
    with started() as process:
        yield StdioPeer(process)


def test_many_slow_calls_block_nothing(peer, tmp_path):
    peer.send(*(call("gate", {"gate": str(tmp_path / "open")}, id=number) for number in range(100, 200)))
    assert peer.ask(message("ping", id=1)) == {"jsonrpc": "2.0", "id": 1, "result": {}}
    assert peer.ask(message("tools/list", id=2))["result"]["tools"]
    assert peer.ask(call("confusion_column_rates", TABLE))["result"]["structuredContent"] == RATES
    assert peer.ask(call("gate", {"gate": str(tmp_path)}))["id"] == 7
    (tmp_path / "open").touch()
    assert sorted(peer.receive()["id"] for _ in range(100)) == list(range(100, 200))


def test_calls_that_share_an_id_keep_their_own_results(peer):
    peer.send(*(call("shout", {"length": length}) for length in range(5)))
    results = [peer.receive()["result"]["structuredContent"]["result"] for _ in range(5)]
    assert sorted(map(len, results)) == list(range(5))


def test_at_the_end_of_input_calls_in_flight_are_answered_and_cancelled_ones_are_not(own_peer, tmp_path):
    own_peer.send(call("gate", {"gate": str(tmp_path / "stopped")}, id=1))
    own_peer.send(call("endless", {"folder": str(tmp_path)}, id=2))
    wait_for(tmp_path / "started")
    own_peer.send(message("notifications/cancelled", {"requestId": 2}))
    own_peer.process.stdin.close()
    reply = own_peer.receive()
    assert (reply["id"], reply["result"]["structuredContent"]) == (1, {"result": "through"})
    assert own_peer.process.stdout.read() == b""
    assert (own_peer.process.wait(), complaints(own_peer.process)) == (0, [])


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_a_file_call_and_waits_for_no_other(own_peer, tmp_path, interrupt):
    own_peer.send(call("gate", {"gate": str(tmp_path / "never")}, id=1))
    own_peer.send(call("endless", {"folder": str(tmp_path)}, id=2))
    wait_for(tmp_path / "started")
    own_peer.send(call("shout", {"length": 1_000_000}, id=3))
    own_peer.process.stdout.read(1)  # the server is now stuck in writing the rest
    own_peer.process.send_signal(interrupt)
    assert (own_peer.process.wait(), complaints(own_peer.process)) == (130, [])
    assert (tmp_path / "stopped").exists()


def test_a_closed_pipe_ends_the_server_quietly(own_peer):
    own_peer.process.stdout.close()
    own_peer.send(message("ping", id=1))
    assert (own_peer.process.wait(), complaints(own_peer.process)) == (0, [])
