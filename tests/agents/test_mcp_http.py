import json
import signal
from urllib.parse import urlsplit

import pytest
from agents.peers import (
    HANDSHAKE,
    STATELESS,
    HttpPeer,
    announced_url,
    call,
    complaints,
    message,
    response_on,
    started,
    wait_for,
)
from support import run

from confusion_tools.agents.mcp.http import listen

PING = message("ping", id=1)


def test_it_listens_on_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:6274"}, 200),
        ({"Host": "elsewhere.example"}, 421),
        ({"Host": "localhost.elsewhere.example:8000"}, 421),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 400),
    ],
)
@pytest.mark.parametrize("arguments", [b'{"length": 1}', b"NaN"])
def test_host_and_origin_are_checked_before_the_body(url, headers, status, arguments):
    assert response_on(HttpPeer(url).post(call("shout", arguments), headers=headers))[0] == status


def test_there_is_one_path(url):
    assert response_on(HttpPeer(url).post(PING, path="/other"))[0] == 404


def test_a_notification_is_accepted_without_a_reply(url):
    assert response_on(HttpPeer(url).post(message("notifications/initialized"))) == (202, b"")


def test_many_slow_calls_block_nothing(url, tmp_path):
    peer = HttpPeer(url)
    slow = [peer.post(call("gate", {"gate": str(tmp_path / "open")}, id=number)) for number in range(50)]
    assert peer.ask(PING)["result"] == {}
    assert peer.ask(call("gate", {"gate": str(tmp_path)}))["result"]["isError"] is False
    (tmp_path / "open").touch()
    assert [json.loads(response_on(connection)[1])["id"] for connection in slow] == list(range(50))


@pytest.mark.parametrize("revision", [HANDSHAKE, STATELESS])
def test_closing_the_connection_stops_a_file_call(url, tmp_path, revision):
    text = call("endless", {"folder": str(tmp_path)}, revision=revision)
    connection = HttpPeer(url, revision).post(text, "endless")
    wait_for(tmp_path / "started")
    assert not (tmp_path / "stopped").exists()
    connection.close()
    wait_for(tmp_path / "stopped")


def test_an_interrupt_stops_a_file_call_and_ends_quietly(tmp_path):
    with started("--http", "0") as process:
        connection = HttpPeer(announced_url(process)).post(call("endless", {"folder": str(tmp_path)}))
        wait_for(tmp_path / "started")
        process.send_signal(signal.SIGINT)
        assert (process.wait(), complaints(process), process.stdout.read()) == (130, [], b"")
        assert (tmp_path / "stopped").exists()
        connection.close()


def test_a_port_in_use_is_a_usage_error(url):
    port = urlsplit(url).port
    ended = run("mcp", "--http", port)
    assert ended.returncode == 2
    assert f"cannot listen on port {port}: Address already in use" in ended.stderr.decode()


def test_a_port_out_of_range_is_a_usage_error():
    ended = run("mcp", "--http", 70_000)
    assert (ended.returncode, b"from 0 to 65535" in ended.stderr) == (2, True)
