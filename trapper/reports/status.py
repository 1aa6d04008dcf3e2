"""How recent runs ended, and what the store holds."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from trapper.store.records import Run
from trapper.store.store import Store

TOTALS = ("sources", "versions", "untracked", "never_saved", "gone", "failing")


def status(store: Store, runs: int = 10) -> dict[str, Any]:
    """Plain JSON values. The runs are newest first."""
    totals = dict.fromkeys(TOTALS, 0)
    collections: Counter[str] = Counter()
    for state in store.states():
        source, check = state.source, state.last_check
        totals["sources"] += 1
        totals["versions"] += state.version
        totals["untracked"] += not source.tracked
        totals["never_saved"] += not state.version
        if source.tracked and check and not check.good:
            totals["gone" if check.outcome == "gone" else "failing"] += 1
        collections.update(source.collections)
    return {
        "store": store.location,
        "totals": totals,
        "collections": dict(sorted(collections.items())),
        "runs": [_run_facts(run) for run in store.runs(runs)],
    }


def _run_facts(run: Run) -> dict[str, Any]:
    usual: dict[str, object] = {
        "counts": {},
        "reasons": {},
        "exit_status": None,
        "message": "",
        "scrapyd_job": "",
    }
    return {
        "id": run.id,
        "job": run.job,
        "shard": f"{run.shard[0]}/{run.shard[1]}" if run.shard else "",
        "started": run.started,
        "ended": run.ended,
        "status": run.status,
        **{name: run.summary.get(name, default) for name, default in usual.items()},
    }


def status_lines(facts: dict[str, Any]) -> Iterator[str]:
    totals = facts["totals"]
    yield f"Store        {facts['store']}"
    notable = _counts({name.replace("_", " "): totals[name] for name in TOTALS[2:]})
    yield f"Sources      {totals['sources']:,}" + (f" ({notable})" if notable else "")
    yield f"Versions     {totals['versions']:,}"
    if collections := Counter(facts["collections"]):
        shown = [f"{name} ({count:,})" for name, count in collections.most_common(10)]
        more = [f"and {len(collections) - 10:,} more"] if len(collections) > 10 else []
        yield f"Collections  {', '.join(shown + more)}"
    yield ""
    yield "Recent runs, newest first (UTC):" if facts["runs"] else "No runs yet."
    for run in facts["runs"]:
        job, counts = f"{run['job']} {run['shard']}", _counts(run["counts"])
        ending = f"{run['status']}: {counts}" if counts else run["status"]
        yield f"{run['started'][:19].replace('T', ' '):19}  {job:13} {ending}"
        notes = (
            run["message"],
            run["reasons"] and f"failed: {_counts(run['reasons'])}",
            run["scrapyd_job"] and f"Scrapyd job {run['scrapyd_job']}",
        )
        yield from (f"{'':35}{' '.join(note.split())}" for note in notes if note)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in Counter(counts).most_common() if count)
