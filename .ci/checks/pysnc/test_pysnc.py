"""PySNC queries, pages, writes and batches against the built `cascade serve`."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, ClassVar

from pysnc.auth import ServiceNowClientCredentialsFlow, ServiceNowPasswordGrantFlow
from pysnc.client import ServiceNowClient
from pysnc.exceptions import AuthenticationException, RoleException
from pysnc.record import GlideRecord

COMMAND = Path(__file__).resolve().parents[3] / "dist" / "cli.js"
ACCOUNT = ("admin", "a password")
OAUTH_CLIENT = ("a-client", "its-secret")
CRATES = 250  # PySNC asks for 100 rows at a time.


def crate_id(number: int) -> str:
    return f"{number:032x}"


def column(table: str, name: str, kind: str, **more: str) -> dict[str, str]:
    return {"name": table, "element": name, "internal_type": kind, **more}


def rule(name: str, script: str, **more: str) -> dict[str, str]:
    return {"name": name, "collection": "u_crate", "advanced": "true", "script": script, **more}


TABLES = {
    "sys_db_object": [{"name": "u_crate"}, {"name": "u_bay"}],
    "sys_dictionary": [
        column("u_bay", "u_name", "string"),
        column("u_crate", "", "collection", audit="true"),
        column("u_crate", "u_name", "string"),
        column("u_crate", "u_note", "string"),
        column("u_crate", "u_weight", "integer"),
        column("u_crate", "u_fragile", "boolean"),
        column("u_crate", "u_bay", "reference", reference="u_bay"),
    ],
    "sys_script": [
        rule("Note fragile crates", "current.u_note = 'Handle with care';", action_insert="true", condition="current.u_fragile"),
        rule("Refuse overloads", "current.setAbortAction(true);", action_update="true", filter_condition="u_weight>9000"),
    ],
    "u_bay": [{"sys_id": "b" * 32, "u_name": "North bay"}],
    "u_crate": [
        {"sys_id": crate_id(n), "u_name": f"Stock {n}", "u_weight": str(n), "u_bay": "b" * 32} for n in range(1, CRATES + 1)
    ],
}


class AgainstTheMock(unittest.TestCase):
    url: ClassVar[str]
    log: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        snapshot, certificate, cls.log = (Path(scratch.name, name) for name in ("crates.json", "mock.pem", "requests.jsonl"))
        snapshot.write_text(json.dumps({"format": 1, "tables": TABLES}))
        arguments = ["--instance", str(snapshot), "--port", "0", "--https", "--cert-out", str(certificate), "--log", str(cls.log)]
        arguments += ["--username", ACCOUNT[0], "--password", ACCOUNT[1]]
        arguments += ["--client-id", OAUTH_CLIENT[0], "--client-secret", OAUTH_CLIENT[1]]
        server = subprocess.Popen(["node", str(COMMAND), "serve", *arguments], stdout=subprocess.PIPE, text=True)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.url = server.stdout.readline().strip() if server.stdout else ""
        if not cls.url.startswith("https://127.0.0.1:"):
            raise RuntimeError("cascade serve did not start")
        os.environ.update(REQUESTS_CA_BUNDLE=str(certificate), no_proxy="127.0.0.1")

    def setUp(self) -> None:
        self.client = self.connect(ACCOUNT)
        self.requests_before = len(self.log.read_text().splitlines())

    def connect(self, auth: object) -> ServiceNowClient:
        client = ServiceNowClient(self.url, auth)
        self.addCleanup(client.session.close)
        return client

    def requests(self) -> list[dict[str, Any]]:
        """What the mock has logged during this test."""
        return [json.loads(line) for line in self.log.read_text().splitlines()[self.requests_before :]]

    def crates(self, query: str) -> GlideRecord:
        found = self.client.GlideRecord("u_crate")
        found.add_encoded_query(query)
        found.query()
        return found

    def insert(self, **values: object) -> GlideRecord:
        crate = self.client.GlideRecord("u_crate")
        crate.initialize()
        for name, value in values.items():
            crate.set_value(name, value)
        self.assertIsNotNone(crate.insert())
        return crate

    def test_query(self) -> None:
        crates = self.client.GlideRecord("u_crate")
        crates.add_query("u_bay.u_name", "North bay")
        crates.add_query("u_weight", "<", "3").add_or_condition("u_name", "Stock 40")
        crates.order_by_desc("u_weight")
        crates.query()
        found = [(crate.get_value("u_name"), crate.get_display_value("u_bay")) for crate in crates]
        self.assertEqual(found, [("Stock 40", "North bay"), ("Stock 2", "North bay"), ("Stock 1", "North bay")])
        self.assertEqual(self.crates("u_name=No such crate").get_row_count(), 0)

    def test_page(self) -> None:
        ids = [crate.get_value("sys_id") for crate in self.crates("u_nameSTARTSWITHStock")]
        self.assertEqual(ids, [crate_id(n) for n in range(1, CRATES + 1)])
        self.assertEqual(len(self.requests()), 3)

    def test_insert_runs_the_rules(self) -> None:
        crate = self.insert(u_name="Glass", u_weight=12, u_fragile=True)
        stored = self.client.GlideRecord("u_crate")
        self.assertTrue(stored.get(crate.get_value("sys_id")))
        values = [stored.get_value(name) for name in ("u_weight", "u_fragile", "u_note")]
        self.assertEqual(values, ["12", "true", "Handle with care"])

    def test_update_of_an_empty_column_is_stored_and_audited(self) -> None:
        crate = self.insert(u_name="Plain")
        crate.set_value("u_note", "Counted")
        crate.update()
        audit = self.client.GlideRecord("sys_audit")
        audit.add_query("documentkey", crate.get_value("sys_id"))
        audit.query()
        rows = [[row.get_value(name) for name in ("fieldname", "oldvalue", "newvalue")] for row in audit]
        self.assertEqual(rows, [["u_note", "", "Counted"]])

    def test_an_abort_is_refused(self) -> None:
        crate = self.insert(u_name="Anvils", u_weight=1)
        crate.set_value("u_weight", 9001)
        with self.assertRaisesRegex(RoleException, "Refuse overloads"):
            crate.update()
        self.assertEqual([row.get_value("u_weight") for row in self.crates("u_name=Anvils")], ["1"])

    def test_delete(self) -> None:
        crate = self.insert(u_name="Broken")
        sys_id = crate.get_value("sys_id")
        self.assertTrue(crate.delete())
        self.assertFalse(self.client.GlideRecord("u_crate").get(sys_id))

    def test_batched_updates_and_deletes(self) -> None:
        for number in range(3):
            self.insert(u_name=f"Batch {number}")
        crates = self.crates("u_nameSTARTSWITHBatch")
        for crate in crates:
            crate.set_value("u_note", "Moved")
        self.assertTrue(crates.update_multiple())
        self.assertEqual(self.crates("u_note=Moved").get_row_count(), 3)
        self.assertTrue(self.crates("u_note=Moved").delete_multiple())
        self.assertEqual(self.crates("u_nameSTARTSWITHBatch").get_row_count(), 0)
        batches = [[item["method"] for item in request["items"]] for request in self.requests() if "items" in request]
        self.assertEqual(batches, [["PATCH"] * 3, ["DELETE"] * 3])

    def test_long_queries_on_both_sides_of_the_switch_to_a_batch(self) -> None:
        for count, method in ((290, "GET"), (400, "POST")):
            ids = ",".join(crate_id(n) for n in range(CRATES - 4, CRATES - 4 + count))
            self.assertEqual(len([crate.get_value("sys_id") for crate in self.crates(f"sys_idIN{ids}")]), 5)
            self.assertEqual(self.requests()[-1]["method"], method)

    def test_sign_in(self) -> None:
        for flow in (ServiceNowPasswordGrantFlow(*ACCOUNT, *OAUTH_CLIENT), ServiceNowClientCredentialsFlow(*OAUTH_CLIENT)):
            self.assertTrue(self.connect(flow).GlideRecord("u_crate").get(crate_id(1)))
        with self.assertRaises(AuthenticationException):
            self.connect(("admin", "another password")).GlideRecord("u_crate").query()
