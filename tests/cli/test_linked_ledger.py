"""SQLite keeps a linked database's log beside the link's target."""


def test_the_log_of_a_linked_ledger_is_kept_short(home):
    target = home.root / "ledger.db"
    target.touch()
    home.data.mkdir(parents=True)
    (home.data / "ledger.db").symlink_to(target)
    log = home.root / "ledger.db-wal"
    home.ok("status")
    with log.open("ab") as file:
        file.write(bytes(2**22))
    home.transcript = home.path / ".claude/projects/p/s.jsonl"
    home.transcript.parent.mkdir(parents=True)
    home.add_response()
    home.ok("cost")
    assert log.stat().st_size < 2**20
    assert len(home.rows("requests")) == 1
