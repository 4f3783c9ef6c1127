import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from workbench.catalog.ocr import Ocr

CELLS = [["Shop", "Units"], ["North", "1,200"], ["South", "30"]]
RESULT = {
    "content": "Sales by shop",
    "pages": [{"pageNumber": 1}],
    "tables": [
        {
            "rowCount": 3,
            "columnCount": 2,
            "cells": [
                {"rowIndex": top, "columnIndex": left, "content": cell}
                for top, row in enumerate(CELLS)
                for left, cell in enumerate(row)
            ],
        }
    ],
}


class StandIn(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append((self.path, self.rfile.read(int(self.headers["Content-Length"]))))
        if self.headers["Ocp-Apim-Subscription-Key"] != "right":
            self.answer(401, {"error": {"code": "401", "message": "Access denied due to invalid subscription key."}})
        else:
            self.answer(202, {})

    def do_GET(self):
        self.answer(
            200, {"status": self.server.status, "analyzeResult": self.server.result(self.server.received[-1][0])}
        )

    def answer(self, status, document):
        body = json.dumps(document).encode()
        self.send_response(status)
        self.send_header("Operation-Location", f"{self.server.url}/documentintelligence/analyzeResults/1")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.received, server.status, server.url = [], "succeeded", f"http://127.0.0.1:{server.server_port}"
        server.result = lambda request: RESULT
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_only_scans_are_sent_and_only_once(read_all, rows, pdf, service):
    given = {"photo.png": b"\x89PNG", "scan.pdf": pdf([None]), "typed.pdf": pdf(["Words"])}
    for _ in range(2):
        files = read_all(given, ocr=Ocr(service.url, "right"))
    assert [body for _, body in service.received] == [b"\x89PNG", given["scan.pdf"].encode()]
    assert "prebuilt-layout:analyze" in service.received[0][0]
    scan = files["scan.pdf"]
    assert rows(scan) == {"1": [{"Shop": "North", "Units": 1200}, {"Shop": "South", "Units": 30}]}
    assert (scan.kind, scan.tables[0].name, Path(scan.text_path).read_text()) == ("pdf", "scan", "Sales by shop")
    assert Path(scan.path).name == "scan.pdf"


def test_a_wrong_key_is_reported_and_typed_pages_still_stand(read_all, pdf, service):
    files = read_all({"photo.png": b"\x89PNG", "mixed.pdf": pdf(["Words"], [None])}, ocr=Ocr(service.url, "wrong"))
    assert "invalid subscription key" in files["photo.png"].error
    assert files["mixed.pdf"].error is None
    assert "invalid subscription key" in files["mixed.pdf"].notes[-1]


def test_a_service_that_never_finishes(read, service):
    service.status = "running"
    assert "DSSTAR_OCR_TIMEOUT" in read("a.png", b"\x89PNG", ocr=Ocr(service.url, "right"), ocr_timeout=0.3).error


def two_pages(first):
    """As the free tier answers: a table a page, with a header on the document's first alone."""
    tables = []
    for page in (first, first + 1):
        row = [f"Shop {page} :unselected:", f"{page}0\n:unselected:"]
        lines = [["Shop", "Units"], row] if page == 1 else [row]
        cells = [
            {"rowIndex": top, "columnIndex": left, "content": cell}
            for top, line in enumerate(lines)
            for left, cell in enumerate(line)
        ]
        tables.append(
            {"rowCount": len(lines), "columnCount": 2, "cells": cells, "boundingRegions": [{"pageNumber": page}]}
        )
    return {"content": "Sales", "pages": [{"pageNumber": first}, {"pageNumber": first + 1}], "tables": tables}


def test_pages_past_the_free_tiers_two_are_asked_for_and_joined(read, rows, pdf, service):
    service.result = lambda request: two_pages(int(found[1]) if (found := re.search(r"pages=(\d+)", request)) else 1)
    file = read("scan.pdf", pdf(*[[None]] * 4), ocr=Ocr(service.url, "right"))
    assert rows(file) == {"1": [{"Shop": f"Shop {page}", "Units": 10 * page} for page in (1, 2, 3, 4)]}
    assert file.doubts == []


def test_pages_that_stay_unread_are_a_doubt_and_are_tried_again(read, pdf, service):
    service.result = lambda request: two_pages(1)
    scan, ocr = pdf(*[[None]] * 4), Ocr(service.url, "right")
    assert "these pages: 3, 4." in read("scan.pdf", scan, ocr=ocr).doubts[0]
    service.result = lambda request: two_pages(3 if "pages=3-4" in request else 1)
    file = read("scan.pdf", scan, ocr=ocr)
    assert (file.tables[0].rows, file.doubts) == (4, [])
