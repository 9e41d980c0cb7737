"""Keeps the runs that the SDK would upload, and writes them through its own `Run`, as `list_runs` gives them.

Recorded with langsmith 0.18, langgraph 1.3 and langchain-openai 1.8.
"""

import json

from langsmith import Client, traceable, tracing_context
from langsmith._internal._serde import dumps_json
from langsmith.schemas import Run
from langsmith.wrappers import wrap_openai
from openai import OpenAI
from trips import CASES, URL, graph, loop, save

runs = {}


class Keeper(Client):
    def create_run(self, **run):
        self.update_run(run.pop("id"), **run)

    def update_run(self, run_id, **run):
        given = {key: value for key, value in run.items() if value is not None and key in Run.model_fields}
        runs.setdefault(str(run_id), {"id": str(run_id)}).update(json.loads(dumps_json(given)))


def taken():
    found = [json.loads(Run(**run).model_dump_json(exclude={"extra": {"runtime"}})) for run in runs.values()]
    runs.clear()
    return found


with tracing_context(enabled=True, client=Keeper(api_url=URL, api_key="none", auto_batch_tracing=False)):
    for case_id, question in CASES.items():
        graph().invoke({"messages": [("user", question)]}, {"metadata": {"case_id": case_id}})
    save("langsmith-langgraph.jsonl", "\n".join(json.dumps(run) for run in reversed(taken())))

    @traceable
    def plan(question):
        return loop(wrap_openai(OpenAI(base_url=URL, api_key="none")), traceable(run_type="tool"), question)

    trees = []
    for case_id, question in CASES.items():
        plan(question, langsmith_extra={"metadata": {"case_id": case_id}})
        root, *children = taken()
        trees.append(json.dumps({**root, "child_runs": children}))
    save("langsmith-nested.jsonl", "\n".join(trees))
