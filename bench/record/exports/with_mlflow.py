"""Records with whichever MLflow is installed, 2 or 3, in a store in the working folder.

Recorded with mlflow 3.18 with langchain 1.7, or mlflow 2.22 with langchain 0.3 and opentelemetry-sdk 1.33,
and with langgraph and langchain-openai.
"""

import mlflow
from openai import OpenAI
from trips import CASES, URL, graph, loop, save

MAJOR = mlflow.__version__[0]
mlflow.set_tracking_uri("file:mlruns" if MAJOR == "2" else "sqlite:///mlflow.db")
mlflow.set_experiment("trips")


def record(name, run):
    lines = []
    for case_id, question in CASES.items():

        @mlflow.trace(span_type="AGENT")
        def plan(question):
            mlflow.update_current_trace(tags={"case_id": case_id})
            return run(question)

        plan(question)
        mlflow.flush_trace_async_logging()
        lines.append(mlflow.get_trace(mlflow.get_last_active_trace_id()).to_json())
    save(f"mlflow{MAJOR}-{name}.jsonl", "\n".join(lines))


mlflow.openai.autolog()
record("openai", lambda question: loop(OpenAI(base_url=URL, api_key="none"), mlflow.trace(span_type="TOOL"), question))
mlflow.langchain.autolog()
record("langgraph", lambda question: graph().invoke({"messages": [("user", question)]})["messages"][-1].content)
