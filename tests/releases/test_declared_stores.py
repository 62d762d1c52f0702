from support import files_under

from strata_tui.store.state import area_of
from strata_tui.store.table import STORES


def test_every_file_that_we_keep_is_in_a_declared_store(old):
    projects = [old.project(name) for name in ("webshop", "cafe", "till")]
    for project in projects:
        for line in ("status", "audit --all", "search totals", "inbox", "close --yes"):
            project.run(*line.split())
    areas = {area_of(s, project.loader().workspace) for s in STORES for project in projects}
    kept = files_under(projects[0].all_state) | files_under(projects[0].cache)
    locks = {area.with_suffix(".lock") for area in areas} | {a.with_name("lock") for a in areas}

    assert len(kept) > 100
    assert [p for p in kept if p not in locks and areas.isdisjoint((p, *p.parents))] == []
