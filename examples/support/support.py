"""A support agent for a small shop. It knows nothing of Tiergate."""

import os

from agents import Agent, Runner, set_tracing_disabled
from shop import TOOLS, Shop

# The package would otherwise upload each conversation to OpenAI.
set_tracing_disabled(True)

INSTRUCTIONS = """You help the customers of a small shop. Ask one question at a time.
Look an order up before you talk about it.
Before any change to an order, verify the customer's email address and get a yes to "Shall I go ahead?".
Refund only a delivered order, for 30 days. Cancel or redirect only an order that is still processing.
Tell the customer what each change did."""

agent = Agent(
    name="Support",
    model=os.environ.get("SUPPORT_MODEL", "scripted-stand-in-not-a-model"),
    instructions=INSTRUCTIONS,
    tools=TOOLS,
)


class Conversation:
    def __init__(self):
        self.shop = Shop()
        self.history = []

    def reply(self, message: str) -> str:
        asked = [*self.history, {"role": "user", "content": message}]
        result = Runner.run_sync(agent, asked, context=self.shop)
        self.history = result.to_input_list()
        return result.final_output
