"""The client against a server that misbehaves."""

import email.utils
import socket
import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from genomix_desktop.api import Cancelled, Context, UserError
from genomix_desktop.testing import run
from genomix_fetch import web
from genomix_fetch.services import uniprot
from tests.plugins.fetch.fetching import fetched, lists, series
from tests.plugins.fetch.server import CHALLENGE, Answer, as_json, serving
from tests.support import node

FETCHES = {
    "uniprot": lambda: fetched("TP53 INS", widen="STRING", degrees=1),
    "ncbi": lambda: fetched("TP53 INS", source="NCBI_transcripts"),
    "geo": lambda: series("GSE134056"),
    "ensembl": lambda: run(node("fetch_ensembl")).result(),
}
FAULTS = {
    "cut, with the length stated": lambda answer: replace(answer, cut="stated"),
    "cut, with no length": lambda answer: replace(answer, cut="silent"),
    "an error with status 200": lambda answer: as_json({"error": "API rate limit exceeded"}),
    "empty": lambda answer: Answer(""),
}


def first(server, *answers):
    waiting = list(answers)
    server.fault = lambda request, answer: waiting.pop(0) if waiting else answer


@pytest.mark.parametrize("service", FETCHES)
def test_no_faulty_answer_is_taken_for_a_whole_one(service, server):
    whole, requests = FETCHES[service]().data, len(server.requests)
    server.reset()
    # Every request meets every fault in turn, and is answered at the fifth try.
    turns = [*FAULTS.values(), lambda answer: answer]
    server.fault = lambda request, answer: turns[(len(server.requests) - 1) % 5](answer)
    data = FETCHES[service]().data
    assert len(server.requests) == 5 * requests
    assert np.array_equal(data.values, whole.values)
    assert data.samples.equals(whole.samples) and data.features.equals(whole.features)


def test_a_lasting_fault_ends_with_the_services_own_words(server, clock):
    with pytest.raises(UserError, match=r"Ensembl sent an error.*Dataset NOT FOUND.*in 5 tries"):
        run(node("fetch_ensembl", {"organism": "rat"}))
    assert clock.now == pytest.approx(1 + 2 + 4 + 8)


@pytest.mark.parametrize("service", FETCHES)
def test_a_check_for_robots_is_named_whichever_request_meets_it(service, server):
    FETCHES[service]()
    for path in {request.path for request in server.requests}:
        server.fault = lambda r, answer, path=path: CHALLENGE if r.path == path else answer
        with pytest.raises(UserError, match=r"sent a web page instead.*check for robots"):
            FETCHES[service]()


def test_a_transient_refusal_by_geo_is_retried(server):
    first(server, Answer("<html>Forbidden</html>", 403))
    assert len(series("GSE12").data) == 12


def test_a_fault_of_the_service_is_not_blamed_on_the_connection(server):
    server.fault = lambda request, answer: Answer("", 500)
    with pytest.raises(UserError, match=r"failed \(error 500\), in 5 tries\. Run again later\.$"):
        fetched("TP53")


@pytest.mark.parametrize(
    "status, header, pause", [(429, "60", 60), (429, "2.5", 2.5), (503, "soon", 1), (502, "nan", 1)]
)
def test_a_retry_waits_as_long_as_the_service_asks(status, header, pause, server, clock):
    first(server, Answer("Slow down", status, {"Retry-After": header}))
    assert list(fetched("TP53").data.ids) == ["TP53"]
    assert clock.now == pytest.approx(pause)


def test_a_pause_of_hours_is_left_to_the_user(server):
    later = email.utils.formatdate(time.time() + 7200, usegmt=True)
    first(server, Answer("", 429, {"Retry-After": later}))
    with pytest.raises(UserError, match=r"UniProt is busy\. Run again in 2\.0 h"):
        fetched("TP53")
    assert len(server.requests) == 1


@pytest.mark.parametrize("status", [400, 403, 501])
def test_a_refusal_is_not_tried_again(status, server):
    first(server, as_json({"messages": ["Invalid query"]}, status))
    with pytest.raises(UserError, match=rf"refused the request \(error {status}.*Invalid query"):
        fetched("TP53")
    assert len(server.requests) == 1


def test_requests_obey_the_services_rate_limit(server, clock):
    times = []

    def note(request, answer):
        if "string" in request.host:
            times.append(clock.now)
        return answer

    server.fault = note
    fetched("TP53", widen="STRING")
    assert len(times) == 4 and np.diff(times).min() >= 1 - 1e-9


@pytest.mark.parametrize(
    "source, page",
    [
        ("UniProt_proteins", as_json({"results": []}, **{"x-total-results": 3})),
        ("UniProt_proteins", as_json({"results": []}, Link='</?cursor=1>; rel="next"')),
        ("NCBI_proteins", as_json({"total_count": 3})),
        ("NCBI_proteins", as_json({"next_page_token": "1"})),
    ],
)
def test_missing_or_endless_pages_are_an_error(source, page, server):
    server.fault = lambda request, answer: page
    with pytest.raises(UserError, match="do not add up"):
        fetched("TP53", source=source)


def test_a_silent_service_times_out(server, monkeypatch):
    monkeypatch.setattr(uniprot, "UNIPROT", replace(uniprot.UNIPROT, timeout=0.05))
    stall = threading.Event()
    server.fault = lambda request, answer: Answer(stall=stall)
    with pytest.raises(UserError, match="did not answer in time"):
        fetched("TP53")
    stall.set()


def test_without_a_connection_the_message_says_so(monkeypatch):
    # Bound but not listening: the port is ours, and closed.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv(web.MOCK_VARIABLE, f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(UserError, match=r"could not be reached.*internet connection"):
            fetched("TP53")


def test_a_redirection_is_followed_within_the_service_only(server):
    moved = f"{server.address}/ftp.ncbi.nlm.nih.gov/geo/series/GSEnnn/GSE12/matrix/"
    first(server, Answer("", 301, {"Location": moved}))
    assert len(series("GSE12").data) == 12
    with serving() as other:
        first(server, Answer("", 302, {"Location": moved.replace(server.address, other.address)}))
        with pytest.raises(UserError, match="not followed"):
            series("GSE12")
        assert other.requests == []


def test_an_oversized_answer_is_refused(monkeypatch):
    monkeypatch.setattr(web, "LARGEST_BYTES", 50)
    with pytest.raises(UserError, match="more than a project should hold"):
        fetched("TP53")


def test_progress_names_the_wait_and_stop_ends_it(server, clock):
    class Impatient(Context):
        def _show_progress(self, share, text):
            self.cancelled = text == "UniProt is busy; trying again in 60 s"

    first(server, Answer("", 429, {"Retry-After": "60"}))
    with pytest.raises(Cancelled):
        run(node("fetch_sequences", {"lists": lists(a="TP53")}), Impatient())
    assert len(server.requests) == 1 and clock.now < 1


def test_a_key_goes_to_ncbi_alone_and_into_no_result(server, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "made-up-key")
    result = fetched("TP53", source="NCBI_proteins", widen="STRING", degrees=1)
    with_key = {r.host for r in server.requests if "made-up-key" in str(r)}
    assert with_key == {"api.ncbi.nlm.nih.gov"}
    assert "made-up-key" not in repr(result)
